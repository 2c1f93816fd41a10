import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, mock } from "node:test";
import { dd } from "dask-ts";

export const folder = mkdtempSync(join(tmpdir(), "dask-ts-csv-"));
after(() => rmSync(folder, { recursive: true }));

const warn = mock.method(console, "warn", () => {});

export function file(content, name = "case.csv") {
  const path = join(folder, name);
  writeFileSync(path, content);
  return path;
}

/** The whole table by column, and the messages that reading it gave. */
export async function readFiles(paths, options = {}, reader = dd.readCsv) {
  warn.mock.resetCalls();
  const frame = await (await reader(paths, options)).compute({ scheduler: "sync" });
  const [names, columns, dtypes] = [frame.columns, frame.toColumns(), frame.dtypes];
  return {
    names,
    types: names.map((name) => dtypes[name].replace(/\[.*/, "")),
    values: names.map((name) => Array.from(columns[name])),
    notes: warn.mock.calls.map((call) => call.arguments[0]).join("\n"),
  };
}

export const read = (content, options = {}) => readFiles(file(content), options);

/** Reads values as the first of two columns. */
export async function readColumn(cells, options = {}) {
  const sep = options.sep ?? ",";
  const { types, values, notes } = await read(`v${sep}n\n${cells.map((cell) => `${cell}${sep}1\n`).join("")}`, options);
  return { type: types[0], values: values[0], notes };
}
