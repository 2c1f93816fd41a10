// Reaches each part that a release loads on first use.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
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

const sales = await dd.readCsv("sales.csv");
await Promise.all([sales.toArrow("sales.arrow", { compression: "lz4" }), sales.toJson("sales.jsonl")]);
for (const stored of [dd.readArrow("sales.arrow"), dd.readJson("sales.jsonl")]) {
  assert.equal(await (await stored).col("price").sum().compute(), 6);
}

await Promise.all([x.toNpy("x.npy"), x.toZarr("x.zarr", { compression: "blosc" })]);
for (const stored of [da.fromNpy("x.npy"), da.fromZarr("x.zarr"), da.fromHdf5("x.h5", "x")]) {
  assert.equal(await (await stored).sum().compute(), 15);
}

const csv = readFileSync("sales.csv");
const bucket = createServer(({ headers }, response) => {
  const [, first = 0, last = Infinity] = /(\d+)-(\d+)/.exec(headers.range ?? "")?.map(Number) ?? [];
  const body = csv.subarray(first, last + 1);
  const range = `bytes ${first}-${first + body.length - 1}/${csv.length}`;
  response.writeHead(headers.range ? 206 : 200, { etag: '"1"', "content-length": body.length, "content-range": range });
  response.end(body);
});
await once(bucket.listen(0, "127.0.0.1").unref(), "listening");
const endpoint = `http://127.0.0.1:${(bucket.address() as AddressInfo).port}`;
const storageOptions = { endpoint, region: "us-east-1", anon: true };
assert.equal(await (await dd.readCsv("s3://bucket/sales.csv", { storageOptions })).col("price").sum().compute(), 6);
bucket.closeAllConnections();

console.log("done");
