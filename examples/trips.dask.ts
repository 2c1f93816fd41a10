// %% [markdown]
// # Taxi tips by local hour
// Trips are joined to the zones where they began. Their times are stored in UTC, but people tip by the clock on the wall.

// %%
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { col, dd } from "dask-ts";

const folder = mkdtempSync(join(tmpdir(), "dask-ts-trips-"));
const HOUR = 3_600_000;

// Made-up trips, over the week in which New York's clocks went forward.
for (let day = 7; day < 14; day++) {
  const trip = (): string => {
    const pickup = new Date(Date.UTC(2019, 2, day) + Math.floor(Math.random() * 24 * HOUR));
    const fare = 3 + Math.random() * 50;
    const isCard = Math.random() < 0.7;
    const tip = isCard ? fare * Math.random() * (pickup.getUTCHours() < 6 ? 0.45 : 0.3) : 0;
    const zone = 1 + Math.floor(Math.random() * 6);
    return [pickup.toISOString(), zone, isCard ? "card" : "cash", fare.toFixed(2), tip.toFixed(2)].join();
  };
  const lines = ["pickup,zone,payment,fare,tip", ...Array.from({ length: 20_000 }, trip)];
  writeFileSync(join(folder, `trips-${day}.csv`), lines.join("\n"));
}

// %%
type Trip = { pickup: Date; zone: number; payment: string; fare: number; tip: number };

const trips = await dd.readCsv<Trip>(join(folder, "trips-*.csv"));
const zones = dd.fromRecords([
  { zone: 1, borough: "Manhattan", name: "Midtown" },
  { zone: 2, borough: "Manhattan", name: "Harlem" },
  { zone: 3, borough: "Brooklyn", name: "Williamsburg" },
  { zone: 4, borough: "Queens", name: "Astoria" },
  { zone: 5, borough: "Queens", name: "JFK Airport" },
]);
await trips.head();

// %% [markdown]
// Cash tips are not recorded, so only card payments count. A left join keeps the trips from a zone that the table lacks.

// %%
const tipped = trips
  .merge(zones, { on: "zone", how: "left" })
  .filter(col("payment").eq("card"))
  .assign({
    borough: col("borough").fillna("Unknown"),
    hour: col("pickup").dt.tzConvert("America/New_York").dt.hour(),
    percent: col("tip").div(col("fare")).mul(100),
  });

const byHour = tipped.groupby("hour").agg({ percent: ["mean", "median"], tip: "sum", fare: "count" });
await byHour.compute();

// %% [markdown]
// The filter was written after the join, but runs before it. The zones' names are never read.

// %%
console.log(byHour.explain());

// %%
const table = await tipped.pivotTable({ index: "hour", columns: "borough", values: "percent" }).compute();
table.loc({ from: 18, to: 23 });

// %%
rmSync(folder, { recursive: true });
