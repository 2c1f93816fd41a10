// What tasks do with blocks: parse them into batches, or find the readings that fit them.
import { DaskError, Disproved, quote } from "../../base/errors.ts";
import type { Sink } from "../../graph/stream.ts";
import type { Column } from "../../values/column.ts";
import type { Block } from "../fields/blocks.ts";
import { ColumnParser, type Fields, type Misfit } from "../fields/columns.ts";
import { ENCODING_ADVICE, errorAt } from "../fields/input.ts";
import { describeDoubt, NOTHING, type Reading, rivalsAmong, TEXT } from "../fields/readings.ts";
import { WINDOW } from "../fields/windows.ts";
import type { FileBatch } from "../frame-reader.ts";
import { guessBorders } from "./borders.ts";
import { BAD_QUOTE, lendMachine } from "./machine.ts";
import { badRowError, type CsvFile, RowReader } from "./rows.ts";
import { looksNumeric } from "./sniff.ts";

/** What is known of a column. */
export interface ColumnState {
  readonly name: string;
  /** Its place in the dataset. */
  readonly index: number;
  /** The type that the user gave it. */
  readonly dtype?: string;
  /** The readings that fit every value seen. A declared column keeps one even if none does. */
  readonly fits: readonly Reading[];
  /** Whether every value has been seen. */
  readonly isSurveyed: boolean;
}

export interface ScanParams {
  /** The id of the source's guess. */
  readonly guess: string;
  readonly files: readonly CsvFile[];
  /** Whether the blocks' borders are exact, and any rows to skip have been reported. */
  readonly hasBorders: boolean;
  readonly skipsBad: boolean;
  readonly missingWords: readonly string[];
  readonly columns: readonly ColumnState[];
}

/** A task reports only what to look into, since its block may have started at a wrong place. */
export type Doubt = { readonly about: "borders" } | { readonly about: "types"; readonly columns: readonly number[] };

/** What some values say of a column. */
export interface Finding {
  /** The ids of the readings that they rule out. */
  ruledOut: string[];
  /** The value that ruled out the last one, if the column looks like numbers or dates without it. */
  misfit?: string;
}

/** A scan of more columns than this loads their text ahead, a few columns at a time. */
const WIDE = 64;
const WARMED_COLUMNS = 8;

const NEIGHBOURS = 10;
const AMOUNT_MARKS = /[$£¥€]/g;
const CODE = /^[\s"]*0\d+[\s"]*$/;

export function readingOf({ fits, dtype }: ColumnState): Reading {
  return fits.length === 0 || (dtype === undefined && rivalsAmong(fits).length > 0) ? TEXT : fits[0];
}

/** @param kept Some of the readings, in their order. */
function idsLeftOut(readings: readonly Reading[], kept: readonly Reading[]): string[] {
  const ids: string[] = [];
  for (let at = 0; at < readings.length; at++) if (readings[at] !== kept[at - ids.length]) ids.push(readings[at].id);
  return ids;
}

/** One pass over some blocks, a window at a time. */
export class Scan implements Disposable {
  readonly #machine = lendMachine();
  readonly #params: ScanParams;
  readonly #reader: RowReader;
  readonly #parser: ColumnParser;
  #file: CsvFile;
  /** Whether the block surely started at a row. */
  #isSure = false;

  constructor(params: ScanParams) {
    this.#params = params;
    this.#file = params.files[0];
    this.#reader = new RowReader(this.#machine, params.skipsBad);
    this.#parser = new ColumnParser(this.#machine, params.missingWords);
  }

  async parse(blocks: readonly Block[], sink: Sink<FileBatch>): Promise<void> {
    const { columns } = this.#params;
    const plans = columns.map((state) => ({ state, reading: readingOf(state), rivals: rivalsAmong(state.fits) }));
    for (const { state, rivals } of plans) {
      if (state.dtype === undefined || rivals.length === 0) continue;
      if (!state.isSurveyed) throw this.#doubtTypes();
      throw new DaskError(`The column ${quote(state.name)} cannot be read as ${state.dtype}: ${describeDoubt(rivals)}`);
    }

    for await (const length of this.#windows(blocks)) {
      this.#parser.begin(
        columns.map(() => length),
        this.#reader.bytes,
      );
      const parsed: Column[] = [];
      for (const { state, reading, rivals } of plans) {
        const fields = this.#fieldsOf(state);
        if (columns.length > WIDE && parsed.length % WARMED_COLUMNS === 0)
          this.#machine.exports.warm(fields.entry, length);
        const isRuledOut = (rival: Reading): boolean => this.#parser.findMisfit(fields, rival) !== undefined;
        if (!state.isSurveyed && rivals.some(isRuledOut)) throw this.#doubtTypes();
        const column = this.#parser.parse(fields, reading);
        if (typeof column === "number") throw await this.#misfitError(state, reading, column);
        parsed.push(column);
      }
      if (!sink({ length, columns: parsed, file: this.#file.index })) return;
    }
  }

  /**
   * Finds the readings that fit each column.
   * @param isSample Whether to look only at the first window or so, and only far enough down the readings to make a guess.
   */
  async survey(blocks: readonly Block[], isSample = false): Promise<Finding[]> {
    let bytes = isSample ? WINDOW / 2 : Infinity;
    const { columns } = this.#params;
    const fits = columns.map((column) => column.fits);
    const misfits: (string | undefined)[] = [];
    for await (const length of this.#windows(blocks)) {
      this.#parser.begin([length], this.#reader.bytes);
      for (const [at, state] of columns.entries()) {
        const fields = this.#fieldsOf(state);
        if (fits[at].length === 0 || this.#parser.findMisfit(fields, NOTHING) === undefined) continue;
        let chosen: Reading | undefined;
        const rows = fits[at].map((reading) => {
          if (isSample && chosen && reading.id !== chosen.rival) return Infinity;
          const row = this.#parser.findMisfit(fields, reading);
          if (row === undefined) chosen ??= reading;
          return row ?? Infinity;
        });
        const furthest = Math.max(...rows);
        const keepsOne = furthest === Infinity || state.dtype !== undefined;
        fits[at] = fits[at].filter((_, reading) => keepsOne && rows[reading] === furthest);
        if (!keepsOne && this.#isOddOneOut(furthest, state)) misfits[at] = this.#valueAt(furthest, state);
      }
      bytes -= this.#reader.bytes;
      if (bytes <= 0) break;
    }
    return columns.map((column, at) => ({ ruledOut: idsLeftOut(column.fits, fits[at]), misfit: misfits[at] }));
  }

  /** Yields the number of rows in each window that has any. */
  async *#windows(blocks: readonly Block[]): AsyncGenerator<number> {
    const { files, hasBorders, skipsBad } = this.#params;
    const reader = this.#reader;
    for (const cut of blocks) {
      const file = (this.#file = files[cut.file]);
      const block = hasBorders ? cut : await guessBorders(file, cut);
      if (!block) throw this.#doubtBorders();
      this.#isSure = hasBorders || block.start === file.start;
      for await (const _ of reader.windows(file, block.start, block.end)) {
        // A row that outgrows a window may be the rest of the file, seen from inside quotes.
        if (reader.bytes === 0 && !this.#isSure) throw this.#doubtBorders();
        const bad = reader.badCount > 0 ? reader.badRows()[0] : undefined;
        if (bad && !hasBorders) {
          const mayBeCutShort = bad.fault === BAD_QUOTE && block.end !== file.end;
          if (skipsBad || mayBeCutShort || !this.#isSure) throw this.#doubtBorders();
        }
        if (reader.rows > 0) yield reader.rows;
        if (bad && !skipsBad) throw await badRowError(file, bad);
      }
    }
  }

  #fieldsOf({ index }: ColumnState): Fields {
    return this.#reader.fields(this.#file.order?.[index] ?? index);
  }

  #valueAt(row: number, state: ColumnState): string {
    return this.#parser.show(this.#fieldsOf(state), row);
  }

  /** Whether most values near a row are numbers or dates, unlike its own. Codes with leading zeros are plainly text. */
  #isOddOneOut(row: number, state: ColumnState): boolean {
    const first = Math.max(0, row - NEIGHBOURS);
    const count = Math.min(this.#reader.rows, row + NEIGHBOURS) - first;
    const values = Array.from({ length: count }, (_, at) => this.#valueAt(first + at, state));
    const numeric = values.filter((value) => looksNumeric(value.replace(AMOUNT_MARKS, "")));
    return 2 * numeric.length > count && !values.some((value) => CODE.test(value));
  }

  async #misfitError(state: ColumnState, reading: Reading, row: Misfit): Promise<Error> {
    if (reading !== TEXT && !state.isSurveyed) return this.#doubtTypes();
    if (!this.#isSure) return this.#doubtBorders();
    const value = `${quote(this.#valueAt(row, state))} in the column ${quote(state.name)}`;
    const advice = `List it in naValues, or change dtypes${reading.parser === "time" ? " or dateFormat" : ""}.`;
    const problem =
      reading === TEXT
        ? `${value} is not UTF-8. ${ENCODING_ADVICE}`
        : `${value} is no ${state.dtype ?? reading.type.kind}. ${advice}`;
    return errorAt(this.#file, this.#reader.positionOf(row), problem);
  }

  #doubtBorders(): Disproved {
    return new Disproved(this.#params.guess, { about: "borders" } satisfies Doubt);
  }

  #doubtTypes(): Disproved {
    const columns = this.#params.columns.map((column) => column.index);
    return new Disproved(this.#params.guess, { about: "types", columns } satisfies Doubt);
  }

  [Symbol.dispose](): void {
    this.#machine[Symbol.dispose]();
  }
}
