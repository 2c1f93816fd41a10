// Stacks stay as V8 wrote them, on every thread. This registry turns their frames into places in the user's text.
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { assetPath } from "./assets.ts";
import { LruMap } from "./maps.ts";
import type { Origin } from "./origin.ts";

/** Lines and columns count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** What a compiled script was made from: a cell, a file, or a cell of a file that starts at `firstLine`. */
export interface Source {
  readonly cell?: { readonly id: string; readonly number: number };
  readonly file?: string;
  readonly firstLine?: number;
}

export interface Frame extends Source, Position {
  /** The function's name, or "". */
  readonly callee: string;
}

export interface Script extends Source {
  /** From the compiled text to the source. Code that the compiler added has no position. */
  locate(position: Position): Position | undefined;
}

/** Scripts are forgotten past this many, the least recently used first. */
const MOST_SCRIPTS = 5000;

const CALL = /^\s+at (?:async )?(?:(.*?) \((.*):(\d+):(\d+)\)|(.*):(\d+):(\d+))$/;

const scripts = new LruMap<string, Script>(MOST_SCRIPTS);

export function registerScript(name: string, script: Script): void {
  scripts.set(name, script);
}

/** The frames of a stack that lie in the user's own code, innermost first. */
export function userFrames(stack: string): Frame[] {
  const ours = dirname(assetPath("library.js"));
  return stack.split("\n").flatMap((text) => {
    const parts = CALL.exec(text);
    if (!parts) return [];
    const [name, line, column] = parts[2] === undefined ? parts.slice(5) : parts.slice(2);
    const callee = parts[1]?.replace(/^(Object\.)?(eval|<anonymous>)$/, "") ?? "";
    return toFrame(name, { line: Number(line), column: Number(column) }, callee, ours) ?? [];
  });
}

function toFrame(name: string, position: Position, callee: string, ours: string): Frame | undefined {
  const script = scripts.get(name);
  if (script) {
    const found = script.locate(position);
    return found && { cell: script.cell, file: script.file, firstLine: script.firstLine, ...found, callee };
  }
  const file = name.startsWith("file:///") ? fileURLToPath(name) : name;
  const isUsers = /^(\/|\w:\\|\\\\)/.test(file) && !file.startsWith(ours) && !/[\\/]node_modules[\\/]/.test(file);
  return isUsers ? { file, ...position, callee } : undefined;
}

/** Such as "cell 3, line 2" or "file.ts:12". */
export function describeOrigin(origin: Origin | undefined): string | undefined {
  const frame = userFrames(origin?.stack ?? "").at(0);
  if (!frame) return undefined;
  return frame.file === undefined ? cellAndLine(frame) : `${basename(frame.file)}:${lineInFile(frame)}`;
}

/** The frame as a line of a stack. */
export function describeFrame(frame: Frame): string {
  const inFile = frame.file && `${frame.file}:${lineInFile(frame)}:${frame.column}`;
  const place = [inFile, frame.cell && cellAndLine(frame)].filter(Boolean).join(", ");
  return `    at ${frame.callee ? `${frame.callee} (${place})` : place}`;
}

function cellAndLine({ cell, line }: Frame): string {
  return `cell ${cell?.number}, line ${line}`;
}

function lineInFile({ firstLine = 1, line }: Frame): number {
  return firstLine + line - 1;
}

/** One execution of a cell. */
export interface CellRun {
  readonly id: string;
  readonly run: Script;
}

/** The execution whose code is outermost in the stack. */
export function cellRunOf({ stack = "" }: Origin): CellRun | undefined {
  const inCells = stack.split("\n").flatMap((text) => {
    const parts = CALL.exec(text);
    const run = parts ? scripts.get(parts[2] ?? parts[5]) : undefined;
    return run?.cell ? [{ id: run.cell.id, run }] : [];
  });
  return inCells.at(-1);
}
