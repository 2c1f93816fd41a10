import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { col, dd } from "dask-ts";
import { askPython, needsPython } from "../support/python.ts";

const ZONE = "America/Sao_Paulo";
const sample = (values) => fc.sample(fc.option(values, { freq: 7 }), { numRuns: 300, seed: 5, unbiased: true });
const near = (iso) => fc.integer({ min: -20, max: 20 }).map((step) => Date.parse(iso) + step * 900_000);
const columns = {
  x: sample(fc.integer({ min: -5000, max: 5000 }).map((n) => n / 200)).reverse(),
  n: sample(fc.integer({ min: -4, max: 4 }).map((n) => 25 * n)),
  k: sample(fc.constantFrom("a", "b", "c")).map((_, row, all) => all[(7 * row) % all.length]),
  s: sample(
    fc.string({
      unit: fc.constantFrom("a", "b", "Z", " ", "\u3000", "-", "é", "ß", "😀", "7"),
      maxLength: 24,
      size: "max",
    }),
  ),
  // Clocks there jumped over one midnight, and went back at another.
  iso: sample(
    fc
      .oneof(fc.integer({ min: -2e12, max: 4e12 }), near("2017-10-15T02:00Z"), near("2018-02-18T01:00Z"))
      .map((ms) => new Date(ms).toISOString().slice(0, -1)),
  ),
};

const [x, n, s] = ["x", "n", "s"].map(col);
const t = dd.toDatetime(col("iso"));
const z = t.dt.tzLocalize("UTC").dt.tzConvert(ZONE);
const group = (name, apply) => (df) => apply(df.groupby("k").col(name));
const FORMAT = "%Y %y %m %d %j %H %I %M %S %f %p %b %B %a %A %u %w %U %W %G %V é%% %-d";
const SPELLED = "%d %b %Y, %I:%M:%S.%f %p";

const CASES = [
  [x.round(1), "x.round(1)"],
  [n.round(-2), "n.round(-2)"],
  [x.clip(-3, n), "x.clip(lower=-3).clip(upper=n)"],
  ...["len", "lower", "upper", "strip", "lstrip", "rstrip", "split", "capitalize", "title"].map((name) => [
    s.str[name](),
    `s.str.${name}()`,
  ]),
  [s.str.strip("aé😀"), "s.str.strip('aé😀')"],
  [s.str.startswith(["a", "é"]), "s.str.startswith(('a', 'é'))"],
  [s.str.endswith("😀"), "s.str.endswith('😀')"],
  [s.str.contains("bé"), "s.str.contains('bé')"],
  [s.str.contains(/a.?b/gu), "s.str.contains('a.?b')"],
  [s.str.count("a"), "s.str.count('a')"],
  [s.str.slice(2, -3), "s.str.slice(2, -3)"],
  [s.str.slice(-4), "s.str.slice(-4)"],
  [s.str.replace("a", "$&😀"), "s.str.replace('a', '$&😀')"],
  [s.str.replace(/(a|b)Z/, "<$1>"), "s.str.replace('(a|b)Z', r'<\\1>', regex=True)"],
  [s.str.split("-"), "s.str.split('-')"],
  [s.str.split("a", { n: 1 }), "s.str.split('a', n=1)"],
  [s.str.split(undefined, { n: 1 }), "s.str.split(n=1)"],
  [s.str.split(/[ab]+/), "s.str.split('[ab]+', regex=True)"],
  [s.str.split("-").list.get(-2), "s.str.split('-').str[-2]"],
  [s.str.split("-").list.len(), "s.str.split('-').str.len()"],
  [s.str.extract(/(a+)/), "s.str.extract('(a+)')[0]"],
  [s.str.extract(/(a)(?<next>b)?/).struct.field("next"), "s.str.extract('(a)(b)?')[1]"],
  [s.str.pad(9, { side: "both", fillchar: "😀" }), "s.str.pad(9, 'both', '😀')"],
  [s.str.zfill(9), "s.str.zfill(9)"],
  [s.astype("category").str.upper(), "s.str.upper()"],
  [s.add("é").add(col("k")), "s + 'é' + df.k.astype(object)"],
  [t, "t"],
  ...Object.entries({ t, z }).flatMap(([name, times]) => [
    ...[
      "year",
      "quarter",
      "month",
      "day",
      "dayOfWeek",
      "dayOfYear",
      "daysInMonth",
      "hour",
      "minute",
      "second",
      "microsecond",
    ].map((field) => [
      times.dt[field](),
      `${name}.dt.${field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}`,
    ]),
    [times.dt.week(), `${name}.dt.isocalendar().week`],
    [times.dt.strftime(`${FORMAT} %z`), `${name}.dt.strftime('${FORMAT} %z')`],
    [times.ge("2017-10-15 01:30"), `${name} >= '2017-10-15 01:30'`],
    [times.add("36h"), `${name} + pd.Timedelta('36h')`],
  ]),
  ...["floor", "ceil", "round"].map((way) => [t.dt[way]("30min"), `t.dt.${way}('30min')`]),
  [t.dt.floor("1w"), "t.dt.to_period('W').dt.start_time"],
  [t.dt.floor("1q"), "t.dt.to_period('Q').dt.start_time"],
  [z.dt.floor("1d"), "z.dt.floor('D', nonexistent='shift_forward')"],
  [z.dt.tzLocalize(null), "z.dt.tz_localize(None)"],
  ...[
    [{ ambiguous: "earliest", nonexistent: "shiftForward" }, "np.ones(len(t), bool), 'shift_forward'"],
    [{ ambiguous: "NaT", nonexistent: "NaT" }, "'NaT', 'NaT'"],
    [{ ambiguous: "latest", nonexistent: "shiftBackward" }, "np.zeros(len(t), bool), 'shift_backward'"],
  ].map(([options, args]) => [t.dt.tzLocalize(ZONE, options), `t.dt.tz_localize('${ZONE}', ${args})`]),
  [dd.toDatetime(t.dt.strftime(SPELLED), { format: SPELLED }), "t"],
  [dd.toDatetime(x, { unit: "s" }), "pd.to_datetime((x * 1000).round(), unit='ms')"],
  [t.diff(), "t.diff()"],
  [t.diff().dt.totalSeconds(), "t.diff().dt.total_seconds()"],
  [t.diff().dt.days(), "t.diff().dt.days"],
  [t.diff().abs().gt("30min"), "t.diff().abs() > pd.Timedelta('30min')"],
  [t.diff().div("1h"), "t.diff() / pd.Timedelta('1h')"],
  [
    t.fillna("2001-02-03").clip("1990-01-01"),
    "t.fillna(pd.Timestamp('2001-02-03')).clip(lower=pd.Timestamp('1990-01-01'))",
  ],
  ...["cumsum", "cummax", "cummin", "ffill", "bfill", "diff"].flatMap((name) => [
    [n[name](), `n.${name}()`],
    [group("x", (values) => values[name]()), `g.x.${name}()`],
  ]),
  [x.ffill({ limit: 1 }), "x.ffill(limit=1)"],
  [s.shift(-40), "s.shift(-40)"],
  ...["count", "sum", "mean", "min", "max", "var", "std", "median"].flatMap((name) => [
    [x.rolling(4)[name](), `x.rolling(4).${name}()`],
    [x.rolling(50, { minPeriods: 0 })[name](), `x.rolling(50, min_periods=0).${name}()`],
    [
      group("x", (values) => values.rolling(3, { minPeriods: 2 })[name]()),
      `g.x.rolling(3, min_periods=2).${name}().droplevel(0).sort_index()`,
    ],
  ]),
  [group("n", (values) => values.cumcount({ ascending: false })), "g.cumcount(ascending=False)"],
  ...["average", "min", "max", "first", "dense"].flatMap((method) => [
    [group("n", (values) => values.rank({ method })), `g.n.rank('${method}')`],
    [
      group("n", (values) => values.rank({ method, ascending: false, pct: true })),
      `g.n.rank('${method}', ascending=False, pct=True)`,
    ],
  ]),
  [(df) => df.groupby("k", { dropna: true }).col("x").cumsum(), "df.groupby('k').x.cumsum()"],
  [(df) => df.describe().col("x"), "df.describe().x"],
  [(df) => df.melt({ idVars: "k", valueVars: ["x", "n"] }).col("value"), "df.melt('k', ['x', 'n']).value"],
  [(df) => df.pivotTable({ index: "n", columns: "k", values: "x" }).col("b"), "df.pivot_table('x', 'n', 'k').b"],
  [(df) => df.dropna({ subset: ["x", "n", "k"], thresh: 2 }).col("x"), "df.dropna(subset=['x', 'n', 'k'], thresh=2).x"],
  [(df) => df.col("s").str.split().explode(), "s.str.split().explode()"],
];

const isClose = (a, b) =>
  typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= 1e-14 * Math.abs(b) + 1e-9;

test("column functions and windows give pandas' answers", needsPython, async () => {
  const expressions = CASES.map(([, text]) => text);
  const answers = askPython(fileURLToPath(new URL("answers.py", import.meta.url)), {
    columns,
    expressions,
    zone: ZONE,
  });
  const df = dd.fromColumns(columns, { npartitions: 11 });
  const faults = [];
  for (const [at, [make, text]] of CASES.entries()) {
    const series = typeof make === "function" ? make(df) : df.assign({ result: make }).col("result");
    const values = (await series.compute({ scheduler: "sync" }))
      .toList()
      .map((value) => (value instanceof Date ? +value : value));
    const row = answers[at].findIndex(
      (answer, row) => !isClose(values[row], answer) && JSON.stringify(values[row]) !== JSON.stringify(answer),
    );
    if (row >= 0 || values.length !== answers[at].length)
      faults.push(JSON.stringify([text, row, values[row], answers[at][row]]));
  }
  assert.deepEqual(faults, []);
});
