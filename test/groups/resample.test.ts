import assert from "node:assert/strict";
import { test } from "node:test";
import { col, dd } from "dask-ts";
import { askPython, needsPython } from "../support/python.ts";

async function binsOf(times, rule, zone) {
  const t = times.map((time) => time && new Date(time));
  const df = dd.fromColumns({ t, v: t.map((_, at) => at + 1) }, { npartitions: 2 });
  const zoned = zone ? df.assign({ t: col("t").dt.tzLocalize("UTC").dt.tzConvert(zone) }) : df;
  const sums = await zoned.resample(rule, { on: "t" }).col("v").sum().compute();
  return sums.toList().map((sum, at) => `${sums.index[at].toISOString().slice(5, 16)} ${sum}`);
}

test("empty bins get what a reduction of nothing gives", async () => {
  const t = ["2024-01-03T05:00Z", "2024-01-01T01:00Z", "2024-01-01T23:00Z"].map((time) => new Date(time));
  const days = dd
    .fromColumns({ t, v: [4, 1, 2] }, { npartitions: 2 })
    .setIndex("t")
    .resample("1d");
  assert.deepEqual((await days.agg({ v: ["sum", "mean", "count", "nunique", "median"] }).compute()).toColumns(), {
    t: [1, 2, 3].map((day) => new Date(Date.UTC(2024, 0, day))),
    v_sum: [3, 0, 4],
    v_mean: [1.5, null, 4],
    v_count: [2, 0, 1],
    v_nunique: [2, 0, 1],
    v_median: [1.5, null, 4],
  });
  assert.deepEqual((await days.size().compute()).toList(), [2, 0, 1]);
  assert.deepEqual((await days.max().compute()).toColumns().v, [2, null, 4]);
});

test("bins count from the first midnight, and weeks end on Sunday", async () => {
  const times = ["2024-01-02T09:00Z", null, "2024-01-03T05:00Z"];
  assert.deepEqual(await binsOf(times, "7h"), ["01-02T07:00 1", "01-02T14:00 0", "01-02T21:00 0", "01-03T04:00 3"]);
  assert.deepEqual(await binsOf([...times, "2024-01-07T00:00Z"], "2d"), [
    "01-02T00:00 4",
    "01-04T00:00 0",
    "01-06T00:00 4",
  ]);
  const weeks = ["2024-01-07T23:00Z", "2024-01-22T00:00Z"];
  assert.deepEqual(await binsOf(weeks, "1w"), ["01-07T00:00 1", "01-14T00:00 0", "01-21T00:00 0", "01-28T00:00 2"]);
  assert.deepEqual(await binsOf(weeks, "2w"), ["01-07T00:00 1", "01-21T00:00 0", "02-04T00:00 2"]);
  assert.deepEqual(await binsOf([weeks[0], "2024-03-31T23:00Z"], "1mo"), [
    "01-01T00:00 1",
    "02-01T00:00 0",
    "03-01T00:00 2",
  ]);
});

test("bins follow the clocks of the zone", async () => {
  const zone = "America/New_York";
  const times = ["2024-11-02T12:00Z", "2024-11-06T12:00Z"];
  assert.deepEqual(await binsOf(times, "2d", zone), ["11-02T04:00 1", "11-04T05:00 0", "11-06T05:00 2"]);
  assert.deepEqual((await binsOf(times, "1d", zone)).slice(1, 3), ["11-03T04:00 0", "11-04T05:00 0"]);
  const hours = await binsOf(["2024-11-03T04:30Z", "2024-11-03T07:30Z"], "1h", zone);
  assert.deepEqual(hours, ["11-03T04:00 1", "11-03T05:00 0", "11-03T06:00 0", "11-03T07:00 2"]);
});

test("long gaps are filled, and endless ones refused", async () => {
  const df = dd.fromColumns({ t: [new Date(0), new Date(200_000_000)] });
  assert.equal(await df.resample("1s", { on: "t" }).size().len().compute(), 200_001);
  await assert.rejects(df.resample("1us", { on: "t" }).size().compute(), /too many bins/);
});

test("fixed and calendar rules give pandas' bins in any zone", needsPython, async () => {
  const spread = (start, hours) =>
    Array.from({ length: 40 }, (_, at) => Date.parse(start) + ((at * 17) % 53) * hours * 3_600_000);
  const rules = [
    [
      ["2022-03-24T22:40Z", "2022-09-28T03:10Z", "2022-10-27T11:00Z"],
      2.9,
      "20min 1h 90min 12h 24h 36h 48h 1440min 168h 1D 2D 7D",
    ],
    [["1969-08-31T23:30Z", "2021-05-09T12:00Z"], 701, "1W 2W 5W MS 2MS 3MS 5MS 12MS QS 2QS 3QS YS 2YS"],
  ];
  const cases = [null, "Europe/Paris", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe"].flatMap((zone) =>
    rules.flatMap(([starts, hours, names]) =>
      starts.flatMap((start) => names.split(" ").map((rule) => [spread(start, hours), zone, rule])),
    ),
  );
  const expected = askPython(`${import.meta.dirname}/resample.py`, cases);
  for (const [at, [times, zone, rule]] of cases.entries()) {
    const df = dd.fromColumns({ t: times.map((time) => new Date(time)) }, { npartitions: 1 + (at % 4) });
    const zoned = zone ? df.assign({ t: col("t").dt.tzLocalize("UTC").dt.tzConvert(zone) }) : df;
    const sizes = await zoned.resample(rule, { on: "t" }).size().compute({ scheduler: "sync" });
    const bins = sizes.toList().map((size, bin) => [sizes.index[bin].getTime(), size]);
    assert.deepEqual(bins, expected[at], `${rule} in ${zone} from ${new Date(times[0]).toISOString()}`);
  }
});
