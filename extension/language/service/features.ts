// Answers each request with TypeScript's language service, in the offsets of the user's cells.
import ts from "typescript";
import type { Cursor, Documented, Problem, Requests, Span } from "../protocol.ts";
import { type CellModule, EXPORTED } from "./cell-modules.ts";
import { misusedOperators } from "./operators.ts";
import type { Project } from "./project.ts";
import { columnSlotAt, pathsAt } from "./slots.ts";
import { expressionAt, namesOf } from "./syntax.ts";
import { references, renameEdits } from "./usages.ts";

/** The cursor, as the service sees it. */
export interface Site {
  readonly project: Project;
  readonly service: ts.LanguageService;
  readonly module: CellModule;
  readonly path: string;
  /** In the module's text. */
  readonly position: number;
  /** In the cell's text. */
  readonly offset: number;
}

type Features = { [Name in keyof Requests]: (site: Site, args: Requests[Name]["args"]) => Requests[Name]["answer"] };

const MISSING_MODULE = 2307;
const ASSIGNS_TO_IMPORT = 2632;
const USED_BEFORE_DECLARATION = [2448, 2449, 2454];
const COMPLETING: ts.UserPreferences = { includeCompletionsWithInsertText: true, importModuleSpecifierEnding: "js" };

const FEATURES: Features = {
  completions({ project, service, module, path, position, offset }, { trigger }) {
    const paths = pathsAt(module.syntax, offset, project.folder);
    if (paths) return paths;
    const options = { ...COMPLETING, triggerCharacter: trigger as ts.CompletionsTriggerCharacter | undefined };
    const entries = service.getCompletionsAtPosition(path, position, options)?.entries ?? [];
    // A "warning" is a guess from the words of the file.
    return entries
      .filter(({ kind }) => kind !== ts.ScriptElementKind.warning)
      .map(({ name, kind, sortText, insertText, replacementSpan }) => {
        return { name, kind, sortText, insertText, span: replacementSpan && spanIn(module, replacementSpan) };
      });
  },

  completionDetails({ service, path, position }, { name }) {
    const found = service.getCompletionEntryDetails(path, position, name, {}, undefined, COMPLETING, undefined);
    return found && documented(found.displayParts, found);
  },

  columnSlot: ({ module, offset }) => columnSlotAt(module.syntax, offset),

  expression: ({ module, offset }) => expressionAt(module.syntax, offset),

  typeInfo({ service, module, path, position }) {
    const info = service.getQuickInfoAtPosition(path, position);
    return info && { ...spanIn(module, info.textSpan), ...documented(info.displayParts, info) };
  },

  signatures({ service, path, position }) {
    const help = service.getSignatureHelpItems(path, position, undefined);
    const signatures = help?.items.map((item) => {
      const parameters = item.parameters.map((parameter) => documented(parameter.displayParts, parameter));
      const list = { text: parameters.map(({ code }) => code).join(", "), kind: "text" };
      return { ...documented([...item.prefixDisplayParts, list, ...item.suffixDisplayParts], item), parameters };
    });
    return (
      help && signatures && { signatures, activeSignature: help.selectedItemIndex, activeParameter: help.argumentIndex }
    );
  },

  problems(site) {
    const { project, service, module, path } = site;
    if (service.getSemanticDiagnostics(path).some(({ code }) => code === MISSING_MODULE)) project.resolveAgain(path);
    const found = [...service.getSyntacticDiagnostics(path), ...service.getSemanticDiagnostics(path)];
    const program = service.getProgram() as ts.Program;
    const misused = misusedOperators(program.getSourceFile(path) as ts.SourceFile, program.getTypeChecker());
    return [
      ...found.flatMap((diagnostic) => problemOf(diagnostic, site) ?? []),
      ...misused.map(({ start, end, message }) => ({ start: start - module.start, end: end - module.start, message })),
    ];
  },

  definitions: ({ project, service, path, position }) =>
    (service.getDefinitionAtPosition(path, position) ?? []).flatMap((found) => project.placeOf(found) ?? []),

  references,

  renameSpan(site) {
    const { module, offset } = site;
    const edits = renameEdits(site, "");
    const own = edits.find(({ cell, start, end }) => cell === module.cell && start <= offset && offset <= end);
    if (!own) throw new Error("This cannot be renamed.");
    return { start: own.start, end: own.end };
  },

  rename: (site, { name }) => renameEdits(site, name),

  format({ service, module, path }, { tabSize, insertSpaces }) {
    const layout = { tabSize, indentSize: tabSize, convertTabsToSpaces: insertSpaces };
    const settings = { ...ts.getDefaultFormatCodeSettings("\n"), ...layout };
    return service
      .getFormattingEditsForRange(path, module.start, module.text.length, settings)
      .map(({ span, newText }) => ({ ...spanIn(module, span), text: newText }))
      .filter(({ start }) => start >= 0);
  },
};

export function answer<Name extends keyof Requests>(
  project: Project,
  name: Name,
  { cell, offset }: Cursor,
  args: Requests[Name]["args"],
): Requests[Name]["answer"] {
  const module = project.modules.find((module) => module.cell === cell);
  if (!module) throw new Error("The cell is no longer in its notebook.");
  const { service } = project;
  return FEATURES[name]({ project, service, module, path: module.path, position: module.start + offset, offset }, args);
}

function spanIn(module: CellModule, { start, length }: ts.TextSpan): Span {
  return { start: start - module.start, end: start - module.start + length };
}

function documented(
  parts: ts.SymbolDisplayPart[] | undefined,
  { documentation, tags = [] }: { documentation?: ts.SymbolDisplayPart[]; tags?: ts.JSDocTagInfo[] },
): Documented {
  // That another cell's variable is imported is our own device.
  const code = ts.displayPartsToString(parts).replace(/^\(alias\) |\n(import|export) \S+$/g, "");
  const notes = tags.map(({ name, text }) => `*@${name}* ${ts.displayPartsToString(text)}`);
  return {
    code: code.replaceAll(EXPORTED, ""),
    documentation: [ts.displayPartsToString(documentation), ...notes].join("\n\n").trim(),
  };
}

/** Nothing, for what is wrong in a module but right in a notebook. */
function problemOf(diagnostic: ts.Diagnostic, { project, module }: Site): Problem | undefined {
  const { code, start = 0, length = 0, messageText } = diagnostic;
  const span = spanIn(module, { start, length });
  const name = module.text.slice(start, start + length);
  // Cells need no annotations, so these complaints of an implicit `any` are dropped.
  if (span.start < 0 || (code >= 7000 && code < 8000)) return undefined;
  if (USED_BEFORE_DECLARATION.includes(code) && module.redeclared.has(name)) return undefined;
  const owner = project.modules.find(({ cell }) => cell === module.links.get(name)?.owner);
  if (code === ASSIGNS_TO_IMPORT && owner && owner !== module) {
    const message = `Cannot assign to '${name}' because it is a constant.`;
    return isConstant(owner.syntax, name) ? { ...span, code, message } : undefined;
  }
  return { ...span, code, message: ts.flattenDiagnosticMessageText(messageText, "\n").replaceAll(EXPORTED, "") };
}

function isConstant({ statements }: ts.SourceFile, name: string): boolean {
  const declaration = statements.find((statement) => namesOf(statement).some(({ text }) => text === name));
  if (!declaration || !ts.isVariableStatement(declaration))
    return Boolean(declaration && ts.isImportDeclaration(declaration));
  return (declaration.declarationList.flags & ts.NodeFlags.Const) !== 0;
}
