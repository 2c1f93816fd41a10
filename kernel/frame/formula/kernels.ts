// The column functions that do not run on tiles. Each is made once for a task, and called for each batch.
import { DaskError, quote } from "../../base/errors.ts";
import { borrowColumnMachine, SPAN } from "../../simd/columns.ts";
import { isFloat, isNumericType } from "../../simd/numeric-types.ts";
import { getBit, packBits } from "../../values/bits.ts";
import type { Column } from "../../values/column.ts";
import { concatBatches } from "../../values/concat.ts";
import { displayColumn } from "../../values/display.ts";
import { columnFromList } from "../../values/from-values.ts";
import { KeyCoder } from "../../values/key-coder.ts";
import type { Allocate } from "../../values/allocate.ts";
import { Staging } from "../../values/staging.ts";
import { decodeDictionary, take } from "../../values/take.ts";
import type { DataType } from "../../values/types.ts";
import { bothValid, isValid } from "../../values/validity.ts";
import type { KernelName } from "./bound.ts";

/** A literal argument is a column of one row. */
export type Kernel = (args: readonly Column[], length: number) => Column;

export interface KernelSetting {
  readonly type: DataType;
  readonly option: unknown;
  readonly allocate: Allocate;
  /** Disposes of a resource when the task ends. */
  readonly use: <T extends Disposable>(resource: T) => T;
}

export const KERNELS: Record<KernelName, (setting: KernelSetting) => Kernel> = { compareText, choose, isin, convert };

export function repeated(column: Column, length: number, allocate: Allocate): Column {
  return column.length === length
    ? column
    : take(column, allocate("int32", length).fill(0 as never) as Int32Array, allocate);
}

function compareText({ type, allocate }: KernelSetting): Kernel {
  const compare = (sides: readonly Column[], length: number): Int8Array => {
    using machine = borrowColumnMachine();
    const stagings = sides.map(() => new Staging(machine));
    const address = machine.alloc(SPAN);
    const signs = allocate("int8", length) as Int8Array;
    for (let start = 0; start < length; start += SPAN) {
      const count = Math.min(SPAN, length - start);
      const operands = sides.flatMap((side, at) =>
        side.length === length ? [...stagings[at].text(side, start, count), 1] : [...stagings[at].text(side, 0, 1), 0],
      );
      machine.exports.compareTexts(...operands, count, address);
      signs.set(machine.view("int8", address, count) as Int8Array, start);
    }
    return signs;
  };
  return ([a, b], length) => {
    const [validA, validB] = [a, b].map((side) => (side.length === length ? side.validity : undefined));
    const validity = bothValid(validA, validB, length, allocate);
    const { dictionary } = a;
    if (!dictionary || b.length !== 1 || b.dictionary || dictionary.length === 0 || dictionary.length > length) {
      return {
        type,
        length,
        validity,
        values: compare(
          [a, b].map((side) => decodeDictionary(side, allocate)),
          length,
        ),
      };
    }
    const byEntry = { type, length: dictionary.length, values: compare([dictionary, b], dictionary.length) };
    return { ...take(byEntry, a.values.subarray(0, length) as Int32Array, allocate), validity };
  };
}

function choose({ allocate }: KernelSetting): Kernel {
  return ([flags, a, b], length) => {
    const condition = repeated(flags, length, allocate);
    const [joined] = concatBatches([a, b].map((side) => ({ length: side.length, columns: [side] }))).columns;
    const rows = allocate("int32", length) as Int32Array;
    for (let row = 0; row < length; row++) {
      const isTrue = getBit(condition.values as Uint8Array, row) === 1 && isValid(condition, row);
      rows[row] = isTrue ? Math.min(row, a.length - 1) : a.length + Math.min(row, b.length - 1);
    }
    return take(joined, rows, allocate);
  };
}

function isin({ type, option, allocate, use }: KernelSetting): Kernel {
  const machine = use(borrowColumnMachine());
  const coder = new KeyCoder(machine, 1);
  coder.code([option as Column], () => {});
  coder.seal();
  return ([arg], length) => {
    const flags = allocate("uint8", length) as Uint8Array;
    coder.code([repeated(arg, length, allocate)], (address, start, count) => {
      const ids = machine.view("int32", address, count) as Int32Array;
      for (let row = 0; row < count; row++) flags[start + row] = ~ids[row] >>> 31;
    });
    return { type, length, values: packBits(flags, allocate) };
  };
}

/** Converts by way of text, which holds every digit. */
function convert({ type, allocate }: KernelSetting): Kernel {
  const parse = isNumericType(type.kind) ? numberParser(type) : (text: string): string => text;
  return ([arg], length) => {
    const values = displayColumn(arg).map((text) => (text === null ? null : parse(text)));
    return repeated(columnFromList(values, type), length, allocate);
  };
}

function numberParser({ kind }: DataType): (text: string) => unknown {
  return (text) => {
    const word = text.trim().toLowerCase();
    if (kind === "bool" && (word === "true" || word === "false")) return word === "true";
    if (!isFloat(kind) && /^[+-]?\d+(\.0*)?$/.test(word)) return BigInt(word.split(".")[0]);
    if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(word)) return Number(word);
    if (/^[+-]?inf(inity)?$/.test(word)) return word.startsWith("-") ? -Infinity : Infinity;
    throw new DaskError(`${quote(text)} cannot be read as ${kind}.`);
  };
}
