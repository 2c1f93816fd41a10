// Columns as JavaScript values.
import { isAscii } from "node:buffer";
import { bytesOf } from "../base/bytes.ts";
import { DaskError } from "../base/errors.ts";
import { narrow } from "../simd/numeric-types.ts";
import { getBit } from "./bits.ts";
import type { Batch, Column } from "./column.ts";
import { floorDivide, MS_PER_DAY, nanosPerTick, NS_PER_MS } from "./time.ts";

export type Row = Record<string, unknown>;
export type Reader = (row: number) => unknown;

/** V8 refuses much longer strings. */
const LONGEST_SHARED_TEXT = 2 ** 26;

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
  const list: T[] = [];
  for (const batch of batches) {
    const read = readerFor(batch);
    for (let row = 0; row < batch.length; row++) list.push(read(row));
  }
  return list;
}

/** Reads rows as objects. A column whose name is `undefined` is left out. */
export function rowReaderOf(
  names: readonly (string | undefined)[],
  { columns }: Pick<Batch, "columns">,
): (row: number) => Row {
  const fields = names.flatMap((name, at) => (name === undefined ? [] : [{ name, read: readerOf(columns[at]) }]));
  // Rows are copied from one that has every key already, so they share a shape, and "__proto__" is a key like any other.
  const blank: Row = Object.fromEntries(fields.map(({ name }) => [name, null]));
  return (at) => {
    const row = { ...blank };
    for (const { name, read } of fields) row[name] = read(at);
    return row;
  };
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
      return textReader(bytesOf(values).subarray(0, offsets[column.length]), offsets);
    case "binary":
      return (row) => new Uint8Array(bytesOf(values).subarray(offsets[row], offsets[row + 1]));
    case "date":
      return (row) => dateAt(Number(values[row]) * MS_PER_DAY);
    case "timestamp": {
      const tick = nanosPerTick(type);
      return (row) => dateAt(Number(floorDivide((values[row] as bigint) * tick, NS_PER_MS)));
    }
    case "duration": {
      const tick = Number(nanosPerTick(type));
      return (row) => (tick >= 1e6 ? Number(values[row]) * (tick / 1e6) : Number(values[row]) / (1e6 / tick));
    }
    case "decimal":
      return (row) => exactNumber(decimalText(values as BigInt64Array, row, type.scale));
    case "list": {
      const read = readerOf(children[0]);
      return (row) => Array.from({ length: offsets[row + 1] - offsets[row] }, (_, at) => read(offsets[row] + at));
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

function textReader(bytes: Buffer, offsets: Int32Array): Reader {
  if (bytes.length > LONGEST_SHARED_TEXT || !isAscii(bytes))
    return (row) => bytes.toString("utf8", offsets[row], offsets[row + 1]);
  const text = bytes.toString("latin1");
  return (row) => text.slice(offsets[row], offsets[row + 1]);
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
