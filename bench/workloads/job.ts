// A whole job, from Parquet files to a top ten. `job.py` writes its tables and runs it on the peers.
import { join } from "node:path";
import { col, type DataFrame, dd, lit } from "dask-ts";

/** The ten pairs of nation and brand that brought the most revenue in a year, from one segment and kind of part. */
export async function topSales(folder: string): Promise<DataFrame> {
  const read = (name: string): Promise<DataFrame> => dd.readParquet(join(folder, `${name}.parquet`));
  const [lines, orders, customers, parts] = await Promise.all(["lines", "orders", "customers", "parts"].map(read));
  return lines
    .merge(orders, { on: "order_id" })
    .merge(customers, { on: "customer_id" })
    .merge(parts, { on: "part_id" })
    .filter(col("ordered").ge("2021-01-01").and(col("ordered").lt("2022-01-01")))
    .filter(col("segment").eq("household").and(col("title").str.contains("green")).and(col("mode").ne("air")))
    .assign({ revenue: col("price").mul(lit(1).sub(col("discount"))) })
    .groupby(["nation", "brand"])
    .agg({ revenue: "sum" })
    .nlargest(10, "revenue");
}
