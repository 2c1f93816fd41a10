// Random pipelines, each written twice: as a function of a lazy frame, and as pandas code.
import fc from "fast-check";
import { col, dd, when } from "dask-ts";

const orMissing = (values) => fc.option(values, { freq: 5, nil: null });
const HOUR = 3_600_000;

const row = fc.record({
  k: orMissing(fc.constantFrom("a", "b", "c", "é", "😀", "")),
  g: orMissing(fc.integer({ min: -2, max: 3 })),
  n: fc.integer({ min: -9, max: 9 }),
  x: orMissing(fc.integer({ min: -40, max: 40 }).map((n) => n / 4 + 1 / 8)),
  b: fc.boolean(),
  t: orMissing(fc.integer({ min: 0, max: 200 }).map((hours) => hours * HOUR)),
});

/** Gives every column its type, whatever the other rows are. */
const FIRST = { k: "a", g: 1, n: 1, x: 0.5, b: true, t: 0 };

const lookup = (parts) => dd.fromColumns({ k: ["a", "b", "b", "z"], w: [1, 2, 3, 4] }, { npartitions: parts });
const step = (run, pandas) => ({ run, pandas });
const small = fc.integer({ min: -2, max: 3 });
const count = fc.integer({ min: 1, max: 12 });
const number = fc.constantFrom("g", "n", "x");
const sortable = fc.constantFrom("k", "g", "n", "x", "t", "b");
const python = (value) => JSON.stringify(value).replaceAll("true", "True").replaceAll("false", "False");

/** A kind of step: the arbitraries of its arguments, and a function from those to the step. */
const kind = (...parts) => fc.tuple(...parts.slice(0, -1)).map((args) => parts.at(-1)(...args));

/** Each leaves the columns as they were, so that any may follow. */
const STEPS = [
  kind(number, fc.constantFrom("gt", "le", "ne", "eq"), small, (c, op, v) =>
    step((df) => df.filter(col(c)[op](v)), `df[df.${c}.${op}(${v})]`),
  ),
  kind(small, (v) =>
    step(
      (df) =>
        df.filter(
          col("n")
            .ge(v)
            .and(col("k").isin(["a", "b", ""])),
        ),
      `df[(df.n >= ${v}) & df.k.isin(["a", "b", ""])]`,
    ),
  ),
  kind(() => step((df) => df.filter(df.col("b").or(df.col("x").isna())), "df[df.b | df.x.isna()]")),
  kind(() => step((df) => df.filter(col("t").lt("1970-01-06")), 'df[df.t < "1970-01-06"]')),
  kind(number, (c) => step((df) => df.filter(col(c).lt(df.col(c).max())), `df[df.${c} < df.${c}.max()]`)),
  kind(small, (v) => step((df) => df.filter(({ n }) => n !== v), `df[df.n != ${v}]`)),
  kind(number, (c) =>
    step((df) => df.assign({ x: col("x").add(col(c)).mul(0.5) }), `df.assign(x=(df.x + df.${c}) * 0.5)`),
  ),
  kind(small, (v) =>
    step(
      (df) => df.assign({ g: col("g").fillna(v), n: col("n").mod(4) }),
      `df.assign(g=df.g.fillna(${v}), n=df.n % 4)`,
    ),
  ),
  kind(() =>
    step((df) => df.assign({ x: when(col("b"), col("x")).otherwise(col("n")) }), "df.assign(x=df.x.where(df.b, df.n))"),
  ),
  kind(() =>
    step((df) => df.assign({ k: col("k").str.upper().str.lower() }), "df.assign(k=df.k.str.upper().str.lower())"),
  ),
  kind(() => step((df) => df.assign({ x: df.col("x").sub(df.col("n").sum()) }), "df.assign(x=df.x - df.n.sum())")),
  kind(small, (v) =>
    step(
      (df) => df.assign({ x: df.col("x").shift(v), n: df.col("n").cumsum() }),
      `df.assign(x=df.x.shift(${v}), n=df.n.cumsum())`,
    ),
  ),
  kind(count, (n) =>
    step(
      (df) => df.assign({ x: col("x").rolling(n, { minPeriods: 1 }).max() }),
      `df.assign(x=df.x.rolling(${n}, min_periods=1).max())`,
    ),
  ),
  kind(() =>
    step(
      (df) => df.assign({ n: df.groupby("k").col("n").cumsum() }),
      'df.assign(n=df.groupby("k", dropna=False).n.cumsum())',
    ),
  ),
  kind(() => step((df) => df.ffill(), "df.ffill()")),
  kind(sortable, (c) => step((df) => df.dropna({ subset: [c] }), `df.dropna(subset=["${c}"])`)),
  kind(sortable, fc.boolean(), (c, ascending) =>
    step(
      (df) => df.sortValues(c, { ascending }),
      `df.sort_values("${c}", ascending=${python(ascending)}, kind="stable")`,
    ),
  ),
  kind(sortable, fc.constantFrom("first", "last"), (c, keep) =>
    step((df) => df.dropDuplicates({ subset: [c, "b"], keep }), `df.drop_duplicates(["${c}", "b"], keep="${keep}")`),
  ),
  kind(count, (n) =>
    step((df) => df.nlargest(n, "n"), `df.sort_values("n", ascending=False, kind="stable").head(${n})`),
  ),
  kind(fc.constantFrom("2:", ":9", "-7:", "1:-1:2", "::3"), (rows) =>
    step((df) => df.iloc({ rows }), `df.iloc[${rows}]`),
  ),
  kind(count, (npartitions) => step((df) => df.repartition({ npartitions }), "df")),
  kind(small, (v) => step((df) => dd.concat([df.filter(col("n").gt(v)), df]), `pd.concat([df[df.n > ${v}], df])`)),
  kind(small, (v) =>
    step(
      (df) =>
        df
          .assign({ i: col("n") })
          .setIndex("i")
          .loc({ from: v })
          .resetIndex({ drop: true }),
      `df[df.n >= ${v}].sort_values("n", kind="stable").reset_index(drop=True)`,
    ),
  ),
  kind(fc.constantFrom("inner", "left"), count, (how, parts) =>
    step(
      (df) =>
        df
          .merge(lookup(parts), { on: "k", how })
          .assign({ g: col("w") })
          .drop("w"),
      `df.merge(lookup, on="k", how="${how}").assign(g=lambda m: m.w).drop(columns="w")`,
    ),
  ),
];

const reduction = fc.constantFrom("sum", "mean", "min", "max", "count", "std", "median", "nunique", "first", "last");

/** `iloc` depends on the order of the rows, and so makes the plan keep pandas'. */
const ENDINGS = [
  kind(() => step((df) => df.iloc({ rows: ":" }), "df")),
  kind(count, (n) => step((df) => df.select(["x", "k"]).iloc({ rows: `:${n}` }), `df[["x", "k"]].head(${n})`)),
  kind(fc.constantFrom(["k"], ["g"], ["t"], ["b", "k"]), reduction, reduction, (keys, n, x) =>
    step((df) => df.groupby(keys).agg({ n, x }), `df.groupby(${python(keys)}, dropna=False).agg(${python({ n, x })})`),
  ),
  kind(() =>
    step(
      (df) =>
        dd.concat([df.filter(col("b")).groupby("n").col("x").sum(), df.filter(col("g").gt(0)).groupby("n").size()], {
          axis: 1,
        }),
      'pd.concat([df[df.b].groupby("n").x.sum(), df[df.g > 0].groupby("n").size().rename("size")], axis=1).sort_index()',
    ),
  ),
  kind(() =>
    step(
      (df) => df.groupby("n").col("x").count().add(df.groupby("n").col("g").max()).toFrame(),
      '(df.groupby("n").x.count() + df.groupby("n").g.max()).rename("x").to_frame()',
    ),
  ),
];

export const pipelines = fc
  .record({
    rows: fc.array(row, { maxLength: 40, size: "max" }),
    npartitions: fc.integer({ min: 1, max: 9 }),
    steps: fc.array(fc.oneof(...STEPS), { minLength: 1, maxLength: 5 }),
    ending: fc.oneof(...ENDINGS),
  })
  .map(({ rows, npartitions, steps, ending }) => {
    const all = [...steps, ending];
    const records = [FIRST, ...rows];
    const source = () =>
      dd.fromRecords(
        records.map((record) => ({ ...record, t: record.t === null ? null : new Date(record.t) })),
        { npartitions },
      );
    return {
      records,
      pandas: all.map(({ pandas }) => pandas),
      text: `${npartitions} partitions: ${all.map(({ pandas }) => pandas).join(" | ")}`,
      build: () => all.reduce((df, { run }) => run(df), source()),
    };
  });

/** A computed frame as JSON, with times in milliseconds and numbers rounded. */
export function plain({ index, columns, data }) {
  const rounded = function (key, value) {
    if (this[key] instanceof Date) return +this[key];
    return typeof value === "number" && !Number.isInteger(value) ? Number(value.toFixed(7)) : value;
  };
  return JSON.parse(JSON.stringify({ index, columns, data }, rounded));
}

export async function resultOf(frame, options) {
  const computed = await frame.compute(options);
  const { index, columns } = computed;
  const lists = computed.toColumns();
  return plain({ index, columns, data: columns.map((name) => lists[name]) });
}
