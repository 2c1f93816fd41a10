import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { assetPath } from "../../kernel/base/assets.ts";
import { until } from "../editor/until.ts";
import { makeFolder } from "../support/folder.ts";
import { browserTest, HOSTILE, savedBy } from "../views/browser.ts";

const { path, write } = makeFolder();

function report(cells: string, name = "out/report.html") {
  write("job.dask.ts", `import { da, dd } from "dask-ts";\n${cells}`);
  const args = [assetPath("cli.js"), "run", "job.dask.ts", "--scheduler", "sync", "--report", name];
  return {
    ...spawnSync(process.execPath, args, { cwd: path, encoding: "utf8", maxBuffer: 1e8 }),
    file: join(path, name),
  };
}

test("a report needs an HTML file's name, and one that can be written", () => {
  assert.equal(report("1", "job.dask.ts").status, 2);
  const { status, stderr } = report("1", "job.dask.ts/report.html");
  assert.deepEqual([status, /Cannot write/.test(stderr)], [1, true]);
});

browserTest("a report holds the cells, their outputs and timelines, even after a failure", async (page, open) => {
  const { status, stdout, file } = report(`console.log(${JSON.stringify(HOSTILE)}); da.ones([6, 6], { chunks: 3 })
// %% [markdown]
// # Sums <b>x</b>
// %%
await da.ones([4], { chunks: 2 }).sum().compute()
// %%
console.log("y".repeat(1e6)); throw new Error("too bad")`);
  assert.deepEqual([status, stdout.length > 1e6], [1, true]);
  await open(file);
  assert.equal(await page.locator("h1").innerText(), "Sums <b>x</b>");
  assert.equal(await page.getByText(HOSTILE, { exact: true }).count(), 1);
  assert.equal(await page.getByRole("img", { name: "A grid of 2 by 2 chunks" }).count(), 1);
  assert.equal(await page.locator(".timeline").count(), 1);
  assert.equal(await page.getByText("The rest of this cell's output is left out.").count(), 1);
  assert.match(await page.locator(".error").innerText(), /too bad/);
});

browserTest("a table pages, sorts, filters and is saved", async (page, open) => {
  await open(
    report(
      `await dd.fromRecords(Array.from({ length: 120 }, (_, n) => ({ third: n / 3, text: n === 5 ? null : "=<b>" + n }))).compute()`,
    ).file,
  );
  const shows = (...cells: string[]) =>
    until(async () => `${await page.locator(".data tbody tr").first().locator("td").allInnerTexts()}` === `${cells}`);
  assert.match(await page.locator(".spread").last().innerText(), /119 distinct\s+1 missing/);
  assert.equal(await page.locator(".missing").count(), 1);
  await page.getByRole("button", { name: "Next page" }).press("Enter");
  await shows("16.6667", "=<b>50");
  await page.getByRole("button", { name: "third" }).press("Enter");
  await shows("0", "=<b>0");
  await page.keyboard.press("Enter");
  await shows("39.6667", "=<b>119");
  await page.getByRole("searchbox").fill("<B>100");
  await shows("33.3333", "=<b>100");
  assert.equal(await savedBy(page, "Save as CSV"), ",third,text\n100,33.333333333333336,'=<b>100\n");
});

browserTest("only the columns in sight are drawn", async (page, open) => {
  const columns = 'Array.from({ length: 1000 }, (_, n) => ["c" + n, Array(60).fill(n)])';
  await open(report(`await dd.fromColumns(Object.fromEntries(${columns})).compute()`).file);
  await page.locator(".scroller").evaluate((scroller) => scroller.scrollTo(1e6, 0));
  await page.getByRole("button", { name: "c999" }).waitFor();
  assert.ok((await page.locator(".data thead th").count()) < 50);
  assert.match(
    await page.locator(".table .status").innerText(),
    /60 rows × 1,000 columns · only the first 50 rows are here/,
  );
});
