// Chooses each column's type, and the candidate that gives it in each file. A file's own values alone decide how they
// are read, so no other file can change what they mean.
import { getOrInsert } from "../../../base/maps.ts";
import { typeName } from "../../../values/types.ts";
import { candidatesFor, type CandidateType, NOTHING, rivalsAmong, TEXT } from "../fields/candidate-types.ts";
import type { ValueOptions, ValueType } from "../fields/options.ts";
import type { CsvFile } from "./rows.ts";
import { hasDoubtfulNa, holdsCodes, keptWordIn } from "./words.ts";

export interface CsvColumn {
  readonly name: string;
  /** Its place in the dataset. */
  readonly index: number;
  /** The type that the user gave it. */
  readonly dtype?: ValueType;
}

/** What is known of a column. Files are named by their place in the dataset. */
export interface ColumnState extends CsvColumn {
  /** The first file's candidate. A file of which nothing has been seen is guessed to be written alike. */
  readonly candidate: CandidateType;
  /** The files' own candidates, which all give the same type. After a survey, only those that differ from the first. */
  readonly byFile: Readonly<Record<number, CandidateType>>;
  /** A file whose values have not decided between two candidates. */
  readonly doubt?: { readonly file: number; readonly rivals: readonly CandidateType[] };
  /** Whether NA is one of its codes, and no missing value. */
  readonly keepsNa: boolean;
  /** Whether it leads a table of only text, in which dask-ts 0.3 wrote a row with no value as NA and separators. */
  readonly marksEmptyRows: boolean;
  /** A word that was kept as text, though pandas takes it for a missing value. */
  readonly keptWord?: string;
  /** Whether every value has been seen. */
  readonly isSurveyed: boolean;
}

/** What some values of one file say of a column. */
export interface Finding {
  /** A bit for each candidate that fits them. A declared column keeps one even if none does. */
  readonly fits: bigint;
  /** The value that ruled out the last one, if the column looks like numbers or dates without it. */
  readonly misfit?: string;
}

/** The findings for each of some columns, save those that have no value there. */
export interface FileFindings {
  readonly file: number;
  readonly columns: readonly (Finding | undefined)[];
  /** For each column, the bits of `Seen`. */
  readonly words: readonly number[];
}

/** The candidates to try on a column of a file, in order of preference. */
export class Candidates {
  readonly #lists = new Map<string, readonly CandidateType[]>();

  constructor(readonly options: ValueOptions) {}

  /** @param fits A bit for each of them that is wanted, if not all are. */
  of(column: CsvColumn, file: CsvFile, fits?: bigint): readonly CandidateType[] {
    const { sep } = file.dialect;
    return getOrInsert(this.#lists, `${sep} ${column.dtype} ${fits}`, () =>
      fits === undefined
        ? candidatesFor(column.dtype, this.options, sep)
        : this.of(column, file).filter((_, at) => hasBit(fits, at)),
    );
  }
}

const hasBit = (bits: bigint, at: number): boolean => ((bits >> BigInt(at)) & 1n) === 1n;

export const givesSameType = (a: CandidateType, b: CandidateType): boolean => typeName(a.type) === typeName(b.type);

export class TypeChooser {
  readonly #candidates: Candidates;
  /** The files in which some column has decimal commas. */
  readonly #withCommas = new Set<number>();
  /** What the sample shows of its columns that are not text: whether there are any, and whether one has NA. */
  readonly #sample = { hasNumbers: false, hasMissingNa: false };

  constructor(
    readonly files: readonly CsvFile[],
    options: ValueOptions,
  ) {
    this.#candidates = new Candidates(options);
  }

  choose(columns: readonly CsvColumn[], findings: readonly FileFindings[], isSurveyed: boolean): ColumnState[] {
    const fitsOfColumns = columns.map((column, at) => this.#fitsByFile(column, at, findings));
    for (const [file, fits] of fitsOfColumns.flatMap((byFile) => [...byFile])) {
      if (fits.at(0)?.style?.[0] === "," && rivalsAmong(fits).length === 0) this.#withCommas.add(file);
    }
    const chosen = columns.map(({ name, index, dtype }, at) => {
      const column = { name, index, dtype };
      const words = findings.map(({ file, words }) => ({ seen: words[at], dialect: this.files[file].dialect }));
      return { words, state: { ...column, ...this.#candidatesOf(column, [...fitsOfColumns[at]], isSurveyed) } };
    });
    // A survey sees only the columns in use, which must not change how another is read.
    for (const { state, words } of isSurveyed ? [] : chosen) {
      if (state.candidate === TEXT || state.candidate === NOTHING) continue;
      this.#sample.hasNumbers = true;
      this.#sample.hasMissingNa ||= words.some(hasDoubtfulNa);
    }
    return chosen.map(({ state, words }) => {
      const keepsNa = !this.#sample.hasMissingNa && holdsCodes(words);
      const marksEmptyRows = keepsNa && state.index === 0 && !this.#sample.hasNumbers;
      const keptWord = state.candidate === TEXT ? keptWordIn(words, keepsNa && !marksEmptyRows) : undefined;
      return { ...state, keepsNa, marksEmptyRows, keptWord, isSurveyed };
    });
  }

  #fitsByFile(column: CsvColumn, at: number, findings: readonly FileFindings[]): Map<number, readonly CandidateType[]> {
    const masks = new Map<number, bigint>();
    for (const { file, columns } of findings) {
      const fits = columns[at]?.fits;
      if (fits === undefined) continue;
      const before = masks.get(file) ?? fits;
      masks.set(file, column.dtype ? before & fits || before : before & fits);
    }
    return new Map(Array.from(masks, ([file, mask]) => [file, this.#candidates.of(column, this.files[file], mask)]));
  }

  #candidatesOf(
    column: CsvColumn,
    seen: readonly [file: number, fits: readonly CandidateType[]][],
    isSurveyed: boolean,
  ): Pick<ColumnState, "candidate" | "byFile" | "doubt"> {
    if (seen.length === 0) return { candidate: this.#candidates.of(column, this.files[0]).at(0) ?? TEXT, byFile: {} };
    const like = (model: CandidateType, fits: readonly CandidateType[]): CandidateType | undefined =>
      fits.find((candidate) => candidate.parser === fits[0].parser && givesSameType(candidate, model));
    const [[, first]] = seen;
    const shared = first.find((model) => seen.every(([, fits]) => like(model, fits)));
    const candidate = shared ?? (column.dtype ? first.at(0) : undefined);
    if (!candidate) return { candidate: TEXT, byFile: {} };

    for (const [file, fits] of seen) {
      const rivals = rivalsAmong(fits, this.#withCommas.has(file));
      if (rivals.length > 0) return { candidate: column.dtype ? candidate : TEXT, byFile: {}, doubt: { file, rivals } };
    }
    const own = seen.map(([file, fits]): [number, CandidateType] => [file, like(candidate, fits) ?? candidate]);
    return { candidate, byFile: Object.fromEntries(isSurveyed ? own.filter(([, each]) => each !== candidate) : own) };
  }
}
