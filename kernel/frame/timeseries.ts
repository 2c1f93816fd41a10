// Dask's sample data set: made-up rows at even times.
import { randomInt } from "node:crypto";
import { checkCount, checkOptions, DaskError } from "../base/errors.ts";
import { taskLayer } from "../graph/layer.ts";
import { defineOperation } from "../graph/operation.ts";
import { Stream } from "../graph/stream.ts";
import type { Batch, Column } from "../values/column.ts";
import { columnFromList } from "../values/from-values.ts";
import { NS_PER_MS, parseDuration, parseInstant } from "../values/time.ts";
import type { DataType, Schema } from "../values/types.ts";
import { checkPartitions } from "./index/repartition.ts";
import { BATCH_ROWS } from "./memory-source.ts";
import { mix } from "./nodes/sample.ts";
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
  "Alice Bob Charlie Dan Edith Frank George Hannah Ingrid Jerry Kevin Laura Michael Norbert Oliver Patricia Quinn Ray Sarah Tim Ursula Victor Wendy Xavier Yvonne Zelda";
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

/** Each value depends only on the seed, its column and its row. */
export const TIMESERIES = defineOperation<Params, readonly [number, number]>("frame.timeseries", ({ params, arg }) => {
  const dictionary = columnFromList(NAMES.split(" "), SCHEMA.fields[1].type);
  const columnAt = (field: number, first: number, length: number): Column => {
    const { name, type } = SCHEMA.fields[field];
    const uniform = (row: number, draw: number): number =>
      ((mix(mix(first + row) ^ mix(mix(params.seed) + 2 * field + draw)) >>> 0) + 0.5) / 2 ** 32;
    const filled = <Values extends Column["values"]>(
      values: Values,
      value: (row: number) => Values[number],
    ): Column => {
      for (let row = 0; row < length; row++) values[row] = value(row);
      return { type, length, values };
    };
    const normal = (row: number): number =>
      Math.sqrt(-2 * Math.log(uniform(row, 0))) * Math.cos(2 * Math.PI * uniform(row, 1));
    switch (name) {
      case "timestamp":
        return filled(new BigInt64Array(length), (row) => BigInt(params.startMs + (first + row) * params.stepMs));
      case "name":
        return { ...filled(new Int32Array(length), (row) => uniform(row, 0) * dictionary.length), dictionary };
      case "id":
        return filled(new BigInt64Array(length), (row) =>
          BigInt(Math.round(MEAN_ID + Math.sqrt(MEAN_ID) * normal(row))),
        );
      default:
        return filled(new Float64Array(length), (row) => 2 * uniform(row, 0) - 1);
    }
  };
  return new Stream<Batch>((sink) => {
    for (let first = arg[0]; first < arg[1]; first += BATCH_ROWS) {
      const length = Math.min(BATCH_ROWS, arg[1] - first);
      if (!sink({ length, columns: params.fields.map((field) => columnAt(field, first, length)) })) return;
    }
  });
});

export function timeseries(options: TimeseriesOptions): FrameSource {
  checkOptions("timeseries", options, ["start", "end", "freq", "partitionFreq", "seed"]);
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
