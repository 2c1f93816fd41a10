// The module of tile primitives, as JavaScript sees it.
import { copyBytes } from "../../base/bytes.ts";
import { NUMERIC_TYPES, type NumericType } from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import type { ElementwiseOp } from "./functions.ts";
import type { Generator } from "./generators.ts";

/** The most values in a tile. The few tiles that a step touches then stay in the nearest caches. */
export const TILE = 2048;

/** Takes a type's code, a count, the address of the result, and then its operands. */
export type Primitive = (type: number, count: number, out: number, ...operands: number[]) => void;

type Extreme = "Min" | "Max";

/** The folds whose state has several parts, and so a primitive of its own to merge it. */
type Compound = "Moments" | `${"" | "Nan"}Arg${Extreme}`;

export type FoldName = `fold${"Sum" | "NanSum" | "Count" | "Prod" | Extreme | `Nan${Extreme}` | Compound}`;

export type PrimitiveName = ElementwiseOp | FoldName | `merge${Compound}` | "cast" | "gather" | "repeat" | "transpose";

type Generate = (state: number, out: number, first: number, count: number) => void;

interface TileExports extends Record<PrimitiveName, Primitive>, Record<Generator["kind"], Generate> {
  interpret(program: number, registers: number, end: number, count: number, strip: number): void;
  readonly lastInstruction: WebAssembly.Global;
  readonly STATE_BYTES: WebAssembly.Global;
  readonly PART_BYTES: WebAssembly.Global;
}

export type TileArena = Arena<TileExports>;

export const tileArena = (): TileArena => new Arena();

export function typeCode(type: NumericType): number {
  return NUMERIC_TYPES.indexOf(type);
}

export const CACHE_LINE = 64;

/** Memory for a tile of any type. */
export function allocateTile(arena: Arena): number {
  return arena.alloc(8 * TILE);
}

/** Below this, a loop costs less than a view and a native call. */
const SHORT_COPY = 48;

/** Below this, `set` is done before `copyBytes` has checked its arguments, provided that it can move whole words. */
const MEDIUM_COPY = 1024;

/** Copies `length` bytes from byte `from` of `source` to byte `at` of `target`. */
export function copyRange(target: Buffer, at: number, source: Buffer, from: number, length: number): void {
  if (length <= SHORT_COPY) {
    for (let i = 0; i < length; i++) target[at + i] = source[from + i];
    return;
  }
  const start = source.byteOffset + from;
  const bytes = new Uint8Array(source.buffer, start, length);
  if (length < MEDIUM_COPY && (target.byteOffset + at - start) % 8 === 0) target.set(bytes, at);
  else copyBytes(target, at, bytes);
}
