import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { col, dd } from "dask-ts";
import { ints, parquetBytes, ticks, arrow, withFooter } from "../parquet/files.ts";
import { newFolder, rowsOf, save } from "./files.ts";

/** As pandas stores a frame with the labels 10, 20 and 30. */
function fromPandas() {
  const bytes = parquetBytes({ n: ints([1, 2, 3]), __index_level_0__: ticks([10n, 20n, 30n], new arrow.Int64()) });
  const metadata = [{ key: "pandas", value: JSON.stringify({ index_columns: ["__index_level_0__"] }) }];
  return dd.readParquet(
    save(
      join(newFolder(), "a.parquet"),
      withFooter(bytes, (footer) => ({ ...footer, metadata })),
    ),
  );
}

for (const format of ["Csv", "Json", "Parquet", "Arrow"]) {
  test(`to${format} writes an unnamed index unless it only numbers the rows`, async () => {
    const written = async (frame, options?) => {
      const path = join(newFolder(), "out");
      await frame[`to${format}`](path, options);
      await frame[`to${format}`](path, { ...options, append: true });
      return (await rowsOf((await dd[`read${format}`](path)).resetIndex())).map((row) => row.index);
    };
    const counted = dd.fromColumns({ n: [1, 2, 3] }, { npartitions: 2 });
    assert.deepEqual(await written(counted.filter(col("n").gt(2))), [undefined, undefined]);
    assert.deepEqual((await written(counted.describe())).slice(0, 2), ["count", "mean"]);
    assert.deepEqual((await written(await counted.describe().compute())).slice(0, 2), ["count", "mean"]);

    const frame = await fromPandas();
    for (const derived of [
      frame,
      await frame.assign({ m: col("n").mul(2) }).persist(),
      await frame.compute(),
      frame.mapPartitions((part) => part.assign({ m: 1 })),
      frame.sortValues("n"),
      dd.concat([frame.filter(col("n").lt(2)), frame.filter(col("n").ge(2))]),
      frame.join(frame.rename({ n: "m" })),
      frame.cumsum(),
    ]) {
      assert.deepEqual(await written(derived), [10, 20, 30, 10, 20, 30]);
    }
    assert.deepEqual(await written(frame.assign({ k: 1 }), { partitionOn: "k" }), [10, 20, 30, 10, 20, 30]);
  });
}

test("the labels take no column's name, and may be left out", async () => {
  const path = join(newFolder(), "out.csv");
  const frame = (await fromPandas()).rename({ n: "index" }).filter(col("index").eq(1));
  await frame.toCsv(path);
  assert.equal(readFileSync(path, "utf8"), "level_0,index\n10,1\n");
  assert.deepEqual((await frame.compute()).toArrow().schema.names, ["level_0", "index"]);
  await frame.toCsv(path, { index: false, overwrite: true });
  assert.equal(readFileSync(path, "utf8"), "index\n1\n");
});
