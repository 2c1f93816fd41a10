// Columns as JavaScript values.
import { bytesOf } from "../base/bytes.ts";
import { DaskError } from "../base/errors.ts";
import { narrow } from "../simd/numeric-types.ts";
import { getBit } from "./bits.ts";
import type { Batch, Column } from "./column.ts";
import { recordReader } from "./records.ts";
import { textReader } from "./text.ts";
import { floorDivide, MS_PER_DAY, nanosPerTick, NS_PER_MS } from "./time.ts";

export type Row = Record<string, unknown>;
export type Reader = (row: number) => unknown;

/** Chooses once how to read the column. A missing value is `null`. */
export function readerOf(column: Column): Reader {
  const read = presentReaderOf(column);
  const { validity } = column;
  return validity ? (row) => (getBit(validity, row) ? read(row) : null) : read;
}

export function columnToList(column: Column): unknown[] {
  return listOfColumn([{ length: column.length, columns: [column] }], 0);
}

export function listOfColumn(batches: readonly Batch[], position: number): unknown[] {
  return readAll(batches, (batch) => readerOf(batch.columns[position]));
}

export function recordsOf(names: readonly (string | undefined)[], batches: readonly Batch[]): Row[] {
  return readAll(batches, (batch) => rowReaderOf(names, batch));
}

function readAll<T>(batches: readonly Batch[], readerFor: (batch: Batch) => (row: number) => T): T[] {
  const list = new Array<T>(batches.reduce((total, { length }) => total + length, 0));
  let next = 0;
  for (const batch of batches) {
    const read = readerFor(batch);
    for (let row = 0; row < batch.length; row++) list[next++] = read(row);
  }
  return list;
}

/** Reads rows as objects. A column whose name is `undefined` is left out. */
export function rowReaderOf(
  names: readonly (string | undefined)[],
  { columns }: Pick<Batch, "columns">,
): (row: number) => Row {
  const fields = names.flatMap((name, at) => (name === undefined ? [] : [{ name, read: readerOf(columns[at]) }]));
  return recordReader(
    fields.map(({ name }) => name),
    fields.map(({ read }) => read),
  );
}

function presentReaderOf(column: Column): Reader {
  const { type, values, dictionary, children = [] } = column;
  const offsets = column.offsets as Int32Array;
  if (dictionary) return dictionaryReader(dictionary, values as Int32Array);
  switch (type.kind) {
    case "bool":
      return (row) => getBit(values as Uint8Array, row) === 1;
    case "int64":
    case "uint64":
      return wideIntegerReader(values as BigInt64Array, type.kind === "int64");
    case "string":
      return textReader(column);
    case "binary":
      return (row) => new Uint8Array(bytesOf(values).subarray(offsets[row], offsets[row + 1]));
    case "date":
      return (row) => dateAt(Number(values[row]) * MS_PER_DAY);
    case "timestamp":
      return timestampReader(values as BigInt64Array, nanosPerTick(type));
    case "duration": {
      const tick = Number(nanosPerTick(type));
      return (row) => (tick >= 1e6 ? Number(values[row]) * (tick / 1e6) : Number(values[row]) / (1e6 / tick));
    }
    case "decimal":
      return (row) => exactNumber(decimalText(values as BigInt64Array, row, type.scale));
    case "list": {
      const read = readerOf(children[0]);
      return (row) => {
        const items = [];
        for (let at = offsets[row]; at < offsets[row + 1]; at++) items.push(read(at));
        return items;
      };
    }
    case "struct":
      return rowReaderOf(
        type.fields.map((field) => field.name),
        { columns: children },
      );
    default:
      return (row) => values[row];
  }
}

const dictionaryEntries = new WeakMap<Column, { readonly read: Reader; readonly known: unknown[] }>();

function dictionaryReader(dictionary: Column, codes: Int32Array): Reader {
  const entries = dictionaryEntries.get(dictionary) ?? {
    read: readerOf(dictionary),
    known: new Array<unknown>(dictionary.length),
  };
  dictionaryEntries.set(dictionary, entries);
  const { read, known } = entries;
  if (dictionary.type.kind !== "string") return (row) => read(codes[row]);
  return (row): unknown => (known[codes[row]] ??= read(codes[row]));
}

/** Values that a number holds exactly need no bigint on their way. */
function wideIntegerReader(values: BigInt64Array, isSigned: boolean): Reader {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const least = isSigned ? 1 - 2 ** 21 : 0;
  return (row) => {
    const low = words[2 * row];
    const high = words[2 * row + 1];
    if (high < least || high >= 2 ** 21) return narrow(values[row]);
    return high === low >> 31 ? low : high * 2 ** 32 + (low >>> 0);
  };
}

function timestampReader(values: BigInt64Array, tick: bigint): Reader {
  const read = wideIntegerReader(values, true);
  const [msPerTick, ticksPerMs] = [NS_PER_MS > tick ? 1 : Number(tick / NS_PER_MS), Number(NS_PER_MS / tick) || 1];
  return (row) => {
    const ticks = read(row);
    if (typeof ticks !== "number") return dateAt(Number(floorDivide(values[row] * tick, NS_PER_MS)));
    const ms = Math.floor(ticks / ticksPerMs);
    // The quotient may have been rounded up to a whole number.
    return dateAt(ms * ticksPerMs > ticks ? ms - 1 : ms * msPerTick);
  };
}

function dateAt(ms: number): Date {
  const date = new Date(ms);
  if (Number.isNaN(date.getTime())) throw new DaskError(`A time ${ms} ms from 1970 is beyond what a Date can hold.`);
  return date;
}

export function decimalText(words: BigInt64Array, row: number, scale: number): string {
  const unscaled = (words[2 * row + 1] << 64n) + BigInt.asUintN(64, words[2 * row]);
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** A number holds 15 significant digits for certain. A decimal with more stays text, so it is never rounded. */
function exactNumber(text: string): number | string {
  return text.replace(/\D/g, "").replace(/^0+|0+$/g, "").length <= 15 ? Number(text) : text;
}
