// What a real kernel answers when the editor asks about its values.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { until } from "../editor/until.ts";
import { startKernel } from "../notebook/kernel-process.ts";

const kernel = startKernel();
const ask = kernel.query;
const viewOf = async (code: string) => (await kernel.run(code)).view;

before(() =>
  kernel.show(`import { compute, da, db, dd, delayed, NDArray } from "dask-ts";
    const df = dd.fromColumns({ a: Array.from({ length: 3000 }, (_, i) => (i * 7) % 3000) }, { npartitions: 300 });`),
);

test("an array is described with its grid, tasks and advice", async () => {
  await kernel.show("const [tiny, huge] = [1e3, 1e9].map((chunks) => da.ones([1e9], { chunks }).add(1))");
  const { facts, grid, advice } = await ask("describe", { expression: "tiny" });
  assert.deepEqual([facts.at(-1), grid[0].count, grid[0].chunks.length], [["Tasks", "2,000,000"], 1e6, 24]);
  assert.match(advice, /far too small/);
  assert.match((await ask("describe", { expression: "huge" })).advice, /far too large/);
  assert.equal(await ask("describe", { expression: "1" }), null);
});

test("a frame is described with its columns and divisions", async () => {
  const facts = new Map((await ask("describe", { expression: "df" })).facts);
  assert.deepEqual([facts.get("Partitions"), facts.get("Divisions")], ["300", "0, 10, 20, …, 2999"]);
  assert.deepEqual(
    (await ask("columns", { expression: "df" })).map(({ name }) => name),
    ["a"],
  );
});

test("a preview reads only its own partition", async () => {
  const { handle } = await viewOf('df.filter((row) => { if (row.a === 0) throw new Error("read"); return true; })');
  const { title, rows } = await ask("preview", { handle, block: 2 });
  assert.deepEqual([title, rows.length, rows[0]], ["Partition 2", 10, ["20", "140"]]);
  await assert.rejects(ask("preview", { handle, block: 0 }), /read/);
  await assert.rejects(ask("preview", { handle, block: 300 }), /from 0 to 299/);
  await assert.rejects(ask("preview", { handle: "stale", block: 0 }), /no longer has this value/);
});

test("a bag's preview has its items as text", async () => {
  const { handle } = await viewOf("db.fromSequence([1, 2, { a: [3] }, 'b'], { npartitions: 2 })");
  assert.deepEqual((await ask("preview", { handle, block: 1 })).rows, [
    ["0", "{ a: [ 3 ] }"],
    ["1", "'b'"],
  ]);
});

test("a block's preview is labelled by its place in the array", async () => {
  const { handle } = await viewOf(
    "da.fromArray(new NDArray(Int32Array.from(Array(60).keys()), [3, 4, 5]), { chunks: [2, 2, 3] })",
  );
  const { title, columns, rows } = await ask("preview", { handle, block: 7 });
  assert.equal(title, "Block [1, 1, 1] of shape [1, 2, 2], at [2, :, :]");
  assert.deepEqual(
    [columns.map(({ name }) => name), rows],
    [
      ["", "3", "4"],
      [
        ["2", "53", "54"],
        ["3", "58", "59"],
      ],
    ],
  );
});

test("the rows that a table's view leaves out are paged, sorted and filtered", async () => {
  const { handle, rows } = await viewOf("await df.compute()");
  assert.equal(rows.length, 1000);
  const page = (choice) => ask("rows", { handle, filter: "", start: 0, count: 2, ...choice });
  assert.deepEqual(await page({ start: 2999 }), { rows: [["2999", "2993"]], matching: 3000 });
  assert.deepEqual(
    (await page({ sort: { column: 1, isDescending: true } })).rows.map((row) => row[1]),
    ["2999", "2998"],
  );
  assert.equal((await page({ filter: "2993" })).matching, 2);
});

test("freeing a persisted variable lets go of it, though a view has shown it", async () => {
  const { handle } = await viewOf("const kept = await da.ones([1024], { chunks: 256 }).persist(); kept");
  const variable = async () => (await ask("variables")).find(({ name }) => name === "kept");
  assert.match((await variable()).description, /8 KiB persisted/);
  await ask("free", { name: "kept" });
  assert.equal(await variable(), undefined);
  await assert.rejects(ask("view", { handle }), /no longer has/);
});

test("every cell's tasks are recorded, with the resources that they used", async () => {
  const { number, messages } = await kernel.run("await compute([1, 2, 3].map((n) => delayed(Math.sqrt)(n)))");
  const cellId = `id${number}`;
  assert.deepEqual(messages.find(({ type }) => type === "notice").notice, { cellId, taskCount: 3 });
  const { operations, gauges } = await ask("timeline", { cellId });
  assert.deepEqual([operations[0].name, operations[0].count], ["sqrt", 3]);
  assert.deepEqual(
    gauges.map(({ name }) => name),
    ["CPU", "Memory", "Spilled"],
  );
});

test("the dashboard sees tasks wait, run, finish and fail", async () => {
  const cell = kernel.run(`import { existsSync } from "node:fs";
    const first = () => 1;
    async function second(_) {
      while (!existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 10));
      throw new Error("no");
    }
    const third = (_) => 3;
    await delayed(third)(delayed(second)(delayed(first)())).compute()`);
  const states = async () => {
    const { graph, nodes } = await ask("activity");
    return graph?.nodes.map(({ name }, at) => `${name} ${nodes[at][0]}`).join();
  };
  await until(async () => /third (waiting|running),second running,first done/.test(await states()));
  kernel.write("go", "");
  await cell;
  assert.equal(await states(), "third waiting,second failed,first done");
});

test("a profile gives time by function, with each one's place", async () => {
  await ask("startProfile");
  const { number } = await kernel.run(`const pause = 300;
    function slow() { let n = 0; for (const end = Date.now() + pause; Date.now() < end; ) n += Math.sqrt(n); return n; }
    await delayed(slow)().compute()`);
  const { rows } = await ask("endProfile");
  assert.equal(rows.find(([name]) => name === "slow")[1], `cell ${number}, line 2`);
  assert.equal(await kernel.show('(await import("dask-ts")).config.get("scheduler")'), "'threads'");
});
