// Arrow files as the source of a frame.
import { naming, Unreadable } from "../../../base/damage.ts";
import { DaskError, quote } from "../../../base/errors.ts";
import { MIB } from "../../../base/sizes.ts";
import type { Estimate } from "../../../frame/plan/source.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { columnType, declaredType } from "../../../values/arrow-types.ts";
import { type DataType, NULL, type Schema } from "../../../values/types.ts";
import type { FileSource, HiveColumn } from "../../frame-reader.ts";
import { describeFiles, mapFiles, openFile, type StoredFile } from "../../storage/storage.ts";
import { type Contents, type Joined, joinFiles } from "../../tables/join.ts";
import { storedIndex } from "../../tables/pandas.ts";
import { readOrder } from "./dictionaries.ts";
import { type BatchBlock, readContents } from "./messages.ts";
import { type FilePart, FORMAT, READ_ARROW, type Run, type StoredColumn } from "./scan.ts";
import type { StoredField } from "./schema.ts";

/** Record batches share a partition as long as it stays within both of these. A larger one is cut, unless compressed. */
const PARTITION_ROWS = 2 ** 19;
const PARTITION_BYTES = 64 * MIB;

interface ArrowFile extends Contents<StoredColumn> {
  readonly file: StoredFile;
  readonly batches: readonly BatchBlock[];
}

/** @param wanted The columns that the user named. The others may be of types that frames cannot hold. */
export async function openArrow(
  files: readonly StoredFile[],
  folders: readonly HiveColumn[],
  wanted?: readonly string[],
): Promise<FileSource> {
  const open = async (file: StoredFile): Promise<ArrowFile> => {
    using reader = openFile(file);
    const { fields, pandasNote, batches, filled } = await readContents(reader);
    const columns = columnsOf(fields, wanted);
    const rows = batches.reduce((total, batch) => total + batch.rows, 0);
    for (const column of columns.values()) {
      if (rows === 0 || !column.field.isOrdered) continue;
      columns.set(column.name, { ...column, type: await readOrder(reader, column.field, batches) });
    }
    const index = storedIndex(pandasNote, new Set(columns.keys()), rows);
    return {
      file,
      path: file.path,
      batches,
      columns,
      index,
      unify: ({ name, type }) => (filled.has(name) ? type : NULL),
    };
  };
  return new ArrowSource(await mapFiles(files, (file) => naming(file.path, FORMAT, () => open(file))), folders);
}

function columnsOf(fields: readonly StoredField[], wanted: readonly string[] | undefined): Map<string, StoredColumn> {
  const columns = new Map<string, StoredColumn>();
  fields.forEach((field, at) => {
    const { name } = field;
    if (columns.has(name)) throw new Unreadable(`It has two columns named ${quote(name)}.`);
    const type = typeOf(field, wanted?.includes(name) ?? true);
    if (type) columns.set(name, { name, type, field, next: fields.at(at + 1) });
  });
  return columns;
}

function typeOf(field: StoredField, isWanted: boolean): DataType | undefined {
  try {
    return declaredType(columnType(field), field);
  } catch (error) {
    if (!(error instanceof DaskError)) throw error;
    if (isWanted) throw new Unreadable(`${error.message} Leave ${quote(field.name)} out with the columns option.`);
    return undefined;
  }
}

class ArrowSource implements FileSource {
  readonly name = "read-arrow";
  readonly detail: string;
  readonly schema: Schema;
  readonly npartitions: number;
  readonly lengths: readonly number[];
  readonly estimate: Estimate;
  readonly #files: readonly ArrowFile[];
  readonly #joined: Joined<StoredColumn>;
  readonly #partitions: readonly { file: number; runs: Run[] }[];

  constructor(files: readonly ArrowFile[], folders: readonly HiveColumn[]) {
    this.detail = describeFiles(files.map(({ file }) => file));
    this.#files = files;
    this.#joined = joinFiles(files, folders);
    this.schema = this.#joined.schema;
    const partitions = files.flatMap(({ batches }, file) => partitionsOf(batches).map((runs) => ({ file, runs })));
    this.#partitions = partitions.length > 0 ? partitions : [{ file: 0, runs: [] }];
    this.npartitions = this.#partitions.length;
    this.lengths = this.#partitions.map(({ runs }) => runs.reduce((rows, { start, end }) => rows + end - start, 0));
    const rows = this.lengths.reduce((a, b) => a + b);
    const stored = files.reduce((bytes, { file }) => bytes + file.size, 0);
    this.estimate = { rows, bytes: Math.max(stored, 4 * rows * this.schema.fields.length) };
  }

  scan(fields: readonly number[], _conditions: unknown, isWanted: (file: number) => boolean): Layer {
    const arg = (index: number): FilePart | undefined => {
      const { file, runs } = this.#partitions[index];
      if (!isWanted(file)) return undefined;
      const providers = fields.map((field) => this.#joined.provider(file, field));
      return { file: this.#files[file].file, position: file, providers, runs };
    };
    const params = fields.map((field) => this.schema.fields[field].type);
    return taskLayer({ name: this.name, size: this.npartitions, operation: READ_ARROW, params, arg });
  }
}

function partitionsOf(batches: readonly BatchBlock[]): Run[][] {
  const partitions: Run[][] = [];
  /** How full the last partition is. */
  let share = Infinity;
  let firstRow = 0;
  for (const batch of batches.filter(({ rows }) => rows > 0)) {
    const own = Math.max(batch.rows / PARTITION_ROWS, batch.bodyBytes / PARTITION_BYTES);
    const step = batch.isCompressed ? batch.rows : 8 * Math.ceil(batch.rows / Math.ceil(own) / 8);
    for (let start = 0; start < batch.rows; start += step) {
      if ((share += own) > 1) {
        partitions.push([]);
        share = own;
      }
      partitions[partitions.length - 1].push({ batch, start, end: Math.min(start + step, batch.rows), firstRow });
    }
    firstRow += batch.rows;
  }
  return partitions;
}
