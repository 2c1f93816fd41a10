// %% [markdown]
// # Visits from a log
// A log has nested events in no particular order. A user's visit ends after 30 minutes without one.

// %%
import { col, dd } from "dask-ts";

const MINUTE = 60_000;
const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(Math.random() * items.length)];

const records = Array.from({ length: 50_000 }, () => {
  const id = Math.floor(Math.random() * 400);
  return {
    time: new Date(Date.UTC(2024, 4, 1) + Math.random() * 3 * 24 * 60 * MINUTE).toISOString(),
    user: { id, plan: id % 5 === 0 ? "paid" : "free" },
    request: { path: pick(["/", "/search?q=lamp", "/item/7", "/item/12", "/cart", "/checkout"]) },
    tags: pick([[], ["mobile"], ["mobile", "ad"], ["bot"]]),
  };
});
const log = dd.fromRecords(records, { npartitions: 8 });
await log.head(3);

// %% [markdown]
// Take the fields out of their structs, and leave out the robots.

// %%
const events = log
  .filter(col("tags").list.contains("bot").not())
  .assign({
    time: dd.toDatetime(col("time")),
    plan: col("user").struct.field("plan"),
    user: col("user").struct.field("id"),
    path: col("request").struct.field("path"),
  })
  .select(["user", "plan", "time", "path"])
  .sortValues(["user", "time"]);

// %% [markdown]
// An event begins a visit if it is the user's first, or follows a long gap. Counting the beginnings numbers the visits.

// %%
const gap = events.groupby("user").col("time").diff();
const marked = events.assign({ begins: gap.isna().or(gap.gt("30min")).astype("int64") });
const numbered = marked.assign({ visit: marked.groupby("user").col("begins").cumsum() });

const visits = await numbered
  .assign({ bought: col("path").eq("/checkout") })
  .groupby(["user", "visit"])
  .agg({
    plan: "first",
    bought: "any",
    landing: col("path").first(),
    pages: col("path").count(),
    minutes: col("time").max().sub(col("time").min()).dt.totalSeconds().div(60),
  })
  .persist();
await visits.head();

// %%
await visits
  .groupby("plan")
  .agg({ pages: "mean", minutes: ["median", "max"], bought: "mean" })
  .compute();

// %%
await visits.col("landing").valueCounts().compute();
