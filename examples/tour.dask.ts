// %% [markdown]
// # A tour of dask-ts
// Frames, arrays and delayed calls are lazy: they describe work, and `compute()` runs it on every core.
// The tour makes its own data in a temporary folder.

// %%
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { col, compute, da, dd, delayed } from "dask-ts";

const folder = mkdtempSync(join(tmpdir(), "dask-ts-tour-"));
process.once("exit", () => rmSync(folder, { recursive: true }));
const cities = ["Lagos", "Lima", "México", "Oslo", "札幌"];
for (const day of ["2019-06-01", "2019-06-02", "2019-06-03", "2019-06-04"]) {
  const sale = (): string => {
    const city = Math.floor(Math.random() * cities.length);
    return `${day},${cities[city]},${1 + Math.floor(Math.random() * 9)},${(Math.random() * 40 * (city + 3)).toFixed(2)}`;
  };
  writeFileSync(
    join(folder, `${day}.csv`),
    `date,city,units,price\n${Array.from({ length: 250_000 }, sale).join("\n")}\n`,
  );
}

// %% [markdown]
// ## Frames
// A reader looks at a sample only. A lazy frame shows its columns and partitions.

// %%
const sales = await dd.readCsv(join(folder, "*.csv"));
sales;

// %%
const byCity = sales
  .filter(col("price").ge(100))
  .assign({ revenue: col("units").mul(col("price")) })
  .groupby("city")
  .agg({ units: "sum", revenue: ["mean", "max"] });
await byCity.compute();

// %%
await byCity.visualize();

// %% [markdown]
// Only the columns that a result needs are parsed or decoded, as its plan shows.

// %%
await sales.toParquet(join(folder, "sales"));
const meanPrice = (await dd.readParquet(join(folder, "sales"))).col("price").mean();
console.log(meanPrice.explain());
await meanPrice.compute();

// %% [markdown]
// ## Arrays
// These 2.4 GB of values never exist at once: each tile is made, squared and reduced while it is in the cache.

// %%
const x = da.random.uniform({ size: [3_000_000, 100], seed: 1 });
x;

// %%
await compute({ mean: x.pow(2).mean(), max: x.pow(2).max() });

// %% [markdown]
// ## Delayed calls
// A function travels to the workers with the variables and functions that it uses.

// %%
const span = 250_000;
const isPrime = (n: number): boolean => {
  for (let divisor = 2; divisor * divisor <= n; divisor++) if (n % divisor === 0) return false;
  return n > 1;
};
const countPrimes = delayed(function countPrimes(part: number): number {
  return Array.from({ length: span }, (_, at) => part * span + at).filter(isPrime).length;
});
const total = delayed(function total(counts: number[]): number {
  return counts.reduce((a, b) => a + b);
});
await total([0, 1, 2, 3].map((part) => countPrimes(part))).compute();
