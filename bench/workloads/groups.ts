// The workloads, as dask-ts runs them. `peers.py` has the same ones, by the same names.
import { compute, type DataFrame, db, dd, delayed, type Frame } from "dask-ts";
import { ARRAY_GROUPS } from "./arrays.ts";
import { BINARY_FILES } from "./binary-files.ts";
import { answerOf, type FileQuery } from "./file-query.ts";
import { ROW_FUNCTIONS } from "./functions.ts";
import { joinAnswer, JOINS } from "./joins.ts";
import { LOGS } from "./logs.ts";
import { PARQUET_READS, PARQUET_WRITES } from "./parquet-files.ts";
import { QUERIES, type Query } from "./queries.ts";
import { TEXT_FILES } from "./text-files.ts";
import { TPCH } from "./tpch.ts";

export interface Setting {
  /** Multiplies the size of every workload. */
  readonly scale: number;
  readonly csv: string;
  readonly parquet: string;
  /** Folders. */
  readonly joinTables: string;
  readonly jobTables: Readonly<Record<string, string>>;
  readonly textFiles: string;
  readonly binaryFiles: string;
}

/** What is timed ends with the whole result in memory. The answer is then worked out from that. */
export type Result = number | { answer(): number[] | Promise<number[]> };

/** Prepares a workload and returns what is timed. */
export type Workload = (setting: Setting) => Promise<() => Promise<Result>>;

const sized =
  (build: (size: (full: number) => number) => { compute(): Promise<unknown> }): Workload =>
  ({ scale }) =>
    Promise.resolve(() => build((full) => Math.round(full * scale)).compute() as Promise<number>);

function queries(
  names: string[],
  open: (setting: Setting) => Promise<() => Promise<DataFrame>>,
): Record<string, Workload> {
  const workload =
    ({ columns, build }: Query): Workload =>
    async (setting) => {
      const table = await open(setting);
      return async () => {
        const result = await build(await table()).compute();
        return { answer: () => queryAnswer(result, columns) };
      };
    };
  return Object.fromEntries(names.map((name) => [name, workload(QUERIES[name])]));
}

/** The number of rows, then the sum and the sum of squares of each column. */
function queryAnswer(result: Frame, columns: readonly string[]): number[] {
  const sums = (name: string): number[] => {
    const values = result.col(name).astype("float64");
    return [values.sum(), values.pow(2).sum()] as number[];
  };
  return [result.numRows, ...columns.flatMap(sums)];
}

function join(name: string): Workload {
  return async ({ joinTables }) => {
    const run = await JOINS[name](joinTables);
    return async () => {
      const result = await run();
      return { answer: () => joinAnswer(result) };
    };
  };
}

function jobs(group: string, all: Readonly<Record<string, FileQuery>>): Record<string, Workload> {
  const workload =
    (run: FileQuery): Workload =>
    ({ jobTables }) =>
      Promise.resolve(async () => {
        const result = await run(jobTables[group]);
        return { answer: () => answerOf(result) };
      });
  return Object.fromEntries(Object.entries(all).map(([name, run]) => [name, workload(run)]));
}

const increment = delayed((n: number) => n + 1);
const add = delayed((a: number, b: number) => a + b);

let table: DataFrame | undefined;

async function persistedTable({ parquet }: Setting): Promise<DataFrame> {
  return (table ??= await (await dd.readParquet(parquet)).persist());
}

function rowFunction(name: string): Workload {
  return async (setting) => {
    const frame = await persistedTable(setting);
    return async () => {
      const result = await ROW_FUNCTIONS[name](frame).persist();
      return { answer: () => compute([result.len(), result.col("v3").sum()]) as Promise<number[]> };
    };
  };
}

export const GROUPS: Readonly<Record<string, Readonly<Record<string, Workload>>>> = {
  ...ARRAY_GROUPS,
  graphs: {
    flat: ({ scale }) =>
      Promise.resolve(async () => {
        const results = await compute(Array.from({ length: 50_000 * scale }, (_, n) => increment(n)));
        return results.reduce((total, n) => total + n);
      }),
    tree: sized((size) => {
      let level = Array.from({ length: size(25_000) }, (_, n) => increment(n));
      while (level.length > 1) {
        const below = level;
        level = Array.from({ length: Math.ceil(below.length / 2) }, (_, at) =>
          2 * at + 1 < below.length ? add(below[2 * at], below[2 * at + 1]) : below[2 * at],
        );
      }
      return level[0];
    }),
    bag: ({ scale }) =>
      Promise.resolve(async () => {
        const residues = db.range(Math.round(5e6 * scale)).map((n) => (n * 7) % 1000);
        const counts = await residues
          .filter((n) => n % 2 === 0)
          .frequencies()
          .compute();
        return counts.reduce((total, [n, count]) => total + n * count, 0);
      }),
  },
  csv: queries(["q1", "q3", "q5"], ({ csv }) => Promise.resolve(() => dd.readCsv(csv))),
  parquet: queries(["q1", "q2", "q3", "q5"], ({ parquet }) => Promise.resolve(() => dd.readParquet(parquet))),
  "parquet-files": PARQUET_READS,
  "parquet-write": PARQUET_WRITES,
  groupby: queries(Object.keys(QUERIES), async (setting) => {
    const frame = await persistedTable(setting);
    return () => Promise.resolve(frame);
  }),
  joins: Object.fromEntries(Object.keys(JOINS).map((name) => [name, join(name)])),
  functions: Object.fromEntries(Object.keys(ROW_FUNCTIONS).map((name) => [name, rowFunction(name)])),
  ...TEXT_FILES,
  ...BINARY_FILES,
  tpch: jobs("tpch", TPCH),
  "tpch-scattered": jobs("tpch-scattered", TPCH),
  logs: jobs("logs", LOGS),
};
