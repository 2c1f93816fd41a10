// A CSV dataset as a source of rows. Its types and its blocks' borders start as guesses, which a scan may disprove.
import { randomUUID } from "node:crypto";
import { Disproved, unknownName } from "../../../base/errors.ts";
import type { Estimate, FrameSource } from "../../../frame/plan/source.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import type { Guess } from "../../../plan/expr.ts";
import type { Stage } from "../../../plan/stage.ts";
import { type Field, type Schema, typeName } from "../../../values/types.ts";
import { type FileSource, openFrameFiles } from "../../frame-reader.ts";
import { describeFiles, type Paths } from "../../storage/storage.ts";
import { type Block, blockLayer, computeAll, cutPartitions, leadingBlocks, textBytesOf } from "../fields/blocks.ts";
import { noteSkipped } from "../fields/notes.ts";
import { WINDOW } from "../fields/windows.ts";
import { type ColumnState, type CsvColumn, type FileFindings, TypeChooser } from "./column-types.ts";
import { type Dataset, openDataset } from "./dataset.ts";
import { noteKeptWords, noteShortRows, noteText } from "./notes.ts";
import { checkCsvOptions, type CsvOptions } from "./options.ts";
import type { CsvFile } from "./rows.ts";
import { type Doubt, READ_CSV, Scan, type ScanParams, scanParams, SURVEY_CSV } from "./scan.ts";
import { type Walk, WALK_CSV } from "./walk.ts";
import { CSV_FILES } from "./write.ts";

/** For the estimate: a field with its separator. */
const USUAL_FIELD_BYTES = 6;

/** Reads each file's first lines and a sample of the rows. The caller applies the `columns` option. */
export function openCsv(paths: Paths, options: CsvOptions): Promise<FrameSource> {
  checkCsvOptions(options);
  return openFrameFiles(paths, CSV_FILES, options, async (files) => {
    const source = new CsvSource(await openDataset(files, options), options);
    await source.sample(options.columns);
    return source;
  });
}

class CsvSource implements FileSource, Guess {
  readonly name = "read-csv";
  readonly id = randomUUID();
  readonly guess: Guess = this;
  readonly detail: string;
  readonly estimate: Estimate;
  schema: Schema;

  readonly #columns: ColumnState[];
  readonly #chooser: TypeChooser;
  #params: ScanParams;
  #partitions: readonly (readonly Block[])[];

  constructor({ names, files }: Dataset, options: CsvOptions) {
    this.detail = describeFiles(files);
    this.#partitions = cutPartitions(files, options.blocksize);
    const textBytes = textBytesOf(files);
    const rows = Math.ceil(textBytes / (USUAL_FIELD_BYTES * Math.max(1, names.length)));
    this.estimate = { rows, bytes: 2 * textBytes };
    this.#params = scanParams(this.id, files, options);
    this.#chooser = new TypeChooser(files, this.#params.valueOptions);
    this.#columns = this.#chooser.choose(namedColumns(names, options), [], false);
    this.schema = this.#currentSchema();
  }

  get npartitions(): number {
    return this.#partitions.length;
  }

  scan(fields: readonly number[], _conditions: unknown, isWanted: (file: number) => boolean): Layer {
    const columns = fields.map((field) => this.#columns[field]);
    return blockLayer(READ_CSV, { ...this.#params, columns }, this.#partitions, isWanted);
  }

  /** Makes the first guess at the types, from the start of the data. Unwanted columns may still show the decimal mark. */
  async sample(wanted?: readonly string[]): Promise<void> {
    using scan = new Scan({ ...this.#params, hasBorders: true });
    const findings = await scan.survey(leadingBlocks(this.#params.files), this.#columns, WINDOW / 2);
    this.#adopt([...this.#columns], findings, false, wanted && new Set(wanted));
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
      .filter((state) => !state.isSurveyed && (state.candidate.parser !== "text" || state.doubt));
    if (columns.length === 0) return;
    const findings = await computeAll(blockLayer(SURVEY_CSV, { ...this.#params, columns }, this.#partitions), stage);
    this.#adopt(columns, (findings as FileFindings[][]).flat(), true);
  }

  async #findBorders(stage: Stage): Promise<void> {
    const { files, skipsBad, hasBorders } = this.#params;
    if (hasBorders) return;
    const cuts = files.map((): number[] => []);
    for (const block of this.#partitions.flat()) cuts[block.file].push(block.end);
    const arg = (at: number): { file: CsvFile; cuts: number[] } => ({ file: files[at], cuts: cuts[at] });
    const layer = taskLayer({
      name: WALK_CSV.name,
      size: files.length,
      operation: WALK_CSV,
      params: { skipsBad },
      arg,
    });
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
    await noteSkipped("readCsv", files, walks);
    await noteShortRows(files, walks);
  }

  /** @param wanted The columns of which the user is told, if not all. */
  #adopt(
    columns: readonly ColumnState[],
    findings: readonly FileFindings[],
    isSurveyed: boolean,
    wanted?: ReadonlySet<string>,
  ): void {
    const kept = new Map<string, string>();
    for (const [at, after] of this.#chooser.choose(columns, findings, isSurveyed).entries()) {
      const before = this.#columns[after.index];
      this.#columns[after.index] = after;
      if (wanted?.has(after.name) === false) continue;
      const found = findings.flatMap((each) => each.columns[at] ?? []);
      const where = after.doubt ? describeFiles([this.#params.files[after.doubt.file]]) : this.detail;
      noteText(where, before, after, found.find(({ misfit }) => misfit)?.misfit);
      if (after.keptWord) kept.set(after.name, after.keptWord);
    }
    noteKeptWords(this.detail, kept);
    const schema = this.#currentSchema();
    const isSame = schema.fields.every(({ type }, at) => typeName(type) === typeName(this.schema.fields[at].type));
    if (!isSame) this.schema = schema;
  }

  #currentSchema(): Schema {
    const fields = this.#columns.map((column): Field => {
      return { name: column.name, type: column.candidate.type, guessed: column.dtype === undefined };
    });
    return { fields, indexLevels: 0 };
  }
}

function namedColumns(names: readonly string[], options: CsvOptions): CsvColumn[] {
  const dtypes = new Map(Object.entries(options.dtypes ?? {}));
  const known = new Set(names);
  for (const name of dtypes.keys()) {
    if (!known.has(name)) throw unknownName("column", name, names, "It is named in dtypes.");
  }
  return names.map((name, index) => ({ name, index, dtype: dtypes.get(name) }));
}
