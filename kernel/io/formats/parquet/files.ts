// The Parquet files that some paths stand for. In a table that has a log, those are not simply the ones that are there.
import { DaskError, quote } from "../../../base/errors.ts";
import { filesAsListed, type FrameFiles } from "../../frame-reader.ts";
import { nameWithin } from "../../storage/backends/place.ts";
import type { Match } from "../../storage/storage.ts";
import { DELTA, tablesAround } from "../delta/table-formats.ts";
import { deltaFiles } from "../delta/table.ts";

/** Files that are all named outright are read as they are. */
export async function parquetFiles(matches: readonly Match[]): Promise<FrameFiles> {
  const listed = matches.filter(({ folder, snapshot }) => snapshot.root === folder);
  const tables = await tablesAround(
    listed.map(({ folder }) => folder),
    listed.flatMap(({ files }) => files),
  );
  if (tables.length === 0) return await filesAsListed(matches);
  // A Delta table may keep the others' metadata too, for their readers.
  const table = tables.find(({ format }) => format === DELTA) ?? tables[0];
  const what = `${quote(table.root.path)} is ${table.format}`;
  if (table.format !== DELTA) {
    throw new DaskError(
      `${what}, which dask-ts cannot read: its Parquet files also hold deleted and uncommitted rows. Export it as plain ` +
        "Parquet, or pass the list of files that its own library gives.",
    );
  }
  const isWhole = tables.every(({ root }) => root.path === table.root.path);
  const outside = matches.flatMap(({ files }) => files).find((file) => nameWithin(table.root, file) === undefined);
  if (outside || !isWhole) throw new DaskError(`${what}, and the path names other data too. Read the table by itself.`);
  return await deltaFiles(table, matches);
}
