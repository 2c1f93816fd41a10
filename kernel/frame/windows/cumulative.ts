// The windows that take values from earlier rows, or fold all of them.
import { bytesOf, copyBytes } from "../../base/bytes.ts";
import type { TypedArray } from "../../simd/numeric-types.ts";
import { storageType } from "../../values/types.ts";
import { appendBits, bitmapBytes, packBits } from "../../values/bits.ts";
import { tileValues } from "../../values/cast.ts";
import type { Column } from "../../values/column.ts";
import { takeOrMissing } from "../../values/missing.ts";
import { presentRows, type Runs } from "./runs.ts";

export function shift({ column, starts, allocate }: Runs, periods: number): Column {
  const storage = storageType(column.type);
  if (starts.length === 2 && storage && storage !== "bool" && periods < column.length) {
    const { type, length } = column;
    const [values, validity] = [allocate(storage, length), allocate("uint8", bitmapBytes(length)) as Uint8Array];
    copyBytes(bytesOf(values), periods * values.BYTES_PER_ELEMENT, column.values.subarray(0, length - periods));
    appendBits(validity.fill(0), periods, column.validity, length - periods);
    return { type, length, validity, values };
  }
  const rows = allocate("int32", column.length) as Int32Array;
  for (let run = 0; run + 1 < starts.length; run++) {
    const [start, end] = [starts[run], starts[run + 1]];
    for (let row = start; row < end; row++) rows[row] = row - periods < start ? -1 : row - periods;
  }
  return takeOrMissing(column, rows, allocate);
}

export function fill(runs: Runs, limit: number): Column {
  const { column, starts, allocate } = runs;
  if (!column.validity) return column;
  const [present, rows] = [presentRows(runs), allocate("int32", column.length) as Int32Array];
  for (let run = 0; run + 1 < starts.length; run++) {
    for (let row = starts[run], last = -1; row < starts[run + 1]; row++) {
      if (present[row]) last = row;
      rows[row] = row - last > limit ? -1 : last;
    }
  }
  return takeOrMissing(column, rows, allocate);
}

/** Folds the present values from `start` to `end`. Each has its own loop, so that each sees one kind of array. */
type Scan<Values> = (values: Values, present: Uint8Array, results: Values, start: number, end: number) => void;

const sumFloats: Scan<Float64Array> = (values, present, results, start, end) => {
  for (let row = start, sum = 0; row < end; row++) results[row] = sum += present[row] ? values[row] : 0;
};

const multiplyFloats: Scan<Float64Array> = (values, present, results, start, end) => {
  for (let row = start, product = 1; row < end; row++) results[row] = product *= present[row] ? values[row] : 1;
};

/** On the two words of each int64, which need no bigints. */
const sumWords: Scan<Uint32Array> = (words, present, results, start, end) => {
  for (let row = start, low = 0, high = 0; row < end; row++) {
    const kept = -present[row];
    const sum = (low + (words[2 * row] & kept)) | 0;
    high = (high + (words[2 * row + 1] & kept) + Number(sum >>> 0 < low >>> 0)) | 0;
    results[2 * row] = low = sum;
    results[2 * row + 1] = high;
  }
};

const multiplyIntegers: Scan<BigInt64Array> = (values, present, results, start, end) => {
  for (let row = start, product = 1n; row < end; row++) {
    if (present[row]) results[row] = product = BigInt.asIntN(64, product * values[row]);
  }
};

function extreme(isGreatest: boolean): Scan<TypedArray> {
  return (values, present, results, start, end) => {
    for (let row = start, best = -1; row < end; row++) {
      if (!present[row]) continue;
      if (best < 0 || (isGreatest ? values[row] > values[best] : values[row] < values[best])) best = row;
      results[row] = values[best];
    }
  };
}

const asWords = (values: TypedArray): Uint32Array =>
  new Uint32Array(values.buffer, values.byteOffset, 2 * values.length);

/** A result is missing exactly where its value is, so it may be NaN. */
export function accumulate(runs: Runs, fold: "cumsum" | "cumprod" | "cummax" | "cummin"): Column {
  const { column, starts, allocate } = runs;
  const [values, present] = [tileValues(column, allocate), presentRows(runs)];
  const results = allocate(storageType(column.type) ?? "bool", column.length);
  const isFloat = column.type.kind === "float64";
  const scans = {
    cumsum: isFloat ? sumFloats : sumWords,
    cumprod: isFloat ? multiplyFloats : multiplyIntegers,
    cummax: extreme(true),
    cummin: extreme(false),
  };
  const scan = scans[fold] as Scan<TypedArray>;
  const [from, to] = scans[fold] === sumWords ? [asWords(values), asWords(results)] : [values, results];
  if (column.type.kind === "bool") results.fill(0 as never);
  for (let run = 0; run + 1 < starts.length; run++) scan(from, present, to, starts[run], starts[run + 1]);
  return { ...column, values: column.type.kind === "bool" ? packBits(results as Uint8Array, allocate) : results };
}
