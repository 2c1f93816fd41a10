import { checkCount, DaskError, quote } from "../../../base/errors.ts";
import type { MissingValues } from "../fields/missing.ts";
import {
  checkNames,
  type Checks,
  checkTypes,
  matches,
  must,
  READ_CHECKS,
  runChecks,
  type TextReadOptions,
  VALUE_TYPES,
  type ValueOptions,
  type ValueType,
} from "../fields/options.ts";

export interface CsvOptions extends TextReadOptions, ValueOptions {
  /** The types of some columns, by name. A value that does not fit is an error. The other types are inferred. */
  dtypes?: Readonly<Record<string, ValueType>>;
  /** The character between fields. By default each file's own: a comma, semicolon, tab or bar. */
  sep?: string;
  /** Whether quotes may enclose fields, or are text (`"none"`). By default they may, and between tabs a doubt is an error. */
  quoting?: "minimal" | "none";
  /** A character, such as `"#"`, from which the rest of a line is ignored, unless it stands in quotes. */
  comment?: string;
  /** A character, such as a backslash, that makes plain text of the next one, even a quote or a separator. */
  escapechar?: string;
  /** Whether the first row holds the column names. It does, unless `names` is given. */
  header?: boolean;
  /** The column names, for files without a header. With `header: true` they replace the header's. */
  names?: readonly string[];
  /** How many lines come before the table in each file. By default a title is found and skipped. */
  skipRows?: number;
  /** Reads only this many rows. */
  nrows?: number;
  /** More words that stand for a missing value. A number does so in any notation. */
  naValues?: string | number | readonly (string | number)[];
  /** Whether pandas' words stand for a missing value. By default they do, save `None` among text and `NA` among codes such as `DE`. */
  keepDefaultNa?: boolean;
  /** Whether a row of bare separators is a row of missing values. By default it is skipped, as a blank line is. */
  keepEmptyRows?: boolean;
  /** Whether to drop the apostrophe that `toCsv` puts before a formula. The default is `true`. */
  escapeFormulas?: boolean;
}

const MISSING_WORDS = [
  ...["#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN"],
  ...["<NA>", "N/A", "NULL", "NaN", "n/a", "nan", "null"],
];
/** The rest of pandas' words, which are also a code and a category. */
const MISSING_NAMES = ["NA", "None"];

/** The parser keeps a word's length in one byte. */
export const LONGEST_WORD = 250;

export const checkSep = must(
  "one ASCII character that is no letter, digit or quote",
  matches(/^(?!["\r\n\0\dA-Za-z])\p{ASCII}$/u),
);
const checkMark = must("one ASCII character that is no space or quote", matches(/^(?!")[!-~]$/));

const CHECKS: Checks<CsvOptions> = {
  ...READ_CHECKS,
  sep: checkSep,
  comment: checkMark,
  escapechar: checkMark,
  dtypes: checkTypes(VALUE_TYPES),
  thousands: must(`one of , . ' _ or a space`, matches(/^[,.'_ \u00a0\u202f]$/)),
  names: checkNames,
  skipRows: checkCount,
  nrows: checkCount,
  naValues: must(`a list of words of at most ${LONGEST_WORD} bytes`, (words) => {
    return [words]
      .flat()
      .every((word) => (typeof word === "string" ? Buffer.byteLength(word) <= LONGEST_WORD : isFinite(word)));
  }),
};

const DISTINCT = [
  ["decimal", "thousands"],
  ["sep", "comment"],
  ["sep", "escapechar"],
  ["comment", "escapechar"],
] as const;

export function checkCsvOptions(options: CsvOptions): void {
  runChecks(options, CHECKS);
  for (const [one, other] of DISTINCT) {
    const mark = options[one];
    if (mark !== undefined && mark === options[other])
      throw new DaskError(`${one} and ${other} cannot both be ${quote(mark)}.`);
  }
}

export function missingValuesOf({ naValues = [], keepDefaultNa, decimal }: CsvOptions): MissingValues {
  const stated = [naValues].flat().flatMap((value) => {
    const word = String(value);
    // A column of text is not parsed, so the usual format of a whole float is listed too.
    if (/^-?\d+$/.test(word)) return [word, `${word}.0`];
    const hasDecimalComma = /^-?\d+,\d+$/.test(word) && (decimal ? decimal === "," : !/,\d{3}$/.test(word));
    return hasDecimalComma ? [word, word.replace(",", ".")] : word || [];
  });
  if (keepDefaultNa === undefined) return { words: [...MISSING_WORDS, ...stated], names: MISSING_NAMES };
  return { words: keepDefaultNa ? [...MISSING_WORDS, ...MISSING_NAMES, ...stated] : stated, names: [] };
}
