// What a function's text tells: which outer names it uses and how, and how to make the function again from it.
import { type AnyNode, type Class, type ExpressionStatement, type Identifier, parse, type Program } from "acorn";
import { fullAncestor } from "acorn-walk";
import { analyze, type Reference } from "eslint-scope";
import { getOrInsert, LruMap } from "../base/maps.ts";
import { type Code, IMPORT, IMPORT_META, keyName, SUPERCLASS } from "./format.ts";
import { mayWriteItems } from "./item-writes.ts";
import { mentionedIn } from "./mentions.ts";

export interface Syntax extends Omit<Code, "script" | "line" | "column"> {
  /** Each outer name, with the members that the function reads from it if it does nothing else with it. */
  readonly free: ReadonlyMap<string, ReadonlySet<string> | undefined>;
  /** What the function takes from its surroundings that is in no variable: `this`, `arguments`, `super` or a `#name`. */
  readonly borrows: readonly string[];
  /** The text before the place that V8 gives as the function's location. */
  readonly lead: string;
  /** The texts of a class's methods. */
  readonly methods: ReadonlySet<string>;
  /** For the name that stands for each computed key of a class's method, that method's text. */
  readonly keyed: ReadonlyMap<string, string>;
  readonly hasPrivateInstances: boolean;
  readonly mayWriteItems: boolean;
  /** See `mentionedIn`. */
  readonly mentioned: ReadonlySet<string>;
}

/** Replaces a range of the text, keeping every line and column where it was. */
type Edit = readonly [start: number, end: number, replacement: string];

interface Parsed {
  readonly program: Program;
  readonly root: AnyNode;
  readonly source: string;
  /** The length of the brackets on each side of the function's text. */
  readonly margin: number;
}

const syntaxes = new LruMap<string, Syntax | undefined>(1024);

/** Gives nothing for text that is not JavaScript, as a native function's is not. */
export function syntaxOf(fn: object): Syntax | undefined {
  const text = textOf(fn);
  return getOrInsert(syntaxes, text, () => {
    const parsed = parseFunction(text);
    return parsed && study(parsed);
  });
}

export function textOf(fn: object): string {
  return Function.prototype.toString.call(fn);
}

function parseFunction(text: string): Parsed | undefined {
  const lenient = { allowImportExportEverywhere: true, allowSuperOutsideMethod: true, checkPrivateFields: false };
  for (const sourceType of ["module", "script"] as const) {
    for (const source of [`(${text})`, `({${text}})`]) {
      try {
        const program = parse(source, { ecmaVersion: "latest", sourceType, ranges: true, ...lenient });
        const { expression } = program.body[0] as ExpressionStatement;
        const root = expression.type === "ObjectExpression" ? expression.properties[0] : expression;
        return { program, root, source, margin: (source.length - text.length) / 2 };
      } catch {
        // A method parses only inside an object, and old code only outside strict mode.
      }
    }
  }
  return undefined;
}

function study({ program, root, source, margin }: Parsed): Syntax {
  const members = root.type === "ClassExpression" ? root.body.body : [];
  const edits = root.type === "ClassExpression" ? classEdits(root) : [];
  if (root.type === "Property" && root.computed) edits.push([root.key.start, root.key.end, "0"]);
  const named = members.filter((member) => member.type !== "StaticBlock");
  const methods = named.filter((member) => member.type === "MethodDefinition");
  const methodText = ({ start, end }: AnyNode): string => source.slice(start, end).replace(/^static\b\s*(?![\s(])/, "");
  // V8 does not keep the variables of a computed key, but the key itself can be found on the class.
  const keyed = methods.filter(({ computed }) => computed);
  keyed.forEach(({ key }, position) => edits.push([key.start, key.end, keyName(position)]));
  const dropped = [...edits];
  const isKept = ({ start }: { start: number }): boolean => !dropped.some(([from, to]) => from <= start && start < to);

  const scopes = analyze(program as never, { ecmaVersion: 2025, sourceType: "module", ignoreEval: true });
  const references = (scopes.globalScope?.through ?? []).filter((reference) => isKept(identifierOf(reference)));
  const memberNames = new Map<AnyNode, string>();
  const borrows = new Set<string>();
  const free = new Map<string, Set<string> | undefined>();
  fullAncestor(program, (node, _, ancestors) => {
    if (!isKept(node)) return;
    if (node.type === "MemberExpression" && !node.computed) {
      memberNames.set(node.object, (node.property as Identifier).name);
    } else if (node.type === "MetaProperty" && node.meta.name === "import") {
      edits.push([node.start, node.end, IMPORT_META]);
      free.set(IMPORT_META, undefined);
    } else if (node.type === "ImportExpression") {
      edits.push([node.start, node.start + "import".length, IMPORT]);
      free.set(IMPORT, undefined);
    }
    const borrowed = borrowedBy(node, ancestors, root);
    if (borrowed) borrows.add(borrowed);
  });
  for (const identifier of references.map(identifierOf)) {
    const member = memberNames.get(identifier);
    const known = free.has(identifier.name) ? free.get(identifier.name) : new Set<string>();
    free.set(identifier.name, member === undefined ? undefined : known?.add(member));
  }
  if (free.delete("arguments")) borrows.add("arguments");

  const namesWhere = (test: (reference: Reference) => boolean): string[] => [
    ...new Set(references.filter(test).map(({ identifier }) => identifier.name)),
  ];
  const privates = named.filter(({ key }) => key.type === "PrivateIdentifier");
  return {
    form: root.type === "ClassExpression" ? "class" : root.type === "Property" ? "method" : "expression",
    text: edits.reduce(applyEdit, source).slice(margin, -margin),
    isStrict: program.sourceType === "module",
    free,
    borrows: [...borrows],
    assigned: namesWhere((reference) => reference.isWrite()),
    inKeys: [...keyed.keys()]
      .map(keyName)
      .concat(namesWhere((reference) => named.some(({ key }) => contains(key, identifierOf(reference))))),
    keyed: new Map(keyed.map((method, position) => [keyName(position), methodText(method)])),
    lead: source.slice(margin, locationOf(root, source)),
    methods: new Set(methods.map(methodText)),
    privateStatics: privates
      .filter((member) => member.static && member.type === "PropertyDefinition")
      .map(({ key }) => source.slice(key.start, key.end)),
    hasPrivateInstances: privates.some((member) => !member.static),
    mayWriteItems: mayWriteItems(program, scopes),
    mentioned: mentionedIn(program),
  };
}

export function identifierOf(reference: Reference): Identifier {
  return reference.identifier as Identifier;
}

function contains(outer: AnyNode, inner: AnyNode): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** The superclass and the static members travel as values, so the code that made them must not run again. */
function classEdits({ superClass, body }: Class): Edit[] {
  const edits: Edit[] = superClass ? [[superClass.start, superClass.end, SUPERCLASS]] : [];
  for (const member of body.body) {
    if (member.type === "StaticBlock") edits.push([member.start, member.end, ";"]);
    if (member.type !== "PropertyDefinition" || !member.static) continue;
    const start = member.key.type === "PrivateIdentifier" ? member.key.end : member.start;
    if (start < member.end) edits.push([start, member.end, ";"]);
  }
  return edits;
}

function applyEdit(source: string, [start, end, replacement]: Edit): string {
  const blank = source.slice(start + replacement.length, end).replace(/./g, " ");
  return source.slice(0, start) + replacement + blank + source.slice(end);
}

function borrowedBy(node: AnyNode, ancestors: readonly AnyNode[], root: AnyNode): string | undefined {
  const operand = node.type === "MemberExpression" ? node.property : node.type === "BinaryExpression" && node.left;
  if (operand && operand.type === "PrivateIdentifier") {
    const declares = (outer: AnyNode): boolean =>
      outer.type === "ClassBody" &&
      outer.body.some((member) => "key" in member && "name" in member.key && member.key.name === operand.name);
    return ancestors.some(declares) ? undefined : `#${operand.name}`;
  }
  if (node.type !== "ThisExpression" && node.type !== "Super") return undefined;
  const binder = ancestors.findLast(({ type }) => /^(Function(Expression|Declaration)|ClassBody)$/.test(type));
  if (node.type === "ThisExpression") return binder ? undefined : "this";
  return !binder || (root.type === "Property" && binder === root.value) ? "super" : undefined;
}

/** V8 locates a function at its parameters, an arrow function at its start, and a class at its constructor if it has one. */
function locationOf(root: AnyNode, source: string): number {
  if (root.type === "Property") return root.value.start;
  if (root.type === "FunctionExpression") return source.indexOf("(", root.start);
  if (root.type !== "ClassExpression") return root.start;
  const methods = root.body.body.filter((member) => member.type === "MethodDefinition");
  return methods.find(({ kind }) => kind === "constructor")?.value.start ?? root.start;
}
