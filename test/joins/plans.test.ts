// Random trees of joins, filters and group-bys over Parquet files, against DuckDB and against the plan as it was written.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { col, dd } from "dask-ts";
import { withoutRules } from "../support/rules.ts";
import { makeFolder } from "../support/folder.ts";
import { askPython, needsPackage } from "../support/python.ts";
import { numbers } from "./reference.ts";

const ROWS = [12, 300, 3000, 20_000];
const KEYS = 4000;
const PLANS = Number(process.env.PLANS ?? 120);
const next = numbers(Number(process.env.SEED ?? 16));
const pick = (choices) => choices[next(choices.length)];
const folder = makeFolder("plans-").path;
let lastName = 0;

/** A column's first letter gives its kind: a key, a key spread over 40 bits, text, or a small number. */
async function writeTable(rows, at) {
  const key = () => Math.floor((next(KEYS) * next(KEYS)) / KEYS);
  const values = (draw) => Array.from({ length: rows }, (_, row) => (row > 0 && next(12) === 0 ? null : draw(row)));
  const columns = {
    [`k${at}`]: values(key),
    [`ks${at}`]: values((row) => Math.floor((row * Math.min(KEYS, 3 * rows)) / rows)),
    [`w${at}`]: values(() => key() * 2 ** 28 - 7),
    [`t${at}`]: values(() => `text ${key()}`),
    [`n${at}`]: values(() => next(10)),
  };
  const path = join(folder, `table${at}`);
  const types = Object.fromEntries(Object.keys(columns).map((name) => [name, name[0] === "t" ? "string" : "int64"]));
  await dd
    .fromColumns(columns, { npartitions: at + 1 })
    .astype(types)
    .toParquet(path);
  const frame = await dd.readParquet(path);
  return { path, sql: `table${at}`, names: Object.keys(columns), build: () => frame };
}

const ofKind = ({ names }, kinds) => names.filter((name) => kinds.includes(name[0]));

function condition(plan, depth = 2) {
  if (depth > 0 && next(3) === 0) {
    const [[a, x], [b, y], how] = [condition(plan, depth - 1), condition(plan, depth - 1), pick(["and", "or", "or"])];
    return [a[how](b), `(${x} ${how} ${y})`];
  }
  const name = pick(ofKind(plan, "knt"));
  // A comparison with a missing value is false, as in pandas.
  if (name[0] === "n" && next(5) === 0) return [col(name).lt(5).not(), `NOT coalesce(${name} < 5, false)`];
  if (next(6) === 0)
    return pick([
      [col(name).isna(), `${name} IS NULL`],
      [col(name).notna(), `${name} IS NOT NULL`],
    ]);
  if (name[0] === "t") return [col(name).str.contains("1"), `contains(${name}, '1')`];
  const [method, sign] = pick([
    ["lt", "<"],
    ["ge", ">="],
    ["ne", "IS DISTINCT FROM"],
  ]);
  const bound = next(name[0] === "k" ? KEYS / 2 : 10);
  return [col(name)[method](bound), `${name} ${sign} ${bound}`];
}

function filtered(plan) {
  const [where, sql] = condition(plan);
  return { ...plan, sql: `(FROM ${plan.sql} WHERE ${sql})`, build: () => plan.build().filter(where) };
}

/** The statistics of the file do not show that no row is left. */
function emptied(plan) {
  const name = pick(ofKind(plan, "n"));
  return { ...plan, sql: `(FROM ${plan.sql} WHERE false)`, build: () => plan.build().filter(col(name).abs().lt(0)) };
}

function assigned(plan) {
  const source = pick(ofKind(plan, "kn"));
  const name = `${source[0]}_${++lastName}`;
  const [value, sql] = pick([
    [col(source).add(1), `${source} + 1`],
    [col(source).fillna(3), `coalesce(${source}, 3)`],
  ]);
  const build = () => plan.build().assign({ [name]: value });
  return { names: [...plan.names, name], sql: `(SELECT *, ${sql} AS ${name} FROM ${plan.sql})`, build };
}

function grouped(plan) {
  const keys = [...new Set([pick(ofKind(plan, "k")), pick(plan.names)].slice(0, 1 + next(2)))];
  const dropna = next(2) === 0;
  const outputs = Array.from({ length: 1 + next(2) }, () => {
    const name = pick(ofKind(plan, "n"));
    const [how, sql] = pick([
      ["sum", `coalesce(sum(${name}), 0)`],
      ["count", `count(${name})`],
      ["max", `max(${name})`],
      ["nunique", `count(DISTINCT ${name})`],
    ]);
    return { name: `n_${++lastName}`, value: col(name)[how](), sql };
  });
  const present = dropna ? keys.map((key) => `${key} IS NOT NULL`).join(" AND ") : "true";
  const selected = [...keys, ...outputs.map(({ name, sql }) => `${sql} AS ${name}`)];
  const aggregates = Object.fromEntries(outputs.map(({ name, value }) => [name, value]));
  return {
    names: [...keys, ...outputs.map(({ name }) => name)],
    sql: `(SELECT ${selected} FROM ${plan.sql} WHERE ${present} GROUP BY ${keys})`,
    build: () => plan.build().groupby(keys, { dropna }).agg(aggregates).resetIndex(),
  };
}

function joined(left, right) {
  const how = pick(["inner", "inner", "inner", "inner", "left", "right", "outer", "semi", "anti"]);
  const shared = [..."kkwt"].filter((kind) => ofKind(left, kind)[0] && ofKind(right, kind)[0]);
  const kinds = [pick(shared), ...(next(5) === 0 ? ["n"] : [])];
  const [leftOn, rightOn] = [left, right].map((side) => kinds.map((kind) => pick(ofKind(side, kind))));
  const on = leftOn.map((name, at) => `${name} = ${rightOn[at]}`).join(" AND ");
  return {
    names: how === "semi" || how === "anti" ? left.names : [...left.names, ...right.names],
    sql: `(FROM ${left.sql} ${how === "outer" ? "full" : how} JOIN ${right.sql} ON ${on})`,
    build: () => left.build().merge(right.build(), { leftOn, rightOn, how }),
  };
}

/** Both sides read the same steps. */
function withOwnMaximum(plan) {
  const [key, source, name] = [pick(ofKind(plan, "k")), pick(ofKind(plan, "n")), `n_${++lastName}`];
  const sql = `(SELECT *, max(${source}) OVER (PARTITION BY ${key}) AS ${name} FROM ${plan.sql} WHERE ${key} IS NOT NULL)`;
  const build = () => {
    const frame = plan.build();
    return frame.merge(
      frame
        .groupby(key)
        .agg({ [name]: col(source).max() })
        .resetIndex(),
      { on: key },
    );
  };
  return { names: [...plan.names, name], sql, build };
}

function tree(tables) {
  const cut = 1 + next(tables.length - 1 || 1);
  let plan = tables.length === 1 ? tables[0] : joined(tree(tables.slice(0, cut)), tree(tables.slice(cut)));
  while (next(2) === 0)
    plan = (next(30) === 0 ? emptied : pick([filtered, filtered, filtered, assigned, grouped, withOwnMaximum]))(plan);
  return plan;
}

function linesOf(frame, names) {
  const columns = frame.toColumns();
  return Array.from({ length: frame.numRows }, (_, row) => JSON.stringify(names.map((name) => columns[name][row])));
}

test(
  "a planned tree of joins gives DuckDB's rows, in the order of the plan as written",
  needsPackage("duckdb"),
  async () => {
    const tables = await Promise.all(ROWS.map(writeTable));
    const plans = Array.from({ length: PLANS }, () => {
      const shuffled = tables.map((table) => [next(1000), table]).sort(([a], [b]) => a - b);
      const plan = tree(shuffled.slice(next(3)).map(([, table]) => table));
      // A group-by frees the joins below it from keeping their order.
      return next(3) === 0 ? plan : grouped(plan);
    });
    const expected = askPython(join(import.meta.dirname, "plans.py"), {
      tables: Object.fromEntries(tables.map(({ sql, path }) => [sql, path])),
      queries: plans.map(({ sql, names }) => `SELECT ${names} FROM ${sql}`),
    });
    let filters = 0;
    for (const [at, { sql, names, build }] of plans.entries()) {
      const lines = linesOf(await build().compute({ scheduler: at % 4 === 0 ? "threads" : "sync" }), names);
      const digest = createHash("sha1").update(lines.toSorted().join("\n")).digest("hex");
      assert.deepEqual([lines.length, digest], expected[at], sql);
      if (String(build().explain()).includes("mayMatch")) filters++;
      const head = async () => linesOf(await build().head(5000, { scheduler: "sync" }), names).join();
      const planned = await head();
      using _ = withoutRules();
      assert.ok(planned === (await head()), `The order differs: ${sql}`);
    }
    assert.ok(filters > PLANS / 10, `Only ${filters} plans have a runtime filter.`);
    assert.ok(expected.filter(([rows]) => rows > 0).length > PLANS / 3, "Too many results are empty.");
  },
);
