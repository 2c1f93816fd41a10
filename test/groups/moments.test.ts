// Spreads of integers that floats cannot tell apart.
import { test } from "node:test";
import fc from "fast-check";
import { col, da, dd } from "dask-ts";
import { assertClose } from "../support/tables.ts";
import { sum } from "./support.ts";

function covariance(xs, ys) {
  const [meanX, meanY] = [xs, ys].map((values) => sum(values) / values.length);
  return sum(xs.map((x, at) => (x - meanX) * (ys[at] - meanY))) / (xs.length - 1);
}

const ORIGINS = {
  int64: [2n ** 62n, -(2n ** 63n), 2n ** 63n - 100n, -50n],
  uint64: [2n ** 64n - 100n, 2n ** 63n - 50n],
};

test("var, cov and corr of long integers are those of their distances from any one", () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom("int64", "uint64"),
      fc.integer({ min: 20, max: 3000 }),
      fc.integer({ min: 1, max: 5 }),
      async (type, length, npartitions) => {
        const origins = ORIGINS[type];
        const rows = Array.from({ length }, (_, at) => ({
          key: at % origins.length,
          near: at % 7 === 6 ? null : (at * at) % 97,
          y: (at % 11) / 4,
        }));
        const x = rows.map(({ key, near }) => (near === null ? null : String(origins[key] + BigInt(near))));
        const frame = dd
          .fromColumns({ key: rows.map(({ key }) => key), x, y: rows.map(({ y }) => y) }, { npartitions })
          .assign({ x: col("x").astype(type) });
        const spreads = { v: col("x").var(), c: col("x").cov(col("y")), r: col("y").corr(col("x")) };
        const grouped = (await frame.groupby("key").agg(spreads).compute()).toRecords();
        for (const key of origins.keys()) {
          const own = rows.filter((row) => row.key === key && row.near !== null);
          const [xs, ys] = [own.map(({ near }) => near), own.map(({ y }) => y)];
          const [v, c] = [covariance(xs, xs), covariance(xs, ys)];
          const expected = [v, c, c / Math.sqrt(v * covariance(ys, ys))];
          assertClose([grouped[key].v, grouped[key].c, grouped[key].r], expected);
          const alone = frame.filter(col("key").eq(key));
          const [a, b] = [alone.col("x"), alone.col("y")];
          assertClose([await a.var().compute(), await a.cov(b).compute(), await b.corr(a).compute()], expected);
        }
      },
    ),
    { seed: 62, numRuns: 6 },
  ));

test("the deviation of timestamps keeps their nanoseconds", async () => {
  const ticks = dd.fromColumns({ t: [0n, 10n, 20n].map((each) => 2n ** 62n + each) }).col("t");
  const times = dd.toDatetime(ticks, { unit: "ns" });
  assertClose(1e6 * Number(await times.std().compute()), 10);
});

test("arrays of long integers have their spreads too", async () => {
  for (const [dtype, origins] of Object.entries(ORIGINS)) {
    for (const origin of origins) {
      const values = (dtype === "int64" ? BigInt64Array : BigUint64Array).from(
        [0n, 2n, 4n, 6n, 8n, 10n],
        (at) => origin + at,
      );
      const x = da.fromArray(values, { chunks: 4 });
      assertClose(await x.var({ ddof: 1 }).compute(), 14);
      assertClose(await x.reshape([3, 2]).var({ axis: 0, ddof: 1 }).sum().compute(), 32);
      assertClose(await da.cov(x).compute(), 14);
    }
  }
});
