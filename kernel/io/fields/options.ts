// The options that the readers of CSV and JSON share, and how the options of text formats are checked.
import { checkOptions, DaskError, unknownName } from "../../base/errors.ts";
import { parseBytes } from "../../base/sizes.ts";
import { NUMERIC_TYPES, type NumericType } from "../../simd/numeric-types.ts";
import { FRAME_READ_OPTIONS, type FrameReadOptions } from "../frame-reader.ts";
import { encodingNamed } from "./encodings.ts";

export type ValueType = NumericType | "string" | "date" | "timestamp";

export const VALUE_TYPES: readonly string[] = [...NUMERIC_TYPES, "string", "date", "timestamp"];

/** How values are spelled. */
export interface ValueOptions {
  /** The decimal mark, `"."` or `","`. By default it is inferred for each column. */
  decimal?: "." | ",";
  /** The mark between thousands, such as `","`, `"."`, `" "` or `"'"`. By default it is inferred for each column. */
  thousands?: string;
  /** How dates are spelled, such as `"%d/%m/%Y"`, from `%Y %y %m %b %B %d %H %I %p %M %S %f %z %%`. */
  dateFormat?: string;
}

export interface TextReadOptions extends FrameReadOptions, Pick<ValueOptions, "dateFormat"> {
  /** Keeps only these columns. The others are never parsed. */
  columns?: readonly string[];
  /** The name that `TextDecoder` or Python has for it, such as `"latin1"`, `"shift_jis"` or `"utf-16"`. The default is `"utf-8"`. */
  encoding?: string;
  /** The bytes in a partition, as a number or text such as `"64MiB"`. It never changes the answer. */
  blocksize?: number | string;
  /** What a malformed row does. `"skip"` leaves it out and reports its line. The default is `"error"`. */
  onBadLines?: "error" | "skip";
}

export type Check = (name: string, value: unknown) => unknown;

/** A check for each option that `Options` adds to `Base`. */
export type Checks<Options, Base> = Record<Exclude<keyof Options, keyof Base>, Check>;

export const isText = (value: unknown): value is string => typeof value === "string";
export const matches = (pattern: RegExp) => (value: unknown) => isText(value) && pattern.test(value);

export function must(be: string, holds: (value: unknown) => boolean): Check {
  return (name, value) => {
    if (!holds(value)) throw new DaskError(`${name} must be ${be}, not ${JSON.stringify(value)}.`);
  };
}

export const checkNames = must("a list of distinct names", (names) => {
  return Array.isArray(names) && names.length > 0 && names.every(isText) && new Set(names).size === names.length;
});

export function checkTypes(known: readonly string[]): Check {
  return (name, dtypes) => {
    const isRecord = Object.prototype.toString.call(dtypes) === "[object Object]";
    must('an object such as { id: "string" }', () => isRecord)(name, dtypes);
    for (const type of Object.values(dtypes as Record<string, string>)) {
      if (!known.includes(type)) throw unknownName("column type", type, known);
    }
  };
}

export const LONGEST_DATE_FORMAT = 200;

const READ_CHECKS: Checks<TextReadOptions, FrameReadOptions> = {
  columns: must("a list of names", Array.isArray),
  encoding: must(
    'a name such as "utf-8", "latin1" or "shift_jis"',
    (name) => isText(name) && encodingNamed(name) !== undefined,
  ),
  dateFormat: must(
    `made of %Y %y %m %b %B %d %H %I %p %M %S %f %z, in at most ${LONGEST_DATE_FORMAT} characters`,
    (format) => {
      return (
        isText(format) && format.length <= LONGEST_DATE_FORMAT && /^(?=.*%)([^%\0]|%[YymbBdHIpMSfz%])+$/.test(format)
      );
    },
  ),
  blocksize: (name, size) => parseBytes(name, size as string),
  onBadLines: must('"error" or "skip"', matches(/^(error|skip)$/)),
};

export function runChecks(options: object, checks: Readonly<Record<string, Check>>): void {
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && Object.hasOwn(checks, name)) checks[name](name, value);
  }
}

export function checkReadOptions(caller: string, options: object, own: Readonly<Record<string, Check>>): void {
  const checks = { ...own, ...READ_CHECKS };
  checkOptions(caller, options, [...Object.keys(checks), ...FRAME_READ_OPTIONS]);
  runChecks(options, checks);
}
