// How long a user waits: for the CLI as a whole process, and for a kernel's answer on the editor's pipe.
import { execFileSync } from "node:child_process";
import { linkSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { SummaryView } from "../../kernel/base/views.ts";
import { type DrivenKernel, driveKernel } from "../../test/notebook/drive-kernel.ts";
import { CACHE } from "../harness/python.ts";
import { report, REPORT_HEAD, time } from "../harness/stopwatch.ts";

const DIST = join(import.meta.dirname, "..", "..", "dist");
const DATASET_BYTES = 10e9;
const SUM = 'import { da } from "dask-ts"; await da.arange(100).sum().compute();';

async function timeStop(kernel: DrivenKernel, code: string): Promise<number> {
  const running = kernel.run(code);
  await setTimeout(300);
  kernel.send({ type: "stop" });
  return time(() => running);
}

/** Links the table into the folder until the copies make a large dataset, and gives their pattern. */
function multiply(table: string, folder: string): string {
  const copies = Math.ceil(DATASET_BYTES / statSync(table).size);
  for (let copy = 0; copy < copies; copy++) linkSync(table, join(folder, `${copy}${extname(table)}`));
  return join(folder, `*${extname(table)}`);
}

async function measureKernel(kernel: DrivenKernel, readers: Record<string, string>): Promise<void> {
  const describe = (expression: string): Promise<SummaryView> =>
    kernel.query("describe", { expression }) as Promise<SummaryView>;
  await kernel.show('import { da, dd, delayed } from "dask-ts";');
  await report("a trivial cell", () => time(() => kernel.show("1 + 1")));
  for (const [reader, pattern] of Object.entries(readers)) {
    await kernel.show(`const df = await dd.${reader}(${JSON.stringify(pattern)});`);
    await report(`${reader}, 10 GB: hover`, () => time(() => describe("df")));
    await report(`${reader}, 10 GB: head()`, () => time(() => kernel.show("await df.head()")));
    const { handle } = await describe("df");
    await report(`${reader}, 10 GB: preview`, (at) => time(() => kernel.query("preview", { handle, block: 7 + at })));
  }
  await kernel.show("const x = da.ones([1e4, 1e4], { chunks: 10 }).sum();");
  await report("a million array tasks: hover", () => time(() => describe("x")));
  await report("a million array tasks: graph", () => time(() => kernel.show("await x.visualize()")));
  await report("Stop: a loop in the cell", () => timeStop(kernel, "for (;;);"));
  await report("Stop: a loop in a task", () => timeStop(kernel, "await delayed(() => { for (;;); })().compute()"));
  await report("Stop: built-in work", () =>
    timeStop(kernel, "await da.random.uniform({ size: 1e11 }).max().compute()"),
  );
}

export async function measureWaits(csv: string, parquet: string): Promise<void> {
  const folder = mkdtempSync(join(CACHE, "waits-"));
  const script = join(folder, "sum.dask.ts");
  writeFileSync(script, SUM);
  console.log(`\n${REPORT_HEAD}`);
  await report("dask-ts run, a one-line sum", () =>
    time(() => execFileSync(process.execPath, [join(DIST, "cli.js"), "run", script])),
  );
  await report("a new kernel's first sum", async () => {
    const fresh = driveKernel(script);
    return time(() => fresh.show(SUM)).finally(() => fresh.end());
  });
  const kernel = driveKernel(script);
  try {
    await measureKernel(kernel, { readCsv: multiply(csv, folder), readParquet: multiply(parquet, folder) });
  } finally {
    await kernel.end();
    rmSync(folder, { recursive: true });
  }
}
