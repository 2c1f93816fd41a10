// Dask's sample data set: made-up rows at even times.
import { randomInt } from "node:crypto";
import { checkCount, DaskError } from "../../base/errors.ts";
import { columnFromList } from "../../compute/convert/from-values.ts";
import { castColumn } from "../../compute/elementwise/cast.ts";
import { withScratch } from "../../compute/runtime/arena.ts";
import { taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { NS_PER_MS, parseDuration, parseInstant } from "../../values/time.ts";
import { type DataType, FLOAT64, INT32, type Schema, STRING } from "../../values/types.ts";
import { checkPartitions } from "./index/repartition.ts";
import { BATCH_ROWS } from "./memory-source.ts";
import { mix } from "./sample.ts";
import type { FrameSource } from "./source.ts";

export interface TimeseriesOptions {
  /** "2000-01-01" unless given. */
  readonly start?: string | Date;
  /** It is not included. "2000-01-31" unless given. */
  readonly end?: string | Date;
  /** The time between rows, "1s" unless given. */
  readonly freq?: string;
  /** The time that a partition covers, "1d" unless given. */
  readonly partitionFreq?: string;
  readonly seed?: number;
}

interface Params {
  readonly startMs: number;
  readonly stepMs: number;
  readonly seed: number;
  readonly fields: readonly number[];
}

const NAMES =
  "Alice Bob Charlie Dan Edith Frank George Hannah Ingrid Jerry Kevin Laura Michael Norbert Oliver Patricia Quinn Ray Sarah Tim Ursula Victor Wendy Xavier Yvonne Zelda".split(
    " ",
  );
const MEAN_ID = 1000;
const TIMESTAMP: DataType = { kind: "timestamp", unit: "ms", zone: null };

const SCHEMA: Schema = {
  indexLevels: 1,
  fields: [
    { name: "timestamp", type: TIMESTAMP },
    { name: "name", type: { kind: "string" } },
    { name: "id", type: { kind: "int64" } },
    { name: "x", type: { kind: "float64" } },
    { name: "y", type: { kind: "float64" } },
  ],
};

/** Numbers between 0 and 1, each of which depends only on the key and its row. */
function uniforms(key: number, first: number, length: number, allocate: Allocate): Float64Array {
  const values = allocate("float64", length) as Float64Array;
  for (let row = 0; row < length; row++) values[row] = ((mix(mix(first + row) ^ key) >>> 0) + 0.5) / 2 ** 32;
  return values;
}

/** A column's values, as floats. Those of `name` are its codes. */
function valuesOf(field: number, params: Params, first: number, length: number, allocate: Allocate): Float64Array {
  const draw = (at: number): Float64Array => uniforms(mix(mix(params.seed) + 2 * field + at), first, length, allocate);
  const { name } = SCHEMA.fields[field];
  const values = name === "timestamp" ? (allocate("float64", length) as Float64Array) : draw(0);
  if (name === "timestamp") {
    for (let row = 0; row < length; row++) values[row] = params.startMs + (first + row) * params.stepMs;
  } else if (name === "id") {
    const turns = draw(1);
    for (let row = 0; row < length; row++) {
      const normal = Math.sqrt(-2 * Math.log(values[row])) * Math.cos(2 * Math.PI * turns[row]);
      values[row] = Math.round(MEAN_ID + Math.sqrt(MEAN_ID) * normal);
    }
  } else {
    const [scale, shift] = name === "name" ? [NAMES.length, 0] : [2, -1];
    for (let row = 0; row < length; row++) values[row] = scale * values[row] + shift;
  }
  return values;
}

export const TIMESERIES = defineOperation<Params, readonly [number, number]>("frame.timeseries", ({ params, arg }) => {
  const dictionary = columnFromList(NAMES, STRING);
  const columnAt = (field: number, first: number, length: number, allocate: Allocate): Column => {
    const { type } = SCHEMA.fields[field];
    const floats = { type: FLOAT64, length, values: valuesOf(field, params, first, length, allocate) };
    return type.kind === "string"
      ? { ...castColumn(floats, INT32, allocate), type, dictionary }
      : castColumn(floats, type, allocate);
  };
  return new Stream<Batch>((sink) => {
    for (let first = arg[0]; first < arg[1]; first += BATCH_ROWS) {
      const length = Math.min(BATCH_ROWS, arg[1] - first);
      const wantsMore = withScratch((allocate) =>
        sink({ length, columns: params.fields.map((field) => columnAt(field, first, length, allocate)) }),
      );
      if (!wantsMore) return;
    }
  });
});

export function timeseries(options: TimeseriesOptions): FrameSource {
  const { start = "2000-01-01", end = "2000-01-31", freq = "1s", partitionFreq = "1d" } = options;
  const [startMs, endMs] = [instantMs("start", start), instantMs("end", end)];
  const [stepMs, partitionMs] = [durationMs("freq", freq), durationMs("partitionFreq", partitionFreq)];
  if (endMs <= startMs) throw new DaskError("end must be after start.");
  const seed = checkCount("seed", options.seed ?? randomInt(2 ** 32));
  const npartitions = checkPartitions(Math.ceil((endMs - startMs) / partitionMs));
  const divisions = Array.from({ length: npartitions + 1 }, (_, at) => Math.min(startMs + at * partitionMs, endMs));
  const borders = divisions.map((ms) => Math.ceil((ms - startMs) / stepMs));
  return {
    name: "timeseries",
    detail: "",
    schema: SCHEMA,
    npartitions,
    lengths: borders.slice(1).map((border, at) => border - borders[at]),
    isSorted: true,
    divisions: columnFromList(
      divisions.map((ms) => new Date(ms)),
      TIMESTAMP,
    ),
    estimate: { rows: borders[npartitions], bytes: 8 * SCHEMA.fields.length * borders[npartitions] },
    scan(fields) {
      const arg = (at: number): [number, number] => [borders[at], borders[at + 1]];
      const params = { startMs, stepMs, seed, fields };
      return taskLayer({ name: this.name, size: npartitions, operation: TIMESERIES, params, arg });
    },
  };
}

function instantMs(name: string, value: string | Date): number {
  const ms = value instanceof Date ? value.getTime() : Number(parseInstant(String(value))?.nanos) / 1e6;
  if (Number.isNaN(ms))
    throw new DaskError(`${name} must be a Date or text such as "2000-01-01", not ${String(value)}.`);
  return Math.round(ms);
}

function durationMs(name: string, text: string): number {
  const nanos = parseDuration(String(text)) ?? 0n;
  if (nanos > 0n && nanos % NS_PER_MS === 0n) return Number(nanos / NS_PER_MS);
  throw new DaskError(`${name} must be a whole number of milliseconds, such as "1s" or "1d", not ${text}.`);
}
