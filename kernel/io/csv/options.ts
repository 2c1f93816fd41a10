import { checkCount, checkOptions, DaskError, quote, unknownName } from "../../base/errors.ts";
import { parseBytes } from "../../base/sizes.ts";
import { NUMERIC_TYPES, type NumericType } from "../../simd/numeric-types.ts";

export type CsvType = NumericType | "string" | "date" | "timestamp";

export interface CsvOptions {
  /** Keeps only these columns. The others are never parsed. */
  columns?: readonly string[];
  /** The types of some columns, by name. A value that does not fit is an error. The other types are inferred. */
  dtypes?: Readonly<Record<string, CsvType>>;
  /** The character between fields. By default each file's own: a comma, semicolon, tab or bar. */
  sep?: string;
  /** The decimal mark, `"."` or `","`. By default it is inferred for each column. */
  decimal?: "." | ",";
  /** The mark between thousands, such as `","`, `"."`, `" "` or `"'"`. By default it is inferred for each column. */
  thousands?: string;
  /** A name that `TextDecoder` knows, such as `"latin1"`, `"shift_jis"` or `"utf-16"`. The default is `"utf-8"`. */
  encoding?: string;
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
  /** How dates are spelled, such as `"%d/%m/%Y"`, from `%Y %y %m %b %B %d %H %I %p %M %S %f %z %%`. */
  dateFormat?: string;
  /** The bytes in a partition, as a number or text such as `"64MiB"`. It never changes the answer. */
  blocksize?: number | string;
  /** Adds a column with each row's file, under this name or `"path"`. */
  includePathColumn?: boolean | string;
  /** What a malformed row does. `"skip"` leaves it out and reports its line. The default is `"error"`. */
  onBadLines?: "error" | "skip";
}

const TYPES = [...NUMERIC_TYPES, "string", "date", "timestamp"];

const MISSING_WORDS = [
  ...["#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN"],
  ...["<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"],
];

/** The parser keeps a word's length in one byte. */
const LONGEST_WORD = 250;

type Check = (name: string, value: unknown) => unknown;

const isText = (value: unknown): value is string => typeof value === "string";
const isFlag = (value: unknown): boolean => typeof value === "boolean";
const matches = (pattern: RegExp) => (value: unknown) => isText(value) && pattern.test(value);

function must(be: string, holds: (value: unknown) => boolean): Check {
  return (name, value) => {
    if (!holds(value)) throw new DaskError(`${name} must be ${be}, not ${JSON.stringify(value)}.`);
  };
}

const CHECKS: Record<keyof CsvOptions, Check> = {
  sep: must("one ASCII character that is no letter, digit or quote", matches(/^(?!["\r\n\0\dA-Za-z])\p{ASCII}$/u)),
  columns: must("a list of names", Array.isArray),
  dtypes: checkTypes,
  decimal: must('"." or ","', matches(/^[.,]$/)),
  thousands: must(`one of , . ' _ or a space`, matches(/^[,.'_ \u00a0\u202f]$/)),
  encoding: must('a name such as "utf-8", "latin1" or "shift_jis"', isEncoding),
  header: must("true or false (skipRows passes over lines above the header)", isFlag),
  names: must("a list of distinct names", (names) => {
    return Array.isArray(names) && names.length > 0 && names.every(isText) && new Set(names).size === names.length;
  }),
  skipRows: checkCount,
  nrows: checkCount,
  naValues: must(`a list of words of at most ${LONGEST_WORD} bytes`, (words) => {
    return [words]
      .flat()
      .every((word) => (isText(word) ? Buffer.byteLength(word) <= LONGEST_WORD : isFinite(word as number)));
  }),
  keepDefaultNa: must("true or false", isFlag),
  dateFormat: must("made of %Y %y %m %b %B %d %H %I %p %M %S %f %z", matches(/^(?=.*%)([^%\0]|%[YymbBdHIpMSfz%])+$/)),
  blocksize: (name, size) => parseBytes(name, size as string),
  includePathColumn: must("true, false or a name", (value) => isFlag(value) || isText(value)),
  onBadLines: must('"error" or "skip"', matches(/^(error|skip)$/)),
};

function checkTypes(name: string, dtypes: unknown): void {
  const isRecord = Object.prototype.toString.call(dtypes) === "[object Object]";
  must('an object such as { id: "string" }', () => isRecord)(name, dtypes);
  for (const type of Object.values(dtypes as Record<string, string>)) {
    if (!TYPES.includes(type)) throw unknownName("CSV column type", type, TYPES);
  }
}

function isEncoding(name: unknown): boolean {
  try {
    return isText(name) && Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

export function checkCsvOptions(options: CsvOptions): void {
  checkOptions("readCsv", options, Object.keys(CHECKS));
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined) CHECKS[name as keyof CsvOptions](name, value);
  }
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
