import { checkCount, checkFlag, DaskError, quote } from "../../base/errors.ts";
import {
  checkNames,
  checkReadOptions,
  type Checks,
  checkTypes,
  isText,
  matches,
  must,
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
  /** Whether the first row holds the column names. It does, unless `names` is given. */
  header?: boolean;
  /** The column names, for files without a header. With `header: true` they replace the header's. */
  names?: readonly string[];
  /** How many lines come before the table in each file. By default a title is found and skipped. */
  skipRows?: number;
  /** Reads only this many rows. */
  nrows?: number;
  /** More words that stand for a missing value. */
  naValues?: string | number | readonly (string | number)[];
  /** Whether pandas' words, such as `NA` and `null`, stand for a missing value. They do by default. */
  keepDefaultNa?: boolean;
  /** Whether a row of bare separators is a row of missing values. By default it is skipped, as a blank line is. */
  keepEmptyRows?: boolean;
  /** Whether to drop the apostrophe that `toCsv` puts before a formula. The default is `true`. */
  escapeFormulas?: boolean;
}

const MISSING_WORDS = [
  ...["#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN"],
  ...["<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"],
];

/** The parser keeps a word's length in one byte. */
export const LONGEST_WORD = 250;

export const checkSep = must(
  "one ASCII character that is no letter, digit or quote",
  matches(/^(?!["\r\n\0\dA-Za-z])\p{ASCII}$/u),
);
export const checkDecimal = must('"." or ","', matches(/^[.,]$/));

const CHECKS: Checks<CsvOptions, TextReadOptions> = {
  sep: checkSep,
  dtypes: checkTypes(VALUE_TYPES),
  decimal: checkDecimal,
  thousands: must(`one of , . ' _ or a space`, matches(/^[,.'_ \u00a0\u202f]$/)),
  header: must("true or false (skipRows passes over lines above the header)", (value) => typeof value === "boolean"),
  names: checkNames,
  skipRows: checkCount,
  nrows: checkCount,
  naValues: must(`a list of words of at most ${LONGEST_WORD} bytes`, (words) => {
    return [words]
      .flat()
      .every((word) => (isText(word) ? Buffer.byteLength(word) <= LONGEST_WORD : isFinite(word as number)));
  }),
  keepDefaultNa: checkFlag,
  keepEmptyRows: checkFlag,
  escapeFormulas: checkFlag,
};

export function checkCsvOptions(options: CsvOptions): void {
  checkReadOptions("readCsv", options, CHECKS);
  if (options.decimal !== undefined && options.decimal === options.thousands) {
    throw new DaskError(`decimal and thousands cannot both be ${quote(options.decimal)}.`);
  }
}

export function missingWordsOf({ naValues = [], keepDefaultNa = true }: CsvOptions): string[] {
  // A column of floats spells -999 as -999.0.
  const stated = [naValues]
    .flat()
    .flatMap((word) => (/^-?\d+$/.test(`${word}`) ? [`${word}`, `${word}.0`] : `${word}`));
  return [...(keepDefaultNa ? MISSING_WORDS : []), ...stated].filter(Boolean);
}
