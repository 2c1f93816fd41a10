// Every operation of frames, series and bags, for `sweep.ts`. `sweep-frames.py` makes the table and describes it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Bag, col, compute, DataFrame, db, dd, Frame, Series, when } from "dask-ts";
import type { OpenSuite, Suite } from "../harness/sweep.ts";

type Operations = Suite["operations"];

/** Calls methods that have the same name in Dask, in snake case. A method's arguments follow its name. */
function methods(prefix: string, target: () => object, calls: (string | [string, ...unknown[]])[]): Operations {
  const entries = calls.map((call) => {
    const [name, ...args] = [call].flat() as [string, ...unknown[]];
    return [`${prefix}.${name}`, () => (target() as Record<string, (...args: unknown[]) => unknown>)[name](...args)];
  });
  return Object.fromEntries(entries) as Operations;
}

/** Above some size, only a sample of the operations runs. */
const SIZES = JSON.parse(readFileSync(join(import.meta.dirname, "sweep-frames.json"), "utf8")) as {
  mostRowsForAll: number;
  sample: string[];
};

const MIXED = ["id", "key", "x", "y", "city", "code"];
const MOMENTS = ["sum", "mean", "min", "max", "count", "std", "var"];
const RUNNING = ["shift", "diff", "cumsum", "cumprod", "cummax", "cummin", "ffill", "bfill"];
const ORDERED = ["min", "max", "count", "nunique", "unique", "valueCounts", "dropDuplicates", "isna", "dropna"];
const CASES = ["len", "lower", "upper", "capitalize", "title", "strip", "lstrip", "rstrip"];
const FIELDS = ["year", "quarter", "month", "week", "day", "dayOfWeek", "dayOfYear", "daysInMonth", "hour", "minute"];

function numberOperations(df: DataFrame): Operations {
  const [x, y, n, flag, price] = ["x", "y", "n", "flag", "price"].map((name) => df.col(name));
  const both = df.select(["x", "y"]);
  const binary = ["add", "sub", "mul", "div", "floordiv", "mod", "pow", "eq", "lt"];
  return {
    ...methods("x", () => x, [...MOMENTS, ...RUNNING, ...ORDERED, "prod", "median", "describe", "abs", "neg"]),
    ...methods("x", () => x, [
      ["quantile", 0.9],
      ["round", 2],
      ["clip", -1, 1],
      ["between", 0, 1],
      ["fillna", 0],
    ]),
    ...methods(
      "x",
      () => x,
      [...binary, "corr", "cov"].map((name) => [name, y]),
    ),
    ...methods("x", () => x, ["nlargest", "nsmallest"]),
    ...methods("n", () => n, [...MOMENTS, ...ORDERED, "median", "cumsum", "cummax", "shift", "diff"]),
    ...methods(
      "n",
      () => n,
      binary.map((name) => [name, 3]),
    ),
    ...methods("flag", () => flag, ["sum", "any", "all", "not", "valueCounts"]),
    ...methods("price", () => price, ["sum", "mean", "max", ["add", price], ["mul", 3], ["gt", 50]]),
    ...methods("frame", () => both, [...MOMENTS, ...RUNNING, "describe", "isna", "dropna", "abs", "memoryUsage"]),
    ...methods("frame", () => both, [["add", both], ["mul", 2], ["fillna", 0], ["round", 1], ["clip", 0, 1], "melt"]),
    ...methods("rolling 20", () => x.rolling(20, { minPeriods: 5 }), [...MOMENTS, "median", ["quantile", 0.9]]),
    ...methods("rolling 200", () => y.rolling(200), ["mean", "max", "median"]),
    "n.isin": () => n.isin(Array.from({ length: 500 }, (_, at) => 7 * at)),
    "x to float32": () => x.astype("float32"),
    "x to string": () => x.astype("string"),
    "n to float64": () => n.astype("float64"),
    "n to string": () => n.astype("string"),
    "price to float64": () => price.astype("float64"),
    "price to string": () => price.astype("string"),
    standardize: () => x.sub(x.mean()).div(x.std()),
    when: () => df.assign({ z: when(col("y").gt(0.5), col("x")).otherwise(col("y")) }).col("z"),
  };
}

function textOperations(df: DataFrame, name: string): Operations {
  const text = df.col(name);
  const { str } = text;
  return {
    ...methods(name, () => text, [...ORDERED, "shift", "ffill", ["fillna", "?"], ["eq", "Oslo"], ["lt", "m"]]),
    ...methods(name, () => text, [
      ["add", text],
      ["isin", ["Oslo", "東京", "a"]],
      ["astype", "category"],
    ]),
    ...methods(name, () => str, [...CASES, ["startswith", "S"], ["endswith", "o"], ["contains", "ar"]]),
    ...methods(name, () => str, [
      ["replace", "a", "ä"],
      ["slice", 2, 9],
      ["split", " "],
      ["pad", 30],
      ["zfill", 30],
    ]),
    [`${name}.count text`]: () => str.count("a"),
    [`${name}.contains pattern`]: () => str.contains(/[ou]l[a-z]/),
    [`${name}.replace pattern`]: () => str.replace(/[aeiou]+/, "_"),
    [`${name}.extract`]: () => str.extract(/([a-z]+) /),
    [`${name}.split at space`]: () => str.split(),
    [`${name}.map`]: () => text.map((value: string | null) => value && value.slice(1)),
  };
}

function timeOperations(df: DataFrame, name: string): Operations {
  return {
    ...methods(name, () => df.col(name).dt, [...FIELDS, "second", "microsecond", "date", ["floor", "1D"]]),
    ...methods(name, () => df.col(name).dt, [
      ["ceil", "1D"],
      ["round", "1D"],
      ["strftime", "%d %b %Y %H:%M"],
    ]),
    ...methods(name, () => df.col(name), ["min", "nunique", "diff", "cummax", ["astype", "string"]]),
  };
}

function otherColumnOperations(df: DataFrame): Operations {
  const [time, zoned, span] = ["time", "zoned", "span"].map((name) => df.col(name));
  return {
    "digits to float64": () => df.col("digits").astype("float64"),
    "list.len": () => df.col("list").list.len(),
    "list.get": () => df.col("list").list.get(0),
    "list.contains": () => df.col("list").list.contains(3),
    "list.explode": () => df.select(["y", "list"]).explode("list"),
    "struct.field": () => df.col("struct").struct.field("a"),
    "struct.unnest": () => df.select("struct").unnest("struct"),
    ...methods("span", () => span.dt, ["days", "seconds", "totalSeconds"]),
    ...methods("span", () => span, ["sum", "mean", ["gt", "30min"]]),
    "time.tzLocalize": () => time.dt.tzLocalize("Asia/Kolkata"),
    "zoned.tzLocalize": () => zoned.dt.tzLocalize(null),
    "zoned.tzConvert": () => zoned.dt.tzConvert("Asia/Tokyo"),
    "time.add": () => time.add(span),
    "time.gt": () => time.gt("2015-06-01"),
    "toDatetime ISO": () => dd.toDatetime(df.col("iso")),
    "toDatetime format": () => dd.toDatetime(df.col("written"), { format: "%d/%m/%Y %H:%M" }),
    "toDatetime unit": () => dd.toDatetime(df.col("n"), { unit: "s" }),
  };
}

async function rowOperations(table: DataFrame, size: number): Promise<Operations> {
  const df = table.select(MIXED);
  const indexed = await df.setIndex("id", { sorted: true }).persist();
  const timed = await table.select(["tick", "x", "y"]).setIndex("tick", { sorted: true }).persist();
  const other: DataFrame = await indexed.select("y").rename({ y: "z" }).repartition({ npartitions: 3 }).persist();
  const numbers = df.select(["x", "y"]);
  const array = await (await numbers.toDaskArray({ lengths: true })).persist();
  const ofGroups = (key: string): [string, () => unknown][] =>
    Object.entries({
      ...methods(`by ${key}`, () => df.groupby(key).col("x"), [...MOMENTS, "first", "last", "median", "nunique"]),
      ...methods(`by ${key}`, () => df.groupby(key).col("x"), ["shift", "cumsum", "cumcount", "ffill", "rank"]),
      [`by ${key}.rolling`]: () => df.groupby(key).col("y").rolling(5).mean(),
      [`by ${key}.transform`]: () => df.groupby(key).col("x").transform("mean"),
      [`by ${key}.apply`]: () =>
        df
          .groupby(key)
          .col("y")
          .apply((values) => values.max() - values.min()),
    });
  return {
    ...Object.fromEntries(["city", "key"].flatMap(ofGroups)),
    ...methods("rows", () => df, ["len", "head", "tail", "dropna", "dropDuplicates", ["nlargest", 10, "y"]]),
    ...methods("rows", () => df, [
      ["sortValues", "x"],
      ["setIndex", "y"],
      ["shuffle", "key"],
      ["drop", "y"],
    ]),
    ...methods("resample", () => timed.resample("1h"), ["mean", "max", "count"]),
    filter: () => df.filter(col("y").gt(0.3)),
    "filter few": () => df.filter(col("y").lt(0.01)),
    "filter by function": () => df.filter((row) => row.y > 0.3),
    assign: () => df.assign({ z: col("y").mul(2).add(col("key")) }),
    "assign by function": () => df.assign({ z: (row) => row.y * 2 + (row.key as number) }),
    "y.map": () => df.col("y").map((value: number) => value * 2),
    mapPartitions: () => df.mapPartitions((part) => part.assign({ z: col("y").mul(2) })),
    sample: () => df.sample({ frac: 0.2, seed: 1 }),
    "sort by text": () => df.dropna({ subset: "code" }).sortValues("code"),
    "setIndex sorted": () => df.setIndex("id", { sorted: true }),
    resetIndex: () => indexed.resetIndex(),
    "loc range": () => indexed.loc({ from: Math.floor(size / 5), to: size }),
    "loc list": () => indexed.loc(Array.from({ length: 100 }, (_, at) => 2 * Math.floor((at * size) / 100))),
    "repartition fewer": () => df.repartition({ npartitions: 1 }),
    "repartition more": () => df.repartition({ npartitions: 20 }),
    "repartition divisions": () => indexed.repartition({ divisions: [0, Math.floor(size / 3), 2 * size - 2] }),
    "aligned add": () => indexed.col("x").add(other.col("z")),
    "join on index": () => indexed.join(other),
    mergeAsof: () => df.mergeAsof(other.resetIndex(), { on: "id" }),
    "concat rows": () => dd.concat([df, df]),
    "concat columns": () => dd.concat([indexed, other], { axis: 1 }),
    melt: () => df.melt({ idVars: ["key", "city"], valueVars: ["x", "y"] }),
    pivotTable: () => df.pivotTable({ index: "key", columns: "city", values: "y" }),
    compute: () => df.compute(),
    toDaskArray: () => numbers.toDaskArray(),
    fromArray: () => dd.fromArray(array),
    toBag: () => df.toBag(),
    fromDelayed: () => dd.fromDelayed(df.toDelayed()),
    timeseries: () => dd.demo.timeseries({ end: new Date(Date.UTC(2000, 0, 1) + 86.4e6 * Math.ceil(size / 86400)) }),
  };
}

/** These come last, since the objects that they keep would slow every later garbage collection. */
function objectOperations(computed: Frame): Operations {
  const arrow = computed.toArrow();
  let records: ReturnType<Frame["toRecords"]> | undefined;
  let columns: ReturnType<Frame["toColumns"]> | undefined;
  return {
    toRecords: () => computed.toRecords(),
    toColumns: () => computed.toColumns(),
    toArrow: () => computed.toArrow(),
    fromRecords: () => dd.fromRecords((records ??= computed.toRecords()), { npartitions: 4 }),
    fromColumns: () => dd.fromColumns((columns ??= computed.toColumns()), { npartitions: 4 }),
    fromArrow: () => dd.fromArrow(arrow, { npartitions: 4 }),
  };
}

async function bagOperations(size: number): Promise<Operations> {
  const list = Array.from({ length: size }, (_, at) => (at * 7919) % 10007);
  const numbers = await db.fromSequence(list, { npartitions: 4 }).persist();
  const words = await numbers.map((n) => `wörd ${n}`).persist();
  const records = await numbers.map((n) => ({ n, name: `name ${n % 100}` })).persist();
  const lists = await numbers.map((n) => [n, 1]).persist();
  const add = (a: number, b: number): number => a + b;
  return {
    ...methods("bag", () => numbers, ["count", "sum", "mean", "min", "max", "distinct", "frequencies", ["topk", 10]]),
    ...methods("bag", () => numbers, [["take", 10], ["fold", add], "compute"]),
    ...methods("words", () => words, ["count", "max", "distinct", "frequencies", "compute"]),
    ...methods("records", () => records, ["count", ["pluck", "n"], ["topk", 10, "n"], "toDataFrame", "compute"]),
    "bag.range": () => db.range(size, { npartitions: 4 }),
    "bag.fromSequence": () => db.fromSequence(list, { npartitions: 4 }),
    "bag.map": () => numbers.map((n) => n * 2),
    "bag.filter": () => numbers.filter((n) => n % 3 === 0),
    "bag.flatMap": () => numbers.flatMap((n) => [n, n]),
    "bag.mapPartitions": () => numbers.mapPartitions((items) => items.slice(1)),
    "bag.groupby": () => numbers.groupby((n) => n % 100),
    "bag.foldby": () => numbers.foldby((n) => n % 100, add, { combine: add }),
    "bag.join": () => numbers.join([1, 2, 3], (n: number) => n % 10),
    "bag.concat": () => db.concat([numbers, numbers]),
    "lists.flatten": () => lists.flatten(),
    "words.map": () => words.map((word) => word.toUpperCase()),
    "records.map": () => records.map(({ n, name }) => ({ name, twice: 2 * n })),
    "records.filter": () => records.filter(({ n }) => n % 3 === 0),
    "records.groupby": () => records.groupby("name"),
  };
}

/** The number of rows, and the total of the columns: of numbers, of lengths, or else of the values present. */
async function digest(result: unknown): Promise<number[]> {
  if (typeof result === "number" || typeof result === "boolean") return [Number(result)];
  if (result instanceof Bag) return [await result.count().compute()];
  const frame = result instanceof Series ? result.toFrame() : result instanceof Frame ? dd.concat([result]) : result;
  if (!(frame instanceof DataFrame)) {
    const value: unknown = await (result as { compute?(): Promise<unknown> }).compute?.();
    return typeof value === "number" ? [value] : [];
  }
  const totals = Object.entries(frame.dtypes).map(([name, type]) => {
    const values = frame.col(name);
    if (/^(u?int|float|bool)/.test(type)) return values.astype("float64").sum();
    return type === "string" ? values.str.len().sum() : values.count();
  });
  const [rows, ...sums] = (await compute([frame.len(), ...totals])) as number[];
  return [rows, sums.reduce((a, b) => a + b, 0)];
}

export const open: OpenSuite = async (size, folder) => {
  const df = await (await dd.readParquet(join(folder, "table.parquet"))).persist();
  const common: Operations = {
    ...numberOperations(df),
    ...textOperations(df, "city"),
    ...textOperations(df, "code"),
    ...timeOperations(df, "time"),
    ...(await rowOperations(df, size)),
  };
  if (size > SIZES.mostRowsForAll) {
    return { operations: Object.fromEntries(SIZES.sample.map((name) => [name, common[name]])), digest };
  }
  const operations = {
    ...common,
    ...textOperations(df, "note"),
    ...timeOperations(df, "zoned"),
    ...otherColumnOperations(df),
    ...(await bagOperations(size)),
    ...objectOperations(await df.select(MIXED).compute()),
  };
  return { operations, digest };
};
