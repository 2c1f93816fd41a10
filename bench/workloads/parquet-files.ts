// Parquet files of other shapes than the group-by table's, and the writer. `parquet_files.py` makes the files and runs
// the same workloads on the peers.
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { col, compute, type DataFrame, dd } from "dask-ts";
import { QUERIES } from "./queries.ts";
import type { Setting, Workload } from "./groups.ts";

/** The files are made from the group-by table, and lie beside it. */
function filesFolder(table: string): string {
  return `${table}-files`;
}

/** Has the files made if need be, and lends a folder for what the writers write. */
export function prepareParquetFiles(table: string, make: () => void): Disposable {
  if (!existsSync(filesFolder(table))) make();
  const written = join(filesFolder(table), "written");
  mkdirSync(written, { recursive: true });
  return { [Symbol.dispose]: () => rmSync(written, { recursive: true }) };
}

const open = ({ parquet }: Setting, name: string): Promise<DataFrame> =>
  dd.readParquet(join(filesFolder(parquet), name));

function summing(step: number): Workload {
  return (setting) =>
    Promise.resolve(async () => {
      const wide = await open(setting, "wide.parquet");
      const sums = await wide
        .select(wide.columns.filter((_, at) => at % step === 0))
        .sum()
        .compute();
      return (sums.toList() as number[]).reduce((a, b) => a + b);
    });
}

function querying(file: string, query: string): Workload {
  return (setting) =>
    Promise.resolve(async () => {
      const result = await QUERIES[query].build(await open(setting, file)).compute();
      return { answer: () => [result.numRows, result.col("v1").sum()] as number[] };
    });
}

export const PARQUET_READS: Readonly<Record<string, Workload>> = {
  "wide, 1 in 100": summing(100),
  "wide, all": summing(1),
  "small files q1": querying("small", "q1"),
  "small files q5": querying("small", "q5"),
  "zstd q1": querying("zstd.parquet", "q1"),
  "zstd q3": querying("zstd.parquet", "q3"),
  filtered: (setting) =>
    Promise.resolve(async () => {
      const sorted = await open(setting, "sorted.parquet");
      return (await sorted.filter(col("id4").eq(1)).col("v3").sum().compute()) as number;
    }),
};

const loaded = new Map<string, DataFrame>();

/** Each run writes a table from memory to a new folder. The answer is read back from there. */
function writing(source: (table: string) => string, summed: string, compression: "snappy" | "zstd"): Workload {
  return async ({ parquet }) => {
    const path = source(parquet);
    const frame = loaded.get(path) ?? (await (await dd.readParquet(path)).persist());
    loaded.set(path, frame);
    const written = join(filesFolder(parquet), "written");
    return async () => {
      const target = join(written, String(readdirSync(written).length));
      await frame.toParquet(target, { compression });
      const answer = async (): Promise<number[]> => {
        const read = await dd.readParquet(target);
        return (await compute([read.len(), read.col(summed).sum()])) as number[];
      };
      return { answer };
    };
  };
}

export const PARQUET_WRITES: Readonly<Record<string, Workload>> = {
  snappy: writing((table) => table, "v3", "snappy"),
  zstd: writing((table) => table, "v3", "zstd"),
  wide: writing((table) => join(filesFolder(table), "wide.parquet"), "c0", "snappy"),
};
