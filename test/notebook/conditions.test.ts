// The tests of truth and identity that cells refuse on lazy values, and the idioms that they leave alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startKernel } from "./kernel-process.ts";

const { run, show, write } = startKernel();

const errorOf = async (code: string) => (await run(code)).error?.message ?? `no error from ${code}`;

test("the truth of a lazy value is refused, with the method to use", async () => {
  await show(`import { col, da, db, dd, delayed } from "dask-ts";
    const df = dd.fromColumns({ x: [1, 2, 3] }, { npartitions: 2 });
    const [a, b] = [col("x").gt(1), col("x").lt(3)];
    const [frame, values] = [await df.compute(), await da.arange(3).compute()];`);
  const logical = [
    "df.filter(a && b)",
    'df.filter(col("x").gt(1) || col("x").lt(0))',
    "df.filter(!a)",
    "df.assign({ y: a ? 1 : 0 })",
    'df.assign({ y: df.col("x") || 0 })',
    'df.assign({ y: col("x").shift(1) || 0 })',
    "[a, b].reduce((all, each) => all && each)",
    "let any = a; any ||= b",
    "let all = a; all = all && b",
    "if (df.len().gt(5)) {}",
    "if (true && df.len()) {}",
    "Boolean(df.len())",
    "const count = df.len(); if (count) console.log(count)",
    'const big = col("x").gt(1); df.filter(big && big.and(b))',
    "while (da.ones([2]).sum()) {}",
    "do {} while (da.ones([2]).get(0))",
    "for (; da.ones([2]).gt(0); ) {}",
    "df.gt(1) && df.lt(3)",
    'frame.col("x").gt(1) && frame.col("x").lt(3)',
    "values.gt(0) && values.lt(2)",
    "await df.mapPartitions((part) => part.filter(a && b)).compute()",
    "await da.ones([2]).mapBlocks((block) => block.gt(0) && block.lt(1)).compute()",
  ];
  for (const code of logical) assert.match(await errorOf(code), /a\.and\(b\), a\.or\(b\), a\.not\(\).* when\(/, code);
  for (const code of ['col("x") === 1', 'df.col("x") !== df.col("x")', "const n = df.len(); if (0 === n) {}"])
    assert.match(await errorOf(code), /a\.eq\(b\)/, code);
  for (const code of ["if (delayed(() => false)()) {}", "db.range(3).count() ? 1 : 0"])
    assert.match(await errorOf(code), /compute\(\)/, code);
});

test("a local module is checked too, and the error has its line", async () => {
  write("both.ts", "\nexport const both = (p: object, q: object) => p && q;");
  const { error } = await run('import { both } from "./both.ts"; both(a, b)');
  assert.match(error.message, /a\.and\(b\)/);
  assert.match(error.stack, /both\.ts:2/);
});

test("asking whether there is a value keeps working", async () => {
  const idioms = [
    "(undefined ?? df) === df && (df || null) === df && !!df && !!db.range(1) && !!values && !!da.ones([2])",
    "(true && a) === a && (null || a) === a && a !== b && a != null && a !== false",
    "let all; for (const each of [a, b]) all = all ? all.and(each) : each; await df.filter(all).len().compute() === 1",
    "let first; for (const each of [a, b]) if (!first) first = each; first === a",
    "const keep = (mask) => { if (!mask) return df; return df.filter(mask); }; keep(a) !== df",
    "const by = ({ where }) => (where && df.filter(where)) ?? df; by({ where: a }) !== df",
    "const options = { where: a }; let kept = df; if (options?.where) kept = df.filter(options.where); kept !== df",
    'const made = new Map([["k", a]]); (made.get("k") || b) === a',
    "const queue = [delayed(1)]; let next; while ((next = queue.pop())) await next.compute(); true",
    'const pick = (where) => (where === "all" ? df : df.filter(where)); pick(a) !== df',
    "[a, false].filter(Boolean).length === 1",
  ];
  for (const code of idioms) assert.equal(await show(code), "true", code);
});

test("guarded code means what it meant, here, on a worker and apart from dask-ts", async () => {
  await show(`function classify(n, text) {
    let seen = 0
    const next = () => ++seen
    n && next()
    seen ||= 10
    seen &&= seen + 1
    if (!(n ? text : next()) || text.length === 3) seen += 100
    return [seen, text || "none", n ?? 5, n === -1].join()
  }`);
  const expected = "'102,none,-1,true'";
  assert.equal(await show('classify(-1, "")'), expected);
  assert.equal(await show('await delayed(classify)(-1, "").compute()'), expected);
  assert.equal(await show('(await import("node:vm")).runInNewContext(`(${classify})(-1, "")`)'), expected);
});
