// The options that the readers of CSV and JSON share, and how the options of text formats are checked.
import { DaskError, unknownName } from "../../../base/errors.ts";
import { parseBytes } from "../../../base/sizes.ts";
import { NUMERIC_TYPES, type NumericType } from "../../../values/numeric-types.ts";
import type { FrameReadOptions } from "../../frame-reader.ts";
import { encodingNamed } from "./encodings.ts";

export type ValueType = NumericType | "string" | "date" | "timestamp";

export const VALUE_TYPES: readonly string[] = [...NUMERIC_TYPES, "string", "date", "timestamp"];

/** How values are written. */
export interface ValueOptions {
  /** The decimal mark, `"."` or `","`. By default it is inferred for each column. */
  decimal?: "." | ",";
  /** The mark between thousands, such as `","`, `"."`, `" "` or `"'"`. By default it is inferred for each column. */
  thousands?: string;
  /** How dates are written, such as `"%d/%m/%Y"`, from `%Y %y %m %b %B %d %H %I %p %M %S %f %z %%`. */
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

export type Check<Value> = (name: string, value: Value) => unknown;

/** What some options must be, beyond their types. */
export type Checks<Options> = { readonly [Name in keyof Options]?: Check<NonNullable<Options[Name]>> };

export const matches = (pattern: RegExp) => (text: string) => pattern.test(text);

export function must<Value>(be: string, holds: (value: Value) => boolean): Check<Value> {
  return (name, value) => {
    if (!holds(value)) throw new DaskError(`${name} must be ${be}, not ${JSON.stringify(value)}.`);
  };
}

export const checkNames = must<readonly string[]>(
  "a list of distinct names",
  (names) => names.length > 0 && new Set(names).size === names.length,
);

export function checkTypes(known: readonly string[]): Check<Readonly<Record<string, string>>> {
  return (_, dtypes) => {
    for (const type of Object.values(dtypes)) {
      if (!known.includes(type)) throw unknownName("column type", type, known);
    }
  };
}

export const LONGEST_DATE_FORMAT = 200;

export const READ_CHECKS: Checks<TextReadOptions> = {
  encoding: must('a name such as "utf-8", "latin1" or "shift_jis"', (name) => encodingNamed(name) !== undefined),
  dateFormat: must(
    `made of %Y %y %m %b %B %d %H %I %p %M %S %f %z, in at most ${LONGEST_DATE_FORMAT} characters`,
    (format) => format.length <= LONGEST_DATE_FORMAT && /^(?=.*%)([^%\0]|%[YymbBdHIpMSfz%])+$/.test(format),
  ),
  blocksize: parseBytes,
};

export function runChecks<Options extends object>(options: Options, checks: Checks<NoInfer<Options>>): void {
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined) checks[name as keyof Options]?.(name, value as NonNullable<Options[keyof Options]>);
  }
}
