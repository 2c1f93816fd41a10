// The files of a dataset, as one schema and a list of row groups.
import type { DataType, Field } from "../../../values/types.ts";
import type { HiveColumn } from "../../frame-reader.ts";
import { mapFiles, type StoredFile } from "../../storage/storage.ts";
import { type Contents, type Joined, joinFiles } from "../../tables/join.ts";
import { type IndexLevel, storedIndex } from "../../tables/pandas.ts";
import { readOrder } from "./categories.ts";
import { type Int96Unit, type StoredColumn, storedColumns } from "./columns.ts";
import { chunkOf, metadataValue, readFooter, readingFile } from "./footer.ts";
import { type Footer, PHYSICAL, type RowGroup } from "./format.ts";
import type { LazyList } from "./thrift.ts";
import { unifiedType } from "./unify-type.ts";

export interface ParquetFile {
  readonly file: StoredFile;
  readonly footer: Footer;
}

/** A row group that has rows. */
export interface PlacedGroup extends RowGroup {
  /** Its file's position in the dataset. */
  readonly file: number;
  /** Counted from the start of that file. */
  readonly firstRow: number;
}

export interface Dataset extends Joined<StoredColumn> {
  readonly files: readonly ParquetFile[];
  readonly hasInt96: boolean;
}

interface Layout {
  readonly columns: ReadonlyMap<string, StoredColumn>;
  readonly ordered: readonly StoredColumn[];
  readonly leaves: number;
  /** By the number of rows and the note that pandas left. */
  readonly indexes: Map<string, IndexLevel[]>;
}

export function withFooters(files: readonly StoredFile[]): Promise<ParquetFile[]> {
  return mapFiles(files, async (file) => ({ file, footer: await readFooter(file) }));
}

/** @param added The columns of a file that is to join these. */
export async function readDataset(
  files: readonly ParquetFile[],
  folders: readonly HiveColumn[],
  int96Unit: Int96Unit,
  added?: readonly Field[],
): Promise<Dataset> {
  // Most files of a dataset have one schema, which is worked out once.
  const layouts = new Map<string, Layout>();
  const contents = await mapFiles(
    files.map(({ file }) => file),
    async (file, at): Promise<Contents<StoredColumn>> => {
      const { footer } = files[at];
      const [layout, index] = readingFile(file, "the schema", () => {
        const key = `${(footer.schema as LazyList<unknown>).serialized} ${metadataValue(footer, "ARROW:schema")}`;
        const layout = cached(layouts, key, () => layoutOf(footer, int96Unit));
        return [layout, indexOf(footer, layout)] as const;
      });
      const unify = (column: StoredColumn, rivals: readonly DataType[]): DataType =>
        readingFile(file, "the footer", () => unifiedType(column, footer, rivals));
      return { path: file.path, columns: await withOrders(layout, file, footer), index, unify };
    },
  );
  const isInt96 = ({ elements }: StoredColumn): boolean => elements.some(({ type }) => type === PHYSICAL.int96);
  const hasInt96 = [...layouts.values()].some(({ columns }) => [...columns.values()].some(isInt96));
  return { ...joinFiles(contents, folders, added), files, hasInt96 };
}

async function withOrders({ columns, ordered }: Layout, file: StoredFile, footer: Footer): Promise<Layout["columns"]> {
  if (ordered.length === 0 || footer.rows === 0) return columns;
  const own = new Map(columns);
  for (const column of ordered) own.set(column.name, { ...column, type: await readOrder(column, file, footer) });
  return own;
}

export function cached<Key, T>(cache: Map<Key, T>, key: Key, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

function layoutOf(footer: Footer, int96Unit: Int96Unit): Layout {
  const columns = storedColumns(footer, int96Unit);
  const leaves = columns.reduce((total, column) => total + column.leaves, 0);
  const ordered = columns.filter((column) => column.isOrdered);
  return { columns: new Map(columns.map((column) => [column.name, column])), ordered, leaves, indexes: new Map() };
}

function indexOf(footer: Footer, { columns, leaves, indexes }: Layout): IndexLevel[] {
  let rows = 0;
  for (const group of footer.rowGroups) {
    rows += group.rows;
    if (group.columns.length !== leaves) throw new Error("a row group does not fit the schema");
    if (group.rows < 0 || !Number.isSafeInteger(rows)) throw new Error("a row group's length makes no sense");
  }
  // This refuses a summary of other files, such as Dask's `_metadata`, before its rows are counted as its own.
  if (rows > 0 && leaves > 0) chunkOf(footer.rowGroups[0], 0);
  const note = metadataValue(footer, "pandas");
  return cached(indexes, `${rows} ${note}`, () => storedIndex(note, new Set(columns.keys()), rows));
}

export function placeGroups({ footer }: ParquetFile, file: number): PlacedGroup[] {
  let nextRow = 0;
  return footer.rowGroups
    .filter(({ rows }) => rows > 0)
    .map((group) => {
      nextRow += group.rows;
      return { ...group, file, firstRow: nextRow - group.rows };
    });
}
