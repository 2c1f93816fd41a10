// The same few jobs through each interface that users call: the CLI, a program with the installed package, and a notebook.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { driveKernel } from "../../test/notebook/drive-kernel.ts";
import { time } from "../harness/stopwatch.ts";

const ROOT = join(import.meta.dirname, "..", "..");
const IMPORTS = 'import { col, da, db, dd } from "dask-ts";';
const REPEATS = 3;

function jobs(csv: string, parquet: string, rows: number): Record<string, string> {
  const [fromCsv, fromParquet] = [`dd.readCsv(${JSON.stringify(csv)})`, `dd.readParquet(${JSON.stringify(parquet)})`];
  return {
    "CSV: sum by key": `await (await ${fromCsv}).groupby("id4").agg({ v3: "sum" }).compute();`,
    "Parquet: sum by key": `await (await ${fromParquet}).groupby("id4").agg({ v3: "sum" }).compute();`,
    "Parquet: filter, sort": `await (await ${fromParquet}).filter(col("v1").eq(2)).sortValues("v3").persist();`,
    "array: deviation": `await da.random.normal({ size: [${rows}, 10] }).std({ axis: 0 }).compute();`,
    "bag: frequencies": `await db.range(${rows}).map((n) => n % 7).frequencies().compute();`,
  };
}

/** Installs the package as it is built now. */
function install(folder: string): void {
  const npm = (cwd: string, ...args: string[]): string =>
    execFileSync("npm", [...args, "--ignore-scripts", "--silent"], { cwd, encoding: "utf8" }).trim();
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  npm(folder, "install", "--offline", npm(ROOT, "pack", "--pack-destination", folder).split("\n").at(-1) as string);
}

async function timeJob(code: string, folder: string): Promise<number[]> {
  const [script, program] = ["job.dask.ts", "job.js"].map((name) => join(folder, name));
  for (const file of [script, program]) writeFileSync(file, `${IMPORTS}\n${code}\n`);
  const cli = join(folder, "node_modules", "dask-ts", "dist", "cli.js");
  const kernel = driveKernel(script);
  try {
    await kernel.show(IMPORTS);
    return [
      await time(() => execFileSync(process.execPath, [cli, "run", script])),
      await time(() => execFileSync(process.execPath, [program])),
      await time(() => kernel.show(code)),
      await time(() => kernel.show(code)),
    ];
  } finally {
    await kernel.end();
  }
}

export async function measureInterfaces(csv: string, parquet: string, rows: number): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "dask-ts-bench-"));
  const line = (label: string, cells: string[]): void =>
    console.log(label.padEnd(24) + cells.map((cell) => cell.padStart(12)).join(""));
  try {
    install(folder);
    line("\ninterfaces (ms)".padEnd(25), ["CLI", "program", "first cell", "cell again"]);
    for (const [name, code] of Object.entries(jobs(csv, parquet, rows))) {
      const runs: number[][] = [];
      while (runs.length < REPEATS) runs.push(await timeJob(code, folder));
      line(
        name,
        runs[0].map((_, at) => Math.min(...runs.map((run) => run[at])).toFixed(0)),
      );
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
