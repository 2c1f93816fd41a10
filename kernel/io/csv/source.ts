// A CSV dataset as a source of rows. Its types and its blocks' borders start as guesses, which a scan may disprove.
import { randomUUID } from "node:crypto";
import { DaskError, Disproved, quote, unknownName } from "../../base/errors.ts";
import { parseBytes } from "../../base/sizes.ts";
import type { Estimate, FrameSource } from "../../frame/source.ts";
import { keysOf, type Layer, taskLayer } from "../../graph/layer.ts";
import type { Operation } from "../../graph/operation.ts";
import type { Guess } from "../../plan/expr.ts";
import type { Stage } from "../../plan/stage.ts";
import { type Field, type Schema, typeName } from "../../values/types.ts";
import { describeFiles, listFiles, type Paths } from "../storage.ts";
import { type Block, cutPartitions } from "./blocks.ts";
import { type Dataset, openDataset } from "./dataset.ts";
import { noteSkipped, noteText } from "./notes.ts";
import { readCsv, surveyCsv, walkCsv } from "./operations.ts";
import { isPlain } from "./input.ts";
import { checkCsvOptions, type CsvOptions, type CsvType, missingWordsOf } from "./options.ts";
import { type Reading, readingsFor, TEXT } from "./readings.ts";
import type { CsvFile } from "./rows.ts";
import { type ColumnState, type Doubt, type Finding, readingOf, Scan, type ScanParams } from "./scan.ts";
import type { Walk } from "./walk.ts";

export type { CsvOptions, CsvType } from "./options.ts";

const SAMPLED_FILES = 16;

/** For the estimate: a field with its separator, and what a packed file grows by. */
const USUAL_FIELD_BYTES = 6;
const USUAL_EXPANSION = 5;

/** Reads each file's first lines and a sample of the rows. The caller applies the `columns` option. */
export async function openCsv(paths: Paths, options: CsvOptions): Promise<FrameSource> {
  checkCsvOptions(options);
  const dataset = await openDataset(await listFiles(paths, "**/*.{csv,tsv,csv.gz,tsv.gz}"), options);
  const source = new CsvSource(dataset, options);
  await source.sample();
  return source;
}

class CsvSource implements FrameSource, Guess {
  readonly name = "read-csv";
  readonly id = randomUUID();
  readonly guess: Guess = this;
  readonly detail: string;
  readonly estimate: Estimate;
  schema: Schema;

  readonly #columns: ColumnState[];
  readonly #pathField?: Field;
  #params: Omit<ScanParams, "columns">;
  #partitions: readonly (readonly Block[])[];

  constructor({ names, files }: Dataset, options: CsvOptions) {
    const { blocksize, includePathColumn, onBadLines } = options;
    this.detail = describeFiles(files);
    this.#partitions = cutPartitions(files, blocksize === undefined ? undefined : parseBytes("blocksize", blocksize));
    const textBytes = files.reduce((bytes, file) => bytes + file.size * (isPlain(file) ? 1 : USUAL_EXPANSION), 0);
    const rows = Math.ceil(textBytes / (USUAL_FIELD_BYTES * Math.max(1, names.length)));
    this.estimate = { rows, bytes: 2 * textBytes };
    const missingWords = missingWordsOf(options);
    this.#params = { guess: this.id, files, hasBorders: false, skipsBad: onBadLines === "skip", missingWords };
    this.#columns = unseenColumns(names, options, files.some((file) => file.sep === ";") ? ";" : files[0].sep);
    if (includePathColumn) {
      const name = includePathColumn === true ? "path" : includePathColumn;
      if (names.includes(name)) {
        throw new DaskError(`The files have a column ${quote(name)} already. Give includePathColumn another name.`);
      }
      this.#pathField = { name, type: TEXT.type };
    }
    this.schema = this.#currentSchema();
  }

  get npartitions(): number {
    return this.#partitions.length;
  }

  scan(fields: readonly number[]): Layer {
    const columns = fields.filter((field) => field < this.#columns.length).map((field) => this.#columns[field]);
    return this.#layer(readCsv, { ...this.#params, columns, addsPath: columns.length < fields.length });
  }

  /** Makes the first guess at the types, from the start of the data. */
  async sample(): Promise<void> {
    const blocks = this.#params.files.map(({ start, end }, file) => ({ file, start, end }));
    const filled = blocks.filter(({ start, end }) => start < end).slice(0, SAMPLED_FILES);
    using scan = new Scan({ ...this.#params, hasBorders: true, columns: this.#columns });
    this.#narrow([...this.#columns], [await scan.survey(filled, true)], false);
  }

  async learn(fact: unknown, stage: Stage): Promise<void> {
    const doubt = fact as Doubt;
    if (doubt.about === "borders") return this.#findBorders(stage);
    try {
      await this.#survey(doubt.columns, stage);
    } catch (error) {
      if (!(error instanceof Disproved)) throw error;
      await this.#findBorders(stage);
      await this.#survey(doubt.columns, stage);
    }
  }

  /** Looks at every value of all the columns that a scan reads, so that it is planned again once, not for each. */
  async #survey(indices: readonly number[], stage: Stage): Promise<void> {
    const columns = indices
      .map((at) => this.#columns[at])
      .filter((state) => !state.isSurveyed && state.fits.length > 0);
    if (columns.length === 0) return;
    const findings = await computeAll(this.#layer(surveyCsv, { ...this.#params, columns }), stage);
    this.#narrow(columns, findings as Finding[][], true);
  }

  async #findBorders(stage: Stage): Promise<void> {
    const { files, skipsBad, hasBorders } = this.#params;
    if (hasBorders) return;
    const cuts = files.map((): number[] => []);
    for (const block of this.#partitions.flat()) cuts[block.file].push(block.end);
    const arg = (at: number): { file: CsvFile; cuts: number[] } => ({ file: files[at], cuts: cuts[at] });
    const layer = taskLayer({ name: walkCsv.name, size: files.length, operation: walkCsv, params: { skipsBad }, arg });
    const walks = (await computeAll(layer, stage)) as Walk[];
    // Another computation may have found them meanwhile.
    if (this.#params.hasBorders) return;

    const taken = files.map(() => 0);
    const exactly = ({ file }: Block): Block => {
      const at = taken[file]++;
      return { file, start: at === 0 ? files[file].start : walks[file].borders[at - 1], end: walks[file].borders[at] };
    };
    this.#partitions = this.#partitions.map((blocks) => blocks.map(exactly));
    this.#params = { ...this.#params, hasBorders: true };
    for (const [at, walk] of walks.entries()) noteSkipped(files[at], walk);
  }

  /** @param findings For each part of the data, what it says of each of the columns. */
  #narrow(columns: readonly ColumnState[], findings: readonly Finding[][], isSurveyed: boolean): void {
    for (const [at, { index }] of columns.entries()) {
      const before = this.#columns[index];
      let { fits } = before;
      for (const finding of findings) {
        const left = fits.filter((reading) => finding[at].fits.includes(reading.id));
        if (left.length > 0 || before.dtype === undefined) fits = left;
      }
      this.#columns[index] = { ...before, fits, isSurveyed };
      noteText(this.detail, before, this.#columns[index], findings.find((finding) => finding[at].misfit)?.[at].misfit);
    }
    const schema = this.#currentSchema();
    const isSame = schema.fields.every(({ type }, at) => typeName(type) === typeName(this.schema.fields[at].type));
    if (!isSame) this.schema = schema;
  }

  #currentSchema(): Schema {
    const fields = this.#columns.map((column): Field => {
      return { name: column.name, type: readingOf(column).type, guessed: column.dtype === undefined };
    });
    return { fields: this.#pathField ? [...fields, this.#pathField] : fields, indexLevels: 0 };
  }

  #layer(operation: Operation<ScanParams, readonly Block[]>, params: ScanParams): Layer {
    const partitions = this.#partitions;
    return taskLayer({ name: operation.name, size: partitions.length, operation, params, arg: (at) => partitions[at] });
  }
}

function unseenColumns(names: readonly string[], options: CsvOptions, sep: string): ColumnState[] {
  const dtypes = new Map(Object.entries(options.dtypes ?? {}));
  const known = new Set(names);
  for (const name of dtypes.keys()) {
    if (!known.has(name)) throw unknownName("column", name, names, "It is named in dtypes.");
  }
  const readings = new Map<CsvType | undefined, Reading[]>();
  for (const dtype of new Set([undefined, ...dtypes.values()])) readings.set(dtype, readingsFor(dtype, options, sep));
  return names.map((name, index) => {
    const dtype = dtypes.get(name);
    return { name, index, dtype, fits: readings.get(dtype) as Reading[], isSurveyed: false };
  });
}

async function computeAll(layer: Layer, stage: Stage): Promise<unknown[]> {
  return stage.fetch(await stage.run(keysOf(layer)));
}
