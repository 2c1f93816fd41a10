import { DaskError } from "../../../base/errors.ts";
import { fieldNames } from "../../../frame/plan/schema.ts";
import type { Schema } from "../../../values/types.ts";
import type { LineWriteOptions } from "../serialize/lines.ts";

export interface CsvWriteOptions extends LineWriteOptions {
  /** The character between fields: a tab if the path ends in `.tsv`, and otherwise a comma. */
  readonly sep?: string;
  /** Whether each file begins with the names, as it does by default; or other names for the columns. */
  readonly header?: boolean | readonly string[];
  /** What a missing value is written as. By default it is nothing. */
  readonly naRep?: string;
  /** The decimal mark. */
  readonly decimal?: "." | ",";
  /** A fixed number of decimals, such as `"%.2f"`. By default a float gets the fewest digits that read back exactly. */
  readonly floatFormat?: string;
  /** Which values get quotes. By default, those that need them. */
  readonly quoting?: "minimal" | "nonnumeric" | "all";
  /** The default is `"\n"` on every system. */
  readonly lineterminator?: "\n" | "\r\n";
  /** `"utf-8-sig"` adds the byte order mark by which Excel knows UTF-8. */
  readonly encoding?: "utf-8" | "utf8" | "utf_8" | "utf-8-sig" | "utf_8_sig";
  /** Whether text that a spreadsheet would run gets an apostrophe before it, which `readCsv` drops. It does by default. */
  readonly escapeFormulas?: boolean;
}

/** Returns nothing if there is to be no header. */
export function headerNames(schema: Schema, { header = true }: CsvWriteOptions): string[] | undefined {
  const names = fieldNames(schema);
  if (typeof header === "boolean") return header ? names : undefined;
  const count = names.length - schema.indexLevels;
  if (header.length !== count) throw new DaskError(`header has ${header.length} names for ${count} columns.`);
  return [...names.slice(0, schema.indexLevels), ...header];
}
