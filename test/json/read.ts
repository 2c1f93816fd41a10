import { dd } from "dask-ts";
import { file, readFiles } from "../csv/read.ts";

export const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export const read = (content, options = {}, name = "case.jsonl") =>
  readFiles(file(content, name), options, dd.readJson);

/** Reads values, written as JSON, as one field. */
export async function readField(cells, options = {}) {
  const { types, values, notes } = await read(cells.map((cell) => `{"v":${cell}}\n`).join(""), options);
  return { type: types[0], values: values[0], notes };
}

/** Enough records that what follows them lies beyond the sample. */
export const FILLER = lines(Array.from({ length: 1500 }, (_, n) => ({ n, pad: "x".repeat(1000), s: { a: 1 }, l: [] })));
