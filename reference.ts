// Writes docs/api/, the API reference, from the library's type declarations and their comments.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import ts from "typescript";

const LIBRARY = "dist/types/entry/library.d.ts";
const FOLDER = "docs/api";
const NOTICE = "<!-- Made from the source by `npm run docs`. -->";
const FORMAT: ts.TypeFormatFlags =
  ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
/** A longer signature is type arithmetic that helps no reader, so it is given without its types. */
const LONGEST_SIGNATURE = 260;

const program = ts.createProgram([LIBRARY], { strict: true, module: ts.ModuleKind.NodeNext });
const checker = program.getTypeChecker();

/** What gets a page, by name. It grows as members turn out to give classes that are not exported, such as `.str`. */
const owners = new Map<string, ts.Symbol>();
/** With the first function that takes each, since two may share a name. */
const optionTypes = new Map<ts.Symbol, string>();

const isIn = (folder: string, { declarations = [] }: ts.Symbol): boolean =>
  declarations.every((declaration) => declaration.getSourceFile().fileName.includes(`dist/types/${folder}`));

const isClass = (symbol: ts.Symbol): boolean => (symbol.flags & ts.SymbolFlags.Class) !== 0;

const byName = (a: ts.Symbol, b: ts.Symbol): number => a.name.localeCompare(b.name, "en");

const commentOf = (commented: ts.Symbol | ts.Signature): string =>
  ts.displayPartsToString(commented.getDocumentationComment(checker)).replace(/\s+/g, " ");

const isPrivate = (declaration: ts.Declaration): boolean =>
  (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0;

const isPublic = (symbol: ts.Symbol): boolean =>
  !symbol.declarations?.some(isPrivate) && !/^(#|__@|prototype$)/.test(symbol.name) && isIn("", symbol);

const membersOf = (type: ts.Type): ts.Symbol[] => type.getProperties().filter(isPublic).sort(byName);

/** An object of functions whose type has no name, such as `da.random`. */
function isNamespace(type: ts.Type): boolean {
  const isUnnamed = !type.aliasSymbol && /^(__type|".*")$/.test(type.getSymbol()?.name ?? "");
  return isUnnamed && membersOf(type).some((member) => checker.getTypeOfSymbol(member).getCallSignatures().length > 0);
}

function noteMention(mentioned: ts.Type, user: string): void {
  const type = checker.getBaseConstraintOfType(mentioned) ?? mentioned;
  const symbol = type.aliasSymbol ?? type.getSymbol();
  if (symbol?.name.endsWith("Options") && isIn("", symbol)) optionTypes.set(symbol, optionTypes.get(symbol) ?? user);
  else if (symbol && isClass(symbol) && isIn("api/", symbol) && !owners.has(symbol.name))
    owners.set(symbol.name, symbol);
  else if (type.isUnionOrIntersection()) type.types.forEach((part) => noteMention(part, user));
}

function tidy(code: string): string {
  return code.replace(/import\("[^"]*"\)\./g, "").replace(/(\?: [^?]*?) \| undefined(?=[,;)]|$)/g, "$1");
}

function row(forms: readonly string[], comment: string): string {
  const code = [...new Set(forms)].map((form) => `\`${form.replaceAll("`", '"')}\``);
  return `| ${[code.join("<br>"), comment].map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function callRow(name: string, signatures: readonly ts.Signature[], fallback: string): string {
  const forms = signatures.map((signature) => {
    for (const parameter of signature.parameters) noteMention(checker.getTypeOfSymbol(parameter), name);
    noteMention(signature.getReturnType(), name);
    const typed = tidy(checker.signatureToString(signature, undefined, FORMAT));
    const untyped = `(${signature.parameters.map((parameter) => parameter.name).join(", ")})`;
    return name + (typed.length > LONGEST_SIGNATURE ? untyped : typed);
  });
  return row(forms, [...new Set(signatures.map(commentOf))].join(" ").trim() || fallback);
}

function rowsOf(symbol: ts.Symbol, prefix = ""): string[] {
  const name = prefix + symbol.name;
  const type = checker.getTypeOfSymbol(symbol);
  if (type.getCallSignatures().length > 0) return [callRow(name, type.getCallSignatures(), commentOf(symbol))];
  if (isNamespace(type)) return membersOf(type).flatMap((member) => rowsOf(member, `${name}.`));
  noteMention(type, name);
  const mark = symbol.flags & ts.SymbolFlags.Optional ? "?" : "";
  return [row([tidy(`${name}${mark}: ${checker.typeToString(type, undefined, FORMAT)}`)], commentOf(symbol))];
}

function instanceRows(symbol: ts.Symbol): string[] {
  return membersOf(checker.getDeclaredTypeOfSymbol(symbol)).flatMap((member) => rowsOf(member));
}

function staticRows(name: string, symbol: ts.Symbol): string[] {
  const type = checker.getTypeOfSymbol(symbol);
  const constructors = type
    .getConstructSignatures()
    .filter(({ declaration }) => declaration && !isPrivate(declaration));
  const rows = membersOf(type).flatMap((member) => rowsOf(member, `${name}.`));
  return constructors.length > 0 ? [callRow(`new ${name}`, constructors, ""), ...rows] : rows;
}

const table = (rows: readonly string[]): string => ["| Name | Notes |", "| --- | --- |", ...rows].join("\n");

function writePage(name: string, ...parts: string[]): void {
  writeFileSync(`${FOLDER}/${name}.md`, `${[NOTICE, ...parts].filter(Boolean).join("\n\n")}\n`);
}

const library = checker.getSymbolAtLocation(program.getSourceFile(LIBRARY) as ts.Node) as ts.Symbol;
const functions: ts.Symbol[] = [];
for (const exported of checker.getExportsOfModule(library).sort(byName)) {
  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  if (isClass(symbol) || isNamespace(checker.getTypeOfSymbol(symbol))) owners.set(exported.name, symbol);
  else if (symbol.flags & ts.SymbolFlags.Value) functions.push(exported);
}
const exportedOwners = new Set(owners.keys());
const functionRows = functions.flatMap((symbol) => rowsOf(symbol));

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
const links: Record<"exported" | "returned", string[]> = { exported: [], returned: [] };
for (const [name, symbol] of owners) {
  const isExported = exportedOwners.has(name);
  const rows = [...(isExported ? staticRows(name, symbol) : []), ...(isClass(symbol) ? instanceRows(symbol) : [])];
  writePage(name, `# ${name}`, commentOf(symbol), table(rows));
  links[isExported ? "exported" : "returned"].push(`| [\`${name}\`](${name}.md) | ${commentOf(symbol)} |`);
}
const options = [...optionTypes.keys()]
  .sort(byName)
  .flatMap((symbol) => [`## ${symbol.name}`, `As in \`${optionTypes.get(symbol)}\`.`, table(instanceRows(symbol))]);
writePage("options", "# Options", ...options);
writePage(
  "README",
  "# API reference",
  "[Options](options.md) lists the fields of the options that signatures name.",
  "## Classes and namespaces",
  table(links.exported),
  "## Functions",
  table(functionRows),
  "## What methods and properties give",
  table(links.returned.sort()),
);
