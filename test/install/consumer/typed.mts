import { col, compute, config, da, db, dd, delayed } from "dask-ts";

using _ = config.set({ "num-workers": 1 });
const sales = dd.fromRecords([{ shop: "north", price: 2.5 }]);
export const rows: { shop: string; price: number }[] = (await sales.filter(col("price").gt(1)).compute()).toRecords();
export const [top, count, text]: [unknown, number, string] = await compute([
  da.arange(10).max(),
  db.range(3).count(),
  delayed((n: number) => `${n}`)(1),
]);
export const length: number = (await sales.compute()).toArrow().numRows;

// @ts-expect-error The frame has no such column.
sales.select(["prize"]);
// @ts-expect-error The table has Arrow's own type.
(await sales.compute()).toArrow().rows();
