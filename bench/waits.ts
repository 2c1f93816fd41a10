// How long a user waits: for the CLI as a whole process, and for a kernel's answer on the editor's pipe.
import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { linkSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { KernelProcess } from "../extension/kernel-process.ts";
import type { SummaryView } from "../kernel/base/views.ts";
import { CACHE } from "./python.ts";

const DIST = join(import.meta.dirname, "..", "dist");
const DATASET_BYTES = 10e9;
const REPEATS = 5;
const SUM = 'import { da } from "dask-ts"; await da.arange(100).sum().compute();';

async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Prints the first try, which may load code, and the median of all. */
async function report(label: string, measure: (repeat: number) => Promise<number>): Promise<void> {
  const times: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) times.push(await measure(repeat));
  const median = times.toSorted((a, b) => a - b)[Math.floor(REPEATS / 2)];
  console.log(label.padEnd(44) + [times[0], median].map((ms) => ms.toFixed(0).padStart(8)).join(""));
}

class Notebook {
  readonly kernel: KernelProcess;
  readonly #events = new EventEmitter();

  constructor(notebookPath: string) {
    this.kernel = new KernelProcess(
      { node: process.execPath, program: join(DIST, "kernel.js"), notebookPath, settings: {} },
      {
        onMessage: (message) => this.#events.emit(message.type, message),
        onDeath: (cause) => this.#events.emit("error", new Error(`The kernel died: ${cause}.`)),
      },
    );
  }

  async run(code: string): Promise<void> {
    this.kernel.send({ type: "execute", cell: { id: "cell", number: 1, code } });
    await once(this.#events, "done");
  }

  describe(expression: string): Promise<SummaryView> {
    return this.kernel.query("describe", { expression }) as Promise<SummaryView>;
  }

  async timeStop(code: string): Promise<number> {
    const running = this.run(code);
    await setTimeout(300);
    this.kernel.send({ type: "stop" });
    return time(() => running);
  }
}

/** Links the table into the folder until the copies make a large dataset, and gives their pattern. */
function multiply(table: string, folder: string): string {
  const copies = Math.ceil(DATASET_BYTES / statSync(table).size);
  for (let copy = 0; copy < copies; copy++) linkSync(table, join(folder, `${copy}${extname(table)}`));
  return join(folder, `*${extname(table)}`);
}

async function measureKernel(notebook: Notebook, readers: Record<string, string>): Promise<void> {
  const { kernel } = notebook;
  await notebook.run('import { da, dd, delayed } from "dask-ts";');
  await report("a trivial cell", () => time(() => notebook.run("1 + 1")));
  for (const [reader, pattern] of Object.entries(readers)) {
    await notebook.run(`const df = await dd.${reader}(${JSON.stringify(pattern)});`);
    await report(`${reader}, 10 GB: hover`, () => time(() => notebook.describe("df")));
    await report(`${reader}, 10 GB: head()`, () => time(() => notebook.run("await df.head()")));
    const { handle } = await notebook.describe("df");
    await report(`${reader}, 10 GB: preview`, (at) => time(() => kernel.query("preview", { handle, block: 7 + at })));
  }
  await notebook.run("const x = da.ones([1e4, 1e4], { chunks: 10 }).sum();");
  await report("a million array tasks: hover", () => time(() => notebook.describe("x")));
  await report("a million array tasks: graph", () => time(() => notebook.run("await x.visualize()")));
  await report("Stop: a loop in the cell", () => notebook.timeStop("for (;;);"));
  await report("Stop: a loop in a task", () => notebook.timeStop("await delayed(() => { for (;;); })().compute()"));
  await report("Stop: built-in work", () =>
    notebook.timeStop("await da.random.uniform({ size: 1e11 }).max().compute()"),
  );
}

export async function measureWaits(csv: string, parquet: string): Promise<void> {
  const folder = mkdtempSync(join(CACHE, "waits-"));
  const script = join(folder, "sum.dask.ts");
  writeFileSync(script, SUM);
  console.log(`\n${"waits (ms)".padEnd(44)}   first  median`);
  await report("dask-ts run, a one-line sum", () =>
    time(() => execFileSync(process.execPath, [join(DIST, "cli.js"), "run", script])),
  );
  await report("a new kernel's first sum", async () => {
    const fresh = new Notebook(script);
    return time(() => fresh.run(SUM)).finally(() => fresh.kernel.end());
  });
  const notebook = new Notebook(script);
  try {
    await measureKernel(notebook, { readCsv: multiply(csv, folder), readParquet: multiply(parquet, folder) });
  } finally {
    await notebook.kernel.end();
    rmSync(folder, { recursive: true });
  }
}
