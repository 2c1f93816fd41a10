// Scratch folders, and frames read back as plain values.
import { mkdirSync, mkdtempSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { db } from "dask-ts";
import { makeFolder } from "../support/folder.ts";

const root = makeFolder().path;

export const newFolder = () => mkdtempSync(join(root, "case-"));

export function save(path, bytes) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return path;
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll("\\", "/"))
    .sort();

/** Leaves out a pattern's receipt. */
export const shownIn = (folder) => filesIn(folder).filter((name) => !name.startsWith("."));

export const lines = async (paths, options?) => (await db.readText(paths, options)).compute();

export const bagOf = (items) => db.fromSequence(items, { npartitions: items.length });

export const rowsOf = async (frame) => (await (await frame).compute()).toRecords();

/** Lines that differ, and that do not pack well. */
export const someLines = (count) =>
  Array.from({ length: count }, (_, at) => `${at} ${Math.imul(at, 2654435761).toString(2).repeat(3)}`);
