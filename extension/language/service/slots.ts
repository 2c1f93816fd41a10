// Finds out whether the cursor is where a column's name or a file's path belongs.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import type { ColumnSlot, Completion, Span } from "../protocol.ts";
import { escapeIn } from "../quoting.ts";
import { codeForKernel, nodeAt, scopeOf } from "./syntax.ts";

const words = (list: string): Set<string> => new Set(list.split(" "));

/** Methods whose arguments are columns. */
const TAKE_COLUMNS = words("col select drop groupby sortValues setIndex nlargest nsmallest explode unnest shuffle");
/** Methods that take an object whose keys are columns. */
const TAKE_KEYS = words("agg rename astype fillna");
/** Methods that call a function with each row. */
const TAKE_ROWS = words("filter assign");
const COLUMN_OPTIONS = words("on leftOn rightOn by subset columns index values idVars valueVars partitionOn x y color");
const TAKES_PATH =
  /^(read(Csv|Parquet|Json|Arrow|Text)|(from|to)(Npy|Zarr|Hdf5)|to(Csv|Parquet|Json|Arrow|TextFiles))$/;

const MOST_FILES = 2000;

interface Argument {
  readonly call: ts.CallExpression;
  readonly callee: string;
  /** The key under which the value is, if it is in an object. */
  readonly option?: string;
}

/** The call that is given the node, directly, in a list or as an option. */
function argumentOf(node: ts.Node): Argument | undefined {
  const value = ts.isArrayLiteralExpression(node.parent) ? node.parent : node;
  const entry = ts.isPropertyAssignment(value.parent) && value.parent.initializer === value ? value.parent : undefined;
  const call = (entry?.parent ?? value).parent;
  if (!ts.isCallExpression(call)) return undefined;
  const callee = ts.isPropertyAccessExpression(call.expression) ? call.expression.name : call.expression;
  return { call, callee: callee.getText(), option: entry?.name.getText() };
}

/** The string that the cursor is in, and the span between its quotes. The closing one may be missing. */
function stringAt(file: ts.SourceFile, offset: number): { node: ts.StringLiteralLike; span: Span } | undefined {
  const node = nodeAt(file, offset - 1);
  if (!ts.isStringLiteralLike(node)) return undefined;
  const span = { start: node.getStart() + 1, end: node.isUnterminated ? offset : node.end - 1 };
  return offset <= span.end ? { node, span } : undefined;
}

export function columnSlotAt(file: ts.SourceFile, offset: number): ColumnSlot | undefined {
  const string = stringAt(file, offset);
  if (string) {
    const form = file.text[string.span.start - 1] as ColumnSlot["form"];
    const frames = framesOfKey(string.node) ?? framesOfRow(string.node.parent) ?? framesOfArgument(string.node);
    return frames && { frames, span: string.span, form };
  }
  const start =
    offset - (/[\p{ID_Continue}$]*$/u.exec(file.text.slice(Math.max(offset - 200, 0), offset))?.[0].length ?? 0);
  const before = nodeAt(file, start - 1);
  if (file.text[start - 1] === ".") {
    const frames = framesOfRow(before);
    return frames && { frames, span: { start: start - 1, end: offset }, form: "property" };
  }
  const frames = framesOfKey(start < offset ? nodeAt(file, start) : before);
  return frames && { frames, span: { start, end: offset }, form: "key" };
}

/** @param node A key, or the object in which one is about to be typed. */
function framesOfKey(node: ts.Node): string[] | undefined {
  if (ts.isSourceFile(node)) return undefined;
  const isKey = ts.isObjectLiteralElement(node.parent) && node.parent.name === node;
  const object = isKey ? node.parent.parent : node;
  const argument = ts.isObjectLiteralExpression(object) ? argumentOf(object) : undefined;
  return argument && !argument.option && TAKE_KEYS.has(argument.callee) ? receiversOf(argument.call) : undefined;
}

/** @param access Such as `row.a` or `row["a"]`. */
function framesOfRow(access: ts.Node): string[] | undefined {
  const row = (ts.isPropertyAccessExpression(access) || ts.isElementAccessExpression(access)) && access.expression;
  if (!row || !ts.isIdentifier(row)) return undefined;
  const callback = scopeOf(row);
  if (!callback || !ts.isFunctionLike(callback) || callback.parameters[0]?.name.getText() !== row.text)
    return undefined;
  const argument = argumentOf(callback);
  return argument && TAKE_ROWS.has(argument.callee) ? receiversOf(argument.call) : undefined;
}

function framesOfArgument(string: ts.Node): string[] | undefined {
  const argument = argumentOf(string);
  if (!argument) return undefined;
  const { call, callee, option } = argument;
  if (option === undefined ? !TAKE_COLUMNS.has(callee) : !COLUMN_OPTIONS.has(option)) return undefined;
  if (option === "rightOn") return chainOf(call.arguments.at(-2));
  if (option !== undefined) return [...receiversOf(call), ...chainOf(call.arguments[0])];
  if (!ts.isIdentifier(call.expression)) return receiversOf(call);
  // A free `col` belongs to the frame whose method it is handed to.
  const frames: string[] = [];
  for (let node: ts.Node = call; !ts.isSourceFile(node); node = node.parent) {
    if (ts.isCallExpression(node.parent) && node.parent.expression !== node) frames.push(...receiversOf(node.parent));
  }
  return frames;
}

function receiversOf({ expression }: ts.CallExpression): string[] {
  return ts.isPropertyAccessExpression(expression) ? chainOf(expression.expression) : [];
}

/** An expression, and what each of its methods is called on. The kernel will not evaluate all of them. */
function chainOf(node: ts.Expression | undefined): string[] {
  if (!node) return [];
  return [...[codeForKernel(node) ?? []].flat(), ...(ts.isCallExpression(node) ? receiversOf(node) : [])];
}

/** The entries of the folder that is typed so far, if the cursor is in the path of a reader or writer. */
export function pathsAt(file: ts.SourceFile, offset: number, folder: string): Completion[] | undefined {
  const string = stringAt(file, offset);
  const argument = string && argumentOf(string.node);
  if (!argument || !TAKES_PATH.test(argument.callee) || offset > argument.call.arguments[0].end) return undefined;
  const typed = file.text.slice(string.span.start, offset).replace(/[^/]*$/, "");
  const span = { start: string.span.start + typed.length, end: string.span.end };
  const quote = file.text[string.span.start - 1];
  try {
    const entries = readdirSync(resolve(folder, typed), { withFileTypes: true });
    return entries
      .filter(({ name }) => !name.startsWith("."))
      .slice(0, MOST_FILES)
      .map((entry) => {
        const [name, kind] = entry.isDirectory() ? [`${entry.name}/`, "directory"] : [entry.name, "script"];
        return { name, kind, sortText: name, insertText: escapeIn(quote, name), span };
      });
  } catch {
    // No such folder has been typed yet.
    return [];
  }
}
