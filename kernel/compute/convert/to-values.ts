// Columns as JavaScript values.
import { bytesOf } from "../../base/bytes.ts";
import { getOrInsert } from "../../base/maps.ts";
import { type Batch, type Column, totalLength } from "../../values/column.ts";
import { dateAt, dateOfNanos } from "../../values/dates.ts";
import { decimalValue, FLOAT64_DIGITS, GREATEST_EXACT_POWER } from "../../values/decimal.ts";
import { narrow } from "../../values/numeric-types.ts";
import { MS_PER_DAY, nanosPerTick, NS_PER_MS } from "../../values/time.ts";
import { type DataType, isLongDecimal } from "../../values/types.ts";
import { digitsAt } from "../decimal/arithmetic.ts";
import { getBit } from "../select/bits.ts";
import { textReader } from "../text/strings.ts";
import { type Reader, recordReader, type Row } from "./records.ts";

export type { Reader, Row };

const SHORT_DIGITS = 10 ** FLOAT64_DIGITS;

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
  const list = new Array<T>(totalLength(batches));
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
    case "ordered":
      return (row) => type.categories[values[row] as number];
    case "string":
      return textReader(column);
    case "binary":
      return (row) => new Uint8Array(bytesOf(values).subarray(offsets[row], offsets[row + 1]));
    case "date":
      return (row) => dateAt(Number(values[row]) * MS_PER_DAY, 0, type);
    case "timestamp":
      return timestampReader(values as BigInt64Array, type);
    case "duration":
      return scaledReader(column, Math.round(Math.log10(1e6 / Number(nanosPerTick(type)))));
    case "decimal":
      return scaledReader(column, type.scale);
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
  const { read, known } = getOrInsert(dictionaryEntries, dictionary, () => ({
    read: readerOf(dictionary),
    known: new Array<unknown>(dictionary.length),
  }));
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

function timestampReader(values: BigInt64Array, type: DataType): Reader {
  const [read, tick] = [wideIntegerReader(values, true), nanosPerTick(type)];
  const [msPerTick, ticksPerMs] = [NS_PER_MS > tick ? 1 : Number(tick / NS_PER_MS), Number(NS_PER_MS / tick) || 1];
  const nanos = Number(tick);
  return (row) => {
    const ticks = read(row);
    if (typeof ticks !== "number") return dateOfNanos(values[row] * tick, type);
    let ms = Math.floor(ticks / ticksPerMs);
    // The quotient may have been rounded up to a whole number.
    if (ms * ticksPerMs > ticks) ms--;
    return dateAt(ms * msPerTick, (ticks - ms * ticksPerMs) * nanos, type);
  };
}

/** Reads decimals, or the ticks of durations as decimal milliseconds. Those of few digits need no text on their way. */
function scaledReader(column: Column, scale: number): Reader {
  const values = column.values as BigInt64Array;
  const [read, words] = [wideIntegerReader(values, true), isLongDecimal(column.type) ? 2 : 1];
  const [hasPower, power] = [Math.abs(scale) <= GREATEST_EXACT_POWER, Number(`1e${Math.abs(scale)}`)];
  return (row) => {
    const low = read(words * row) as number;
    const isShort =
      low < SHORT_DIGITS && low > -SHORT_DIGITS && (words === 1 || read(2 * row + 1) === (low < 0 ? -1 : 0));
    if (!isShort || !hasPower) return decimalValue(digitsAt(column, row), scale);
    return scale < 0 ? low * power : low / power;
  };
}
