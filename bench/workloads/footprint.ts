// Peak resident memory of whole CLI runs, on data far larger than that peak.
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const COPIES = 10;

export function measureFootprints(csv: string, scale: number): void {
  const large = `${csv}.${COPIES}x.csv`;
  const table = readFileSync(csv);
  const rows = table.subarray(table.indexOf("\n") + 1);
  const cli = join(import.meta.dirname, "..", "..", "dist", "cli.js");
  const script = join(import.meta.dirname, "footprint.dask.ts");
  const measure = (label: string, ...args: string[]): void => {
    const report = execFileSync(process.execPath, [cli, "run", script, "--workers", "2", "--", ...args], {
      encoding: "utf8",
    });
    console.log(`${label.padEnd(44)}${report.trim()}`);
  };
  try {
    writeFileSync(large, table);
    for (let copy = 1; copy < COPIES; copy++) appendFileSync(large, rows);
    console.log("\nfootprint, on two workers");
    measure(`maximum of ${240 * scale} GB of random values`, "max", String(Math.round(3e8 * scale)));
    for (const key of ["id1", "id3"]) {
      measure(`group-by ${key} over ${((COPIES * table.length) / 1e9).toFixed(1)} GB of CSV`, "groupby", large, key);
    }
    for (const job of ["sort", "join", "groups"]) {
      measure(`${job} over ${4 * scale} GB, with a limit of 1 GiB`, job, String(Math.round(1e8 * scale)));
    }
  } finally {
    rmSync(large, { force: true });
  }
}
