// From TypeScript text to a JavaScript syntax tree whose offsets can be traced back to that text.
import { originalPositionFor, type SourceMapInput, TraceMap } from "@jridgewell/trace-mapping";
import { getLineInfo, type Options, parse, type Program } from "acorn";
import type TypeScript from "typescript";
import { loadPackage } from "../base/assets.ts";
import type { Origin } from "../base/origin.ts";
import { type Position, registerScript, type Source } from "../base/source-maps.ts";

export interface Parsed {
  /** The name under which the compiled script appears in stacks. */
  readonly name: string;
  readonly source: Source;
  /** The path by which a debugger knows the text. Without one, the script carries no source map. */
  readonly debugPath?: string;
  readonly code: string;
  readonly program: Program;
  /** The offsets at which a statement ends without its semicolon. */
  readonly openEnds: ReadonlySet<number>;
  readonly locate: Locate;
  /** A stack of one frame, at an offset of `code`. */
  readonly originAt: (offset: number) => Origin;
}

/** From a position in generated code to one in the text that it was made from. */
export type Locate = (position: Position) => Position | undefined;

type Tree = Pick<Parsed, "code" | "program" | "openEnds">;

/** `f<T>(x)` is valid JavaScript too, but there it means two comparisons. */
const MAYBE_TYPE_ARGUMENTS = /(?<!=)>\s*[(`/]/;

export function parseScript(text: string, name: string, source: Source, debugPath?: string): Parsed {
  const sourceName = `${name}#source`;
  registerScript(sourceName, { ...source, locate: (position) => position });
  const origin = (at: Position | undefined): Origin => ({
    stack: at && `\n    at ${sourceName}:${at.line}:${at.column}`,
  });
  const fail = (message: string, at: Position | undefined): never => {
    throw Object.assign(new SyntaxError(message), { stack: `SyntaxError: ${message}${origin(at).stack ?? ""}` });
  };

  const plain = parseIfJavaScript(text);
  const { code, locate } = plain ? { code: plain.code, locate: (at: Position) => at } : transpile(text, fail);
  const sourceAt = (offset: number): Position | undefined => {
    const { line, column } = getLineInfo(code, offset);
    return locate({ line, column: column + 1 });
  };
  try {
    const tree = plain ?? parseTree(code, "latest");
    return { name, source, debugPath, ...tree, locate, originAt: (offset) => origin(sourceAt(offset)) };
  } catch (error) {
    const { message, pos = 0 } = error as SyntaxError & { pos?: number };
    return fail(message.replace(/ \(\d+:\d+\)$/, "."), sourceAt(pos));
  }
}

/** The map is decoded only if a position is asked for. */
export function locateBy(map: SourceMapInput): Locate {
  let traced: TraceMap | undefined;
  return ({ line, column }) => {
    const found = originalPositionFor((traced ??= new TraceMap(map)), { line, column: Math.max(column - 1, 0) });
    return found.line === null ? undefined : { line: found.line, column: found.column + 1 };
  };
}

/** Loading TypeScript is the largest part of a short run, and text without types does not need it. */
function parseIfJavaScript(text: string): Tree | undefined {
  if (MAYBE_TYPE_ARGUMENTS.test(text) || text.startsWith("#!")) return undefined;
  try {
    return parseTree(text, 2023);
  } catch {
    return undefined;
  }
}

function parseTree(code: string, ecmaVersion: Options["ecmaVersion"]): Tree {
  const openEnds = new Set<number>();
  const onInsertedSemicolon = (offset: number): void => void openEnds.add(offset);
  const program = parse(code, { ecmaVersion, sourceType: "module", ranges: true, onInsertedSemicolon });
  return { code, program, openEnds };
}

function transpile(text: string, fail: (message: string, at: Position) => never): { code: string; locate: Locate } {
  const ts = loadPackage("typescript") as typeof TypeScript;
  const { outputText, sourceMapText, diagnostics } = ts.transpileModule(text.replace(/^#!/, "//"), {
    reportDiagnostics: true,
    compilerOptions: {
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.ESNext,
      moduleDetection: ts.ModuleDetectionKind.Force,
      // Keeps the imports that only a later cell uses.
      verbatimModuleSyntax: true,
      removeComments: true,
      sourceMap: true,
    },
  });
  for (const { file, start = 0, messageText } of diagnostics ?? []) {
    const { line = 0, character = 0 } = file?.getLineAndCharacterOfPosition(start) ?? {};
    fail(ts.flattenDiagnosticMessageText(messageText, "\n"), { line: line + 1, column: character + 1 });
  }
  return { code: outputText.replace(/\/\/# sourceMappingURL=.*$/, ""), locate: locateBy(sourceMapText as string) };
}
