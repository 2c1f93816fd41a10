// Questions about a web server's log. `logs.py` writes it.
import { col } from "dask-ts";
import { type FileQuery, query } from "./file-query.ts";

const HALF_AN_HOUR = 1800;

export const LOGS: Readonly<Record<string, FileQuery>> = {
  visitors: query("log", (log) => log.col("visitor").nunique().compute()),
  "by country": query("log", (log) =>
    log
      .groupby("country")
      .agg({ visitors: col("visitor").nunique(), bytes: "sum" })
      .resetIndex()
      .compute(),
  ),
  "top pages": query("log", (log) =>
    log.groupby("url").size().rename("hits").resetIndex().nlargest(10, "hits").compute(),
  ),
  "top referrers": query("log", (log) =>
    log
      .filter(col("status").eq(200).and(col("referrer").notna()))
      .groupby("referrer")
      .agg({ bytes: "sum" })
      .resetIndex()
      .nlargest(10, "bytes")
      .compute(),
  ),
  search: query("log", (log) =>
    log.filter(col("url").str.contains("maple")).groupby("status").size().resetIndex().compute(),
  ),
  percentiles: query("log", (log) =>
    log
      .groupby("country")
      .agg({ median: col("seconds").median(), slow: col("seconds").quantile(0.99) })
      .resetIndex()
      .compute(),
  ),
  "errors by hour": query("log", (log) =>
    log
      .filter(col("status").ge(500))
      .assign({ hour: col("time").dt.hour() })
      .groupby("hour")
      .size()
      .resetIndex()
      .compute(),
  ),
  visits: query("log", (log) =>
    log.groupby("visitor").col("time").diff().dt.totalSeconds().gt(HALF_AN_HOUR).sum().compute(),
  ),
};
