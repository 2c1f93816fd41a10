// What tasks do with blocks: parse them into batches, or find the candidates that fit them.
import { DaskError, Disproved, quote } from "../../../base/errors.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import type { Column } from "../../../values/column.ts";
import type { FileBatch } from "../../frame-reader.ts";
import type { Block } from "../fields/blocks.ts";
import { type CandidateType, describeDoubt, NOTHING } from "../fields/candidate-types.ts";
import { ColumnParser, type Fields, type Misfit } from "../fields/columns.ts";
import { ENCODING_ADVICE, errorAt } from "../fields/input.ts";
import type { TextFormatArena } from "../fields/kernels.ts";
import type { MissingValues } from "../fields/missing.ts";
import type { ValueOptions } from "../fields/options.ts";
import { guessBorders } from "./borders.ts";
import {
  Candidates,
  type ColumnState,
  type CsvColumn,
  type FileFindings,
  type Finding,
  givesSameType,
} from "./column-types.ts";
import { BAD_QUOTE } from "./grammar.ts";
import { type CsvOptions, missingValuesOf } from "./options.ts";
import { type CsvFile, RowReader } from "./rows.ts";
import { looksNumeric } from "./sniff.ts";

export interface ScanParams {
  /** The id of the source's guess. */
  readonly guess: string;
  readonly files: readonly CsvFile[];
  /** Whether the blocks' borders are exact, and any rows to skip have been reported. */
  readonly hasBorders: boolean;
  readonly skipsBad: boolean;
  readonly missing: MissingValues;
  readonly valueOptions: ValueOptions;
}

export function scanParams(guess: string, files: readonly CsvFile[], options: CsvOptions): ScanParams {
  const { decimal, thousands, dateFormat, onBadLines } = options;
  const valueOptions = { decimal, thousands, dateFormat };
  return {
    guess,
    files,
    hasBorders: false,
    skipsBad: onBadLines === "skip",
    missing: missingValuesOf(options),
    valueOptions,
  };
}

/** A task reports only what to look into, since its block may have started at a wrong place. */
export type Doubt = { readonly about: "borders" } | { readonly about: "types"; readonly columns: readonly number[] };

/** How a column is read in one file. */
interface Plan {
  readonly state: ColumnState;
  readonly candidate: CandidateType;
  /** A candidate that the file's values have yet to rule out, if its own is only guessed from another file. */
  rival?: CandidateType;
}

/** A scan of more columns than this loads their text ahead, a few columns at a time. */
const WIDE = 64;
const WARMED_COLUMNS = 8;

const NEIGHBOURS = 10;
const AMOUNT_MARKS = /[$£¥€]/g;
const CODE = /^[\s"]*(0\d+|\+\d{7,})[\s"]*$/;

type ColumnParams = ScanParams & { readonly columns: readonly ColumnState[] };

export const READ_CSV = defineOperation<ColumnParams, readonly Block[]>("read-csv", ({ params, arg }) => {
  return new Stream<FileBatch>(async (sink) => {
    using scan = new Scan(params);
    await scan.parse(arg, params.columns, sink);
  });
});

export const SURVEY_CSV = defineOperation<ColumnParams, readonly Block[]>("survey-csv", async ({ params, arg }) => {
  using scan = new Scan(params);
  return await scan.survey(arg, params.columns);
});

/** One pass over some blocks, a window at a time. */
export class Scan implements Disposable {
  readonly #arena: TextFormatArena;
  readonly #params: ScanParams;
  readonly #reader: RowReader;
  readonly #parser: ColumnParser;
  readonly #candidates: Candidates;
  #file: CsvFile;
  /** The file's place in the dataset. */
  #place = 0;
  /** Whether the block surely started at a row. */
  #isSure = false;

  constructor(params: ScanParams) {
    this.#params = params;
    this.#file = params.files[0];
    this.#reader = new RowReader(params.skipsBad);
    this.#arena = this.#reader.arena;
    this.#parser = new ColumnParser(this.#arena, this.#arena.exports.parseCsvText, params.missing);
    this.#candidates = new Candidates(params.valueOptions);
  }

  async parse(blocks: readonly Block[], columns: readonly ColumnState[], sink: Sink<FileBatch>): Promise<void> {
    for (const { name, dtype, doubt, isSurveyed } of columns) {
      if (dtype === undefined || doubt === undefined) continue;
      if (!isSurveyed) throw this.#doubtTypes(columns);
      const subject = `The column ${quote(name)} of ${quote(this.#params.files[doubt.file].path)}`;
      throw new DaskError(`${subject} cannot be read as ${dtype}: ${describeDoubt(doubt.rivals)}`);
    }

    for (const block of blocks) {
      let plans: Plan[] | undefined;
      for await (const length of this.#windows(block)) {
        plans ??= columns.map((state) => this.#planFor(state));
        this.#parser.begin(
          columns.map(() => length),
          this.#reader.bytes,
        );
        const parsed: Column[] = [];
        for (const plan of plans) {
          const { state, candidate } = plan;
          const fields = this.#fieldsOf(state);
          if (columns.length > WIDE && parsed.length % WARMED_COLUMNS === 0)
            this.#arena.exports.warm(fields.entry, length);
          if (!state.isSurveyed && !this.#confirms(plan, fields)) throw this.#doubtTypes(columns);
          this.#arena.exports.setNaRule(state.keepsNa, state.marksEmptyRows);
          const column = this.#parser.parse(fields, candidate);
          if (typeof column !== "number") parsed.push(column);
          else if (candidate.parser !== "text" && !state.isSurveyed) throw this.#doubtTypes(columns);
          else throw await this.#misfitError(state, candidate, column);
        }
        if (!sink({ length, columns: parsed, file: this.#file.index })) return;
      }
    }
  }

  #planFor(state: ColumnState): Plan {
    const { candidate: model, byFile, isSurveyed } = state;
    const known = byFile[this.#place] ?? (isSurveyed || model.parser === "text" ? model : undefined);
    if (known) return { state, candidate: known };
    const candidates = this.#candidates.of(state, this.#file);
    const candidate =
      candidates.find(({ id }) => id === model.id) ?? candidates.find((each) => givesSameType(each, model)) ?? model;
    return {
      state,
      candidate,
      rival: candidate.isPresumed ? undefined : candidates.find(({ id }) => id === candidate.rival),
    };
  }

  /** Whether the window leaves a doubt as it is, and rules out the rival of a candidate that was guessed. */
  #confirms(plan: Plan, fields: Fields): boolean {
    const fits = (candidate: CandidateType): boolean => this.#parser.findMisfit(fields, candidate) === undefined;
    const { doubt } = plan.state;
    if (doubt) return doubt.file !== this.#place || doubt.rivals.every(fits);
    if (!plan.rival || fits(NOTHING)) return true;
    if (fits(plan.rival)) return false;
    plan.rival = undefined;
    return true;
  }

  /**
   * Finds the candidates that fit each column, in each block.
   * @param enough The bytes after which to stop. If it is given, candidates are tried only as far as a guess needs.
   */
  async survey(blocks: readonly Block[], columns: readonly CsvColumn[], enough?: number): Promise<FileFindings[]> {
    const found: FileFindings[] = [];
    let bytes = enough ?? Infinity;
    for (const block of blocks) {
      const findings: (Finding | undefined)[] = columns.map(() => undefined);
      const words = columns.map(() => 0);
      found.push({ file: block.file, columns: findings, words });
      for await (const length of this.#windows(block)) {
        for (const [at, column] of columns.entries()) {
          this.#parser.begin([length], this.#reader.bytes);
          findings[at] = this.#examine(column, findings[at], enough !== undefined);
          words[at] |= this.#surveyWords(column);
        }
        bytes -= this.#reader.bytes;
        if (bytes <= 0) return found;
      }
    }
    return found;
  }

  #examine(column: CsvColumn, known: Finding | undefined, isGuess: boolean): Finding | undefined {
    const fields = this.#fieldsOf(column);
    if (known?.fits === 0n || this.#parser.findMisfit(fields, NOTHING) === undefined) return known;
    const left = known?.fits.toString(2);
    let chosen: CandidateType | undefined;
    const rows = this.#candidates.of(column, this.#file).map((candidate, at) => {
      if (left && left[left.length - 1 - at] !== "1") return -1;
      if (isGuess && chosen && candidate.id !== chosen.rival) return Infinity;
      const row = this.#parser.findMisfit(fields, candidate);
      if (row === undefined) chosen ??= candidate;
      return row ?? Infinity;
    });
    const furthest = Math.max(...rows);
    if (furthest === Infinity || (column.dtype !== undefined && rows.length > 0)) {
      return { fits: BigInt(`0b${rows.reduce((bits, row) => `${Number(row === furthest)}${bits}`, "")}`) };
    }
    const isOdd = column.dtype === undefined && this.#isOddOneOut(furthest, column);
    return { fits: 0n, misfit: isOdd ? this.#valueAt(furthest, column) : undefined };
  }

  #surveyWords(column: CsvColumn): number {
    const { entry, stride, rows } = this.#fieldsOf(column);
    this.#arena.exports.aim(entry, stride, rows, 0, 0);
    return this.#arena.exports.surveyWords();
  }

  /** Yields the number of rows in each window that has any. */
  async *#windows(cut: Block): AsyncGenerator<number> {
    const { files, hasBorders, skipsBad } = this.#params;
    const reader = this.#reader;
    const file = (this.#file = files[(this.#place = cut.file)]);
    const block = hasBorders ? cut : await guessBorders(file, cut);
    if (!block) throw this.#doubtBorders();
    this.#isSure = hasBorders || block.start === file.start;
    for await (const _ of reader.windows(file, block.start, block.end)) {
      // A row that outgrows a window may be the rest of the file, seen from inside quotes.
      if (reader.bytes === 0 && !this.#isSure) throw this.#doubtBorders();
      const bad = reader.badRow;
      if (!hasBorders) {
        const mayBeCutShort = (bad?.fault === BAD_QUOTE || reader.endsOpen) && block.end !== file.end;
        // The walk that finds the borders reports rows that are skipped or filled.
        const isNews = (bad && skipsBad) || (reader.firstShortRow !== undefined && !file.dialect.hasShortRows);
        if (mayBeCutShort || isNews || (bad && !this.#isSure)) throw this.#doubtBorders();
      }
      if (reader.rows > 0) yield reader.rows;
    }
  }

  #fieldsOf({ index }: CsvColumn): Fields {
    return this.#reader.fields(this.#file.order?.[index] ?? index);
  }

  #valueAt(row: number, column: CsvColumn): string {
    return this.#parser.show(this.#fieldsOf(column), row);
  }

  /** Whether most values near a row are numbers or dates, unlike its own. Codes with leading zeros, and telephone numbers, are plainly text. */
  #isOddOneOut(row: number, column: CsvColumn): boolean {
    const first = Math.max(0, row - NEIGHBOURS);
    const count = Math.min(this.#reader.rows, row + NEIGHBOURS) - first;
    const values = Array.from({ length: count }, (_, at) => this.#valueAt(first + at, column));
    const numeric = values.filter((value) => looksNumeric(value.replace(AMOUNT_MARKS, "")));
    return 2 * numeric.length > count && !values.some((value) => CODE.test(value));
  }

  async #misfitError(state: ColumnState, candidate: CandidateType, row: Misfit): Promise<Error> {
    if (!this.#isSure) return this.#doubtBorders();
    const value = `${quote(this.#valueAt(row, state))} in the column ${quote(state.name)}`;
    const advice = `List it in naValues, or change dtypes${candidate.parser === "time" ? " or dateFormat" : ""}.`;
    const problem =
      candidate.parser === "text"
        ? `${value} is not UTF-8. ${ENCODING_ADVICE}`
        : `${value} is no ${state.dtype ?? candidate.type.kind}. ${advice}`;
    return errorAt(this.#file, this.#reader.positionOf(row), problem);
  }

  #doubtBorders(): Disproved {
    return new Disproved(this.#params.guess, { about: "borders" } satisfies Doubt);
  }

  #doubtTypes(read: readonly CsvColumn[]): Disproved {
    const columns = read.map((column) => column.index);
    return new Disproved(this.#params.guess, { about: "types", columns } satisfies Doubt);
  }

  [Symbol.dispose](): void {
    this.#reader[Symbol.dispose]();
  }
}
