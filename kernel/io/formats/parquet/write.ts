// Parquet as a format that frames are written in. A piece of a file is the pages of some row groups.
import { DaskError, quote } from "../../../base/errors.ts";
import { loadZstd } from "../../../compute/codecs/zstd.ts";
import { widerType } from "../../../compute/convert/wider-type.ts";
import { indexNames, UNNAMED } from "../../../frame/plan/schema.ts";
import { type DataType, type Schema, typeName } from "../../../values/types.ts";
import { defineFrameWriter, type FrameWriteOptions } from "../../frame-writer.ts";
import type { StoredFile } from "../../storage/storage.ts";
import { FIRST_LEVEL, pandasNote } from "../../tables/pandas.ts";
import { splitSubtrees } from "./columns.ts";
import type { Codec } from "./compress.ts";
import { readDataset, withFooters } from "./dataset.ts";
import { GroupEncoder, libraryFile, type WriteParams, type WrittenGroup } from "./encode.ts";
import { encodeFooter, footerIn, movedBy, sealed } from "./footer.ts";
import { DATA_FILES, type Footer, isLeaf, MAGIC, type RowGroup } from "./format.ts";

export interface ParquetWriteOptions extends Omit<FrameWriteOptions, "compression"> {
  /** "snappy" unless given. */
  readonly compression?: Codec;
}

interface Params extends WriteParams, Pick<Footer, "metadata"> {}

/** Readers want a version here before they trust statistics. It is that of this way of writing, not of the package. */
const CREATED_BY = "dask-ts version 1.0.0 (build 0)";

export const PARQUET_WRITER = defineFrameWriter<Params, WrittenGroup[], ParquetWriteOptions>({
  name: "parquet",
  caller: "toParquet",
  extensions: [".parquet", ".parq", ".pq"],
  dataFiles: DATA_FILES,
  prepare,
  load: ({ codec }) => (codec === "zstd" ? loadZstd() : undefined),
  encoder: (schema, params, write) => new GroupEncoder(schema, params, write),
  head: () => MAGIC,
  tail(_schema, { fields, metadata }, pieces) {
    const elements = fields.flatMap((field) => field.elements);
    const footer = encodeFooter({
      schema: [{ name: "schema", children: fields.length }, ...elements],
      rowGroups: pieces.flatMap(({ start, summary }) => summary.map((group) => rowGroupAt(start, group))),
      metadata,
      createdBy: CREATED_BY,
      columnOrders: elements.filter(isLeaf).map(() => ({ byType: {} })),
    });
    return sealed(footer);
  },
  checkAppend,
});

/** parquet-wasm says how each type is stored, by writing a file with no rows. */
function prepare(schema: Schema, { compression: codec = "snappy" }: ParquetWriteOptions): Params {
  if (schema.fields.length === 0) throw new DaskError("Parquet cannot hold a frame that has no columns.");
  const fields = schema.fields.map(({ name, type }) => ({ name, type: storedType(name, type) }));
  // pyarrow looks for the note in Arrow's schema, and other readers in the footer itself.
  const note = pandasNote({ ...schema, fields });
  const footer = footerIn(libraryFile(fields, [], codec, new Map([["pandas", note]])));
  const subtrees = splitSubtrees([...footer.schema].slice(1));
  return {
    codec,
    fields: fields.map((field, at) => ({ ...field, elements: subtrees[at] })),
    metadata: [{ key: "pandas", value: note }, ...(footer.metadata ?? [])],
  };
}

/** Parquet has no timestamps in seconds. */
function storedType(name: string, type: DataType): DataType {
  switch (type.kind) {
    case "timestamp":
      return type.unit === "s" ? { ...type, unit: "ms" } : type;
    case "list":
      return { ...type, item: storedType(name, type.item) };
    case "struct":
      if (type.fields.length === 0) throw new DaskError(`Parquet cannot hold ${quote(name)}: a struct has no field.`);
      return { ...type, fields: type.fields.map((field) => ({ ...field, type: storedType(name, field.type) })) };
    default:
      return type;
  }
}

function rowGroupAt(start: number, { rows, chunks, isSorted }: WrittenGroup): RowGroup {
  return {
    rows,
    columns: chunks.map((chunk) => ({ offset: 0, chunk: movedBy(chunk, start) })),
    uncompressedSize: chunks.reduce((total, chunk) => total + chunk.uncompressedSize, 0),
    sortedBy: isSorted ? [{ leaf: 0, isDescending: false, missingFirst: false }] : undefined,
  };
}

/** Other programs take a folder's columns from one of its files, so every file must have them all. */
async function checkAppend(schema: Schema, _params: Params, existing: readonly StoredFile[]): Promise<void> {
  const { schema: stored } = await readDataset(await withFooters(existing), [], "ns", schema.fields);
  const refuse = (reason: string): DaskError =>
    new DaskError(`Cannot append to the dataset of ${quote(existing[0].path)}: ${reason}.`);
  const types = new Map(stored.fields.map(({ name, type }) => [name, type]));
  for (const { name, type } of schema.fields) {
    const known = types.get(name) ?? (name === FIRST_LEVEL ? (types.get(UNNAMED) ?? type) : undefined);
    if (!known) throw refuse(`it has no column ${quote(name)}`);
    if (!widerType(known, type)) throw refuse(`its column ${quote(name)} is ${typeName(known)}, not ${typeName(type)}`);
    types.delete(name);
  }
  types.delete(UNNAMED);
  for (const name of types.keys()) throw refuse(`the frame lacks its column ${quote(name)}`);
  const [old, added] = [stored, schema].map((each) =>
    indexNames(each).filter((name) => name !== UNNAMED && name !== FIRST_LEVEL),
  );
  if (String(old) !== String(added)) throw refuse(`its index is [${old.join(", ")}], not [${added.join(", ")}]`);
}
