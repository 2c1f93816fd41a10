// Reaches each part that a release loads on first use.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { da, dd, delayed, plot } from "dask-ts";

writeFileSync("sales.csv", "shop,price\nnorth,1\nsouth,2\nnorth,3\n");
await (await dd.readCsv("sales.csv")).toParquet("sales");
const totals = (await dd.readParquet("sales")).groupby("shop").agg({ price: "sum" });
assert.deepEqual((await totals.compute()).toArrow().getChild("price")?.toArray(), BigInt64Array.of(4n, 2n));
assert.equal(await delayed(() => 1)().compute({ scheduler: "processes", numWorkers: 1 }), 1);

const x = da.arange(6, { chunks: 2 });
await x.sum().visualize({ filename: "graph.svg" });
await x.sum().visualize({ filename: "graph.html" });
await plot(x, { filename: "plot.svg" });
for (const name of ["graph.svg", "plot.svg"]) assert.match(readFileSync(name, "utf8"), /<svg/);

console.log("done");
