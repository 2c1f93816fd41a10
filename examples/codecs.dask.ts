// %% [markdown]
// # From CSV to Parquet: which codec?
// A CSV file is converted once for each codec. Codecs trade size against time.

// %%
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { col, type DataFrame, dd, plot } from "dask-ts";

const folder = mkdtempSync(join(tmpdir(), "dask-ts-codecs-"));
const csv = join(folder, "orders.csv");

// Made-up orders: a rising time, text with few values and with many, and numbers.
const COUNTRIES = ["Brazil", "Germany", "India", "Japan", "Kenya", "Norway", "Peru"];
const draw = (count: number): number => Math.floor(Math.random() * count);
const column = <T>(value: (row: number) => T): T[] => Array.from({ length: 200_000 }, (_, row) => value(row));
await dd
  .fromColumns({
    placed: column((row) => new Date(Date.UTC(2024, 0) + 60_000 * row + 1000 * draw(60))),
    customer: column(() => `customer-${draw(500_000)}@example.com`),
    country: column(() => COUNTRIES[draw(COUNTRIES.length)]),
    items: column(() => 1 + draw(9)),
    price: column(() => draw(20_000) / 100),
  })
  .toCsv(csv);

const orders = await (await dd.readCsv(csv)).persist();
await orders.head();

// %% [markdown]
// Each step runs twice and the faster run counts, so that no codec pays for starting up.

// %%
async function milliseconds(step: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < 2) {
    const start = performance.now();
    await step();
    times.push(performance.now() - start);
  }
  return Math.min(...times);
}

type Measure = { format: string; megabytes: number; writeMs: number; readMs: number };
type Reader = (path: string) => Promise<DataFrame>;

async function measure(format: string, path: string, write: () => Promise<void>, read: Reader): Promise<Measure> {
  const writeMs = await milliseconds(write);
  const readMs = await milliseconds(async () => (await read(path)).compute());
  return { format, megabytes: statSync(path).size / 1e6, writeMs, readMs };
}

const copy = join(folder, "copy.csv");
const measures = [await measure("CSV", copy, () => orders.toCsv(copy, { overwrite: true }), dd.readCsv)];
for (const compression of ["none", "snappy", "lz4", "zstd", "gzip", "brotli"] as const) {
  const path = join(folder, `${compression}.parquet`);
  const write = (): Promise<void> => orders.toParquet(path, { compression, overwrite: true });
  measures.push(await measure(compression, path, write, dd.readParquet));
}
const results = await dd.fromRecords(measures).compute();
results;

// %%
await plot(results, { kind: "bar", x: "format", y: "megabytes", title: "Size", yLabel: "MB" });

// %%
await plot(results, { kind: "bar", x: "format", y: "writeMs", title: "Time to write", yLabel: "ms" });

// %%
await plot(results, { kind: "bar", x: "format", y: "readMs", title: "Time to read", yLabel: "ms" });

// %% [markdown]
// A query of Parquet reads only the columns that it uses, and only the row groups whose statistics allow a match.

// %%
const stored = await dd.readParquet(join(folder, "snappy.parquet"));
await stored.filter(col("placed").lt("2024-01-08")).groupby("country").agg({ price: "sum" }).compute();

// %%
rmSync(folder, { recursive: true });
