// Makes Parquet files without our writer, and reads them back as plain values.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { dd } from "dask-ts";
import { loadPackage } from "../../kernel/base/assets.ts";
import { encodeFooter, footerIn } from "../../kernel/io/formats/parquet/footer.ts";
import { loadArrow } from "../../kernel/compute/convert/arrow-export.ts";

export { footerIn };

export const arrow = loadArrow();
export const wasm = loadPackage("parquet-wasm/node");

const root = mkdtempSync(join(tmpdir(), "dask-ts-parquet-"));
after(() => rmSync(root, { recursive: true }));

export const newFolder = () => mkdtempSync(join(root, "case-"));

export function save(path, bytes) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return path;
}

export const vector = (values, type) => arrow.vectorFromArray(values, type);
export const ints = (values) => vector(values, new arrow.Int32());
export const texts = (values) => vector(values, new arrow.Utf8());
export const ticks = (values, type) =>
  arrow.makeVector(arrow.makeData({ type, length: values.length, data: BigInt64Array.from(values) }));

export function parquetBytes(vectors, configure = (builder) => builder): Buffer {
  const table = wasm.Table.fromIPCStream(arrow.tableToIPC(new arrow.Table(vectors)));
  return Buffer.from(wasm.writeParquet(table, configure(new wasm.WriterPropertiesBuilder()).build()));
}

export const parquetFile = (vectors, configure?) =>
  save(join(newFolder(), "data.parquet"), parquetBytes(vectors, configure));

export const saved = (bytes, name = "data.parquet") => save(join(newFolder(), name), bytes);

export const count = (length) => Array.from({ length }, (_, i) => i);

export const chunksIn = (group) => Array.from(group.columns, ({ chunk }) => chunk);

export const pagesIn = (bytes) => bytes.subarray(0, -8 - bytes.readUInt32LE(bytes.length - 8));

export const withFooter = (bytes, change) => Buffer.concat([pagesIn(bytes), encodeFooter(change(footerIn(bytes)))]);

/** @param change Takes a column chunk's metadata and the position of its row group. */
export const withChunks = (bytes, change) =>
  withFooter(bytes, (footer) => ({
    ...footer,
    rowGroups: footer.rowGroups.map((group, at) => ({
      ...group,
      columns: chunksIn(group).map((chunk) => ({ offset: 0, chunk: change(chunk, at) })),
    })),
  }));

export async function records(paths, options?) {
  return (await (await dd.readParquet(paths, options)).compute()).toRecords();
}

export async function values(paths, column) {
  return (await records(paths, { columns: [column] })).map((row) => row[column]);
}
