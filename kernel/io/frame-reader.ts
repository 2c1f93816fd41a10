// What every reader of frames shares: listing, the columns that come from a file's path, and skipping files by them.
import { DaskError, quote } from "../base/errors.ts";
import { columnToList } from "../compute/convert/to-values.ts";
import { sliceColumn } from "../compute/select/slice.ts";
import { take } from "../compute/select/take.ts";
import { bind } from "../frame/expr/bind.ts";
import { Evaluator } from "../frame/expr/evaluator.ts";
import { columnsIn, type Expression } from "../frame/expr/expression.ts";
import { fieldIndex } from "../frame/plan/schema.ts";
import type { FrameSource } from "../frame/plan/source.ts";
import { type Layer, taskLayer } from "../graph/layer.ts";
import { defineOperation } from "../graph/operation.ts";
import { Stream } from "../graph/stream.ts";
import { addLineage } from "../plan/lineage.ts";
import type { Batch, Column } from "../values/column.ts";
import { type Schema, STRING } from "../values/types.ts";
import { columnOfTexts, type HiveColumn, hiveColumns } from "./hive/columns.ts";
import { type Match, matchPaths, type Paths, type StorageOptions, type StoredFile } from "./storage/storage.ts";

export { columnOfTexts, type HiveColumn };

export interface FrameReadOptions {
  readonly storageOptions?: StorageOptions;
  /** Adds a column with each row's file: named "path", or as given. */
  readonly includePathColumn?: boolean | string;
}

export function pathColumnName({ includePathColumn = false }: FrameReadOptions): string | undefined {
  return includePathColumn === true ? "path" : includePathColumn === false ? undefined : includePathColumn;
}

export interface FileBatch extends Batch {
  /** The position of the file that the rows come from, among those that the source was given. */
  readonly file: number;
}

/** A format's view of some files. */
export interface FileSource extends Omit<FrameSource, "scan"> {
  /** Gives a `Stream<FileBatch>` for each partition, and does not open a file that is not wanted. */
  scan(
    fields: readonly number[],
    conditions: readonly Expression[],
    isWanted: (file: number) => boolean,
    runs?: number,
  ): Layer;
}

export interface FrameFiles {
  readonly files: StoredFile[];
  /** The columns whose values are known for each file without opening it. */
  readonly folders: HiveColumn[];
}

export async function filesAsListed(matches: readonly Match[]): Promise<FrameFiles> {
  return { files: matches.flatMap((match) => match.files), folders: await hiveColumns(matches) };
}

/** @param open Gets the folders' columns only to fill gaps in those that files hold too. The others are added here. */
export async function openFrameFiles(
  paths: Paths,
  inFolder: string,
  options: FrameReadOptions,
  open: (files: StoredFile[], folders: HiveColumn[]) => Promise<FileSource>,
  choose = filesAsListed,
): Promise<FrameSource> {
  const name = pathColumnName(options);
  const matches = await matchPaths(paths, inFolder, options.storageOptions);
  const { files, folders } = await choose(matches);
  const opened = await open(files, folders);
  if (name !== undefined && [...opened.schema.fields, ...folders].some((field) => field.name === name)) {
    throw new DaskError(`The files have a column ${quote(name)} already. Give includePathColumn another name.`);
  }
  const ofPaths = name === undefined ? [] : [{ name, type: STRING, values: files.map(({ path }) => path) }];
  const source = withPathColumns(opened, [...folders, ...ofPaths]);
  addLineage(
    source,
    matches.map(({ snapshot }) => snapshot),
  );
  return source;
}

/** All else about the source, such as its guess and its partitions, shows through as it is at the time. */
function withPathColumns(source: FileSource, columns: readonly HiveColumn[]): FrameSource {
  let known: { stored: Schema; added: readonly HiveColumn[]; schema: Schema } | undefined;
  // The source's schema changes as its guess learns. A column that the files hold wins over a folder's.
  const current = (): NonNullable<typeof known> => {
    const stored = source.schema;
    if (known?.stored === stored) return known;
    const added = columns.filter(({ name }) => fieldIndex(stored, name) === undefined);
    const fields = [...stored.fields, ...added.map(({ name, type }) => ({ name, type }))];
    return (known = { stored, added, schema: added.length > 0 ? { ...stored, fields } : stored });
  };

  const isStored = (condition: Expression): boolean =>
    [...columnsIn(condition)].every((name) => fieldIndex(current().stored, name) !== undefined);
  const isOfPath = (condition: Expression): boolean =>
    !isStored(condition) && [...columnsIn(condition)].every((name) => fieldIndex(current().stored, name) === undefined);

  const scan: FrameSource["scan"] = (fields, conditions, runs) => {
    const { stored, added } = current();
    const count = stored.fields.length;
    const passes = conditions.filter(isOfPath).map((condition) => passing(added, condition));
    const layer = source.scan(
      fields.filter((field) => field < count),
      conditions.filter(isStored),
      (file) => passes.every((passed) => passed[file]),
      runs,
    );
    const params = fields.filter((field) => field >= count).map((field) => added[field - count]);
    if (params.length === 0) return layer;
    const operation = ADD_PATH_COLUMNS;
    return taskLayer({ name: operation.name, size: layer.size, inputs: [layer], operation, params });
  };

  const own: Pick<FrameSource, "scan" | "schema" | "statistics" | "applies"> = {
    scan,
    get schema() {
      return current().schema;
    },
    statistics: (field) => (field < current().stored.fields.length ? source.statistics?.(field) : undefined),
    applies: (condition) => isOfPath(condition) || (isStored(condition) && source.applies?.(condition) === true),
  };
  const get = (_: unknown, key: PropertyKey): unknown => Reflect.get(Object.hasOwn(own, key) ? own : source, key);
  return new Proxy(source, { get }) as FrameSource;
}

/** Whether each file passes. The filter's own code decides, so the two cannot disagree. */
function passing(added: readonly HiveColumn[], condition: Expression): boolean[] {
  const names = columnsIn(condition);
  const fields = added.filter(({ name }) => names.has(name));
  const files = fields[0].values;
  using evaluator = new Evaluator([bind(condition, { fields, indexLevels: 0 })]);
  const columns = fields.map(({ values, type }) => columnOfTexts(values, type));
  const [result] = evaluator.evaluate({ length: files.length, columns });
  return columnToList(result).map((value) => value === true);
}

const ADD_PATH_COLUMNS = defineOperation<readonly HiveColumn[]>("path-columns", ({ params, inputs }) => {
  let held: { file: number; length: number; columns: Column[] } | undefined;
  return new Stream<Batch>((sink) =>
    (inputs[0] as Stream<FileBatch>).drain(({ file, length, columns }) => {
      if (held?.file !== file || held.length < length) {
        held = { file, length, columns: params.map((each) => constantColumn(each, file, length)) };
      }
      return sink({ length, columns: [...columns, ...held.columns.map((each) => sliceColumn(each, 0, length))] });
    }),
  );
});

function constantColumn({ type, values }: HiveColumn, file: number, length: number): Column {
  const row = columnOfTexts([values[file]], type);
  const zeros = new Int32Array(length);
  if (type.kind !== "string" || values[file] === null) return take(row, zeros);
  return { type, length, values: zeros, dictionary: { ...row, type: { kind: "string" } } };
}
