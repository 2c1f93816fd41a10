// A JSON dataset as a source of rows. Its columns and their types start as a guess, which a scan may disprove.
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { DaskError, quote } from "../../../base/errors.ts";
import { MIB } from "../../../base/sizes.ts";
import type { Estimate, FrameSource } from "../../../frame/plan/source.ts";
import type { Layer } from "../../../graph/layer.ts";
import type { Guess } from "../../../plan/expr.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { DataType, Field, Schema } from "../../../values/types.ts";
import { type FileSource, openFrameFiles } from "../../frame-reader.ts";
import { describeFiles, mapFiles, type Paths } from "../../storage/storage.ts";
import { type Block, blockLayer, computeAll, cutPartitions, leadingBlocks, textBytesOf } from "../fields/blocks.ts";
import { asTextFiles, type RowFile } from "../fields/input.ts";
import { noteSkipped } from "../fields/notes.ts";
import {
  type Checks,
  checkTypes,
  READ_CHECKS,
  runChecks,
  type TextReadOptions,
  VALUE_TYPES,
  type ValueType,
} from "../fields/options.ts";
import { TOO_MANY_FIELDS } from "./faults.ts";
import { readLayout } from "./layout.ts";
import { noteAdded, noteEmpty, noteLoneRecord, noteText } from "./notes.ts";
import type { PassParams } from "./pass.ts";
import { READ_JSON } from "./scan.ts";
import { countFields, KINDS, mergeShapes, MOST_FIELDS, type Shape, Typing, unseenShape } from "./shapes.ts";
import { type Survey, SURVEY_JSON, surveyBlocks } from "./survey.ts";
import { JSON_FILES } from "./write.ts";

export type JsonType = ValueType | "list" | "struct";

export interface JsonOptions extends TextReadOptions {
  /** The types of some columns, by name, which the first records need not have. A value that does not fit is an error. */
  dtypes?: Readonly<Record<string, JsonType>>;
  /** Dask's default, which is the only layout. */
  orient?: "records";
  /** Whether each record is on one line. By default a file's first lines show that. */
  lines?: boolean;
}

const CHECKS: Checks<JsonOptions> = {
  ...READ_CHECKS,
  dtypes: checkTypes([...VALUE_TYPES, "list", "struct"]),
};

const SAMPLE = MIB;

/** Reads a sample of the records. The caller applies the order of the `columns` option. */
export function openJson(paths: Paths, options: JsonOptions): Promise<FrameSource> {
  runChecks(options, CHECKS);
  return openFrameFiles(paths, JSON_FILES, options, async (stored) => {
    const files = await mapFiles(asTextFiles(stored, options.encoding), (file) => readLayout(file, options.lines));
    const source = new JsonSource(files, options);
    await source.sample();
    return source;
  });
}

class JsonSource implements FileSource, Guess {
  readonly name = "read-json";
  readonly id = randomUUID();
  readonly guess: Guess = this;
  readonly detail: string;
  readonly mayGainColumns: boolean;
  estimate?: Estimate;
  schema: Schema = { fields: [], indexLevels: 0 };

  readonly #files: readonly RowFile[];
  readonly #options: JsonOptions;
  readonly #partitions: readonly (readonly Block[])[];
  readonly #typing: Typing;
  #root = unseenShape();
  /** The columns of which every value has been seen. It is absent until every name has been. */
  #surveyed?: Set<string>;

  constructor(files: readonly RowFile[], options: JsonOptions) {
    this.detail = describeFiles(files);
    this.mayGainColumns = options.columns === undefined;
    this.#files = files;
    this.#options = options;
    this.#partitions = cutPartitions(files, options.blocksize);
    this.#typing = new Typing(options.dateFormat);
  }

  get npartitions(): number {
    return this.#partitions.length;
  }

  scan(fields: readonly number[], _conditions: unknown, isWanted: (file: number) => boolean): Layer {
    const columns = fields.map((at) => this.#root.fields[at]);
    return blockLayer(READ_JSON, this.#paramsFor(columns), this.#partitions, isWanted);
  }

  /** Makes the first guess, from the start of the data. */
  async sample(): Promise<void> {
    const declared = Object.entries(this.#options.dtypes ?? {}).map(([name, dtype]) => declaredShape(name, dtype));
    const wanted = this.#options.columns?.filter((name) => !declared.some((shape) => shape.name === name)) ?? [];
    const params = this.#paramsFor([
      ...declared.map((shape) => ({ ...shape, kinds: 0 })),
      ...Array.from(new Set(wanted), (name) => unseenShape(name)),
    ]);
    const blocks = leadingBlocks(this.#files);
    let survey = await surveyBlocks(params, blocks, SAMPLE);
    const lacks = (name: string): boolean => !survey.root.fields.some((field) => field.name === name);
    // The error for a mistyped name suggests one of the others.
    if (wanted.some(lacks)) survey = await surveyBlocks({ ...params, others: [] }, blocks, SAMPLE);
    noteAdded(this.detail, declared.map(({ name }) => name).filter(lacks));
    const hasSeenAll = survey.bytes < SAMPLE && blocks.length === this.#files.length;
    this.#widen([survey.root, { ...unseenShape(), fields: declared }], () => hasSeenAll);
    const textBytes = textBytesOf(this.#files);
    this.estimate = { rows: Math.ceil((textBytes * survey.rows) / Math.max(1, survey.bytes)), bytes: textBytes };
    if (this.#root.fields.length === 0) noteEmpty(this.detail);
    if (this.#files.length === 1 && survey.rows === 1) noteLoneRecord(this.detail, this.#root);
  }

  /** Looks at every value of the columns that a scan reads, and of any that are new, so that it is planned again once. */
  async learn(fact: unknown, stage: Stage): Promise<void> {
    const names = new Set(fact as string[]);
    const params = this.#paramsFor(this.#root.fields.filter(({ name }) => names.has(name)));
    if (params.isSurveyed) return;
    const surveys = (await computeAll(blockLayer(SURVEY_JSON, params, this.#partitions), stage)) as Survey[];
    const isFirst = this.#surveyed === undefined;
    const found = [params.columns, ...surveys.map(({ root }) => root.fields)].flat().map(({ name }) => name);
    const surveyed = new Set([...(this.#surveyed ?? []), ...found]);
    this.#widen(
      surveys.map(({ root }) => root),
      (name) => surveyed.has(name),
    );
    this.#surveyed = surveyed;
    if (isFirst) await noteSkipped("readJson", this.#files, surveys);
  }

  #paramsFor(columns: readonly Shape[]): PassParams {
    const { onBadLines, dateFormat } = this.#options;
    const surveyed = this.#surveyed;
    const names = new Set(columns.map(({ name }) => name));
    const others = this.#root.fields.map(({ name }) => name).filter((name) => !names.has(name));
    return {
      guess: this.id,
      files: this.#files,
      skipsBad: onBadLines === "skip",
      dateFormat,
      columns,
      others: this.mayGainColumns && !surveyed ? others : undefined,
      isSurveyed: surveyed !== undefined && columns.every(({ name }) => surveyed.has(name)),
    };
  }

  #widen(roots: readonly Shape[], isSeenWhole: (column: string) => boolean): void {
    const root = mergeShapes([this.#root, ...roots]);
    if (countFields(root) > MOST_FIELDS) throw new DaskError(`${quote(this.detail)}: ${TOO_MANY_FIELDS}`);
    noteText(this.detail, this.#typing, this.#root, root);
    this.#root = root;
    const fields = root.fields.map((shape): Field => {
      const type = this.#typing.typeOf(shape);
      return {
        name: shape.name,
        type: isSeenWhole(shape.name) ? type : withOpenStructs(type, { guess: this.id, fact: [shape.name] }),
        guessed: shape.dtype === undefined && (this.mayGainColumns ? "names" : true),
      };
    });
    if (!isDeepStrictEqual(fields, this.schema.fields)) this.schema = { fields, indexLevels: 0 };
  }
}

function declaredShape(name: string, dtype: JsonType): Shape {
  const shape = unseenShape(name);
  if (dtype === "list" || dtype === "struct") return { ...shape, kinds: dtype === "list" ? KINDS.array : KINDS.object };
  return { ...shape, dtype };
}

function withOpenStructs(type: DataType, mayGainFields: { guess: string; fact: unknown }): DataType {
  if (type.kind === "list") return { ...type, item: withOpenStructs(type.item, mayGainFields) };
  if (type.kind !== "struct") return type;
  const fields = type.fields.map((field) => ({ ...field, type: withOpenStructs(field.type, mayGainFields) }));
  return { ...type, fields, mayGainFields };
}
