// Columns as text that stands for their values: whole, and different wherever the values are.
import { isUtf8 } from "node:buffer";
import { inspect } from "node:util";
import { bytesOf } from "../../base/bytes.ts";
import { DaskError } from "../../base/errors.ts";
import type { Column } from "../../values/column.ts";
import { isNumericType } from "../../values/numeric-types.ts";
import { isValid } from "../select/validity.ts";
import { displayColumn, displayerOf } from "./display.ts";
import { readerOf } from "./to-values.ts";

type Format = (row: number) => string;

/** Bytes are read as UTF-8, and lists and structs become JSON. A missing value is `null`. */
export function castToText(column: Column): (string | null)[] {
  if (column.type.kind !== "binary" && !column.children) return displayColumn(column);
  const format = column.children ? jsonFormat(column) : utf8Format(column);
  return Array.from({ length: column.length }, (_, row) => (isValid(column, row) ? format(row) : null));
}

function utf8Format(column: Column): Format {
  const read = readerOf(column);
  return (row) => {
    const bytes = bytesOf(read(row) as Uint8Array);
    if (isUtf8(bytes)) return bytes.toString();
    throw new DaskError(`The bytes ${inspect(bytes)} are not UTF-8, so they cannot be text. Decode them with map().`);
  };
}

function jsonFormat(column: Column): Format {
  const format = presentJsonFormat(column);
  return (row) => (isValid(column, row) ? format(row) : "null");
}

/** Numbers keep every digit. Infinities, times and bytes are strings. */
function presentJsonFormat(column: Column): Format {
  const { type, offsets, children = [] } = column;
  const formats = children.map(jsonFormat);
  if (type.kind === "struct") {
    const keys = type.fields.map(({ name }) => JSON.stringify(name));
    return (row) => `{${keys.map((key, at) => `${key}:${formats[at](row)}`).join()}}`;
  }
  if (type.kind === "list") {
    const ends = offsets as Int32Array;
    return (row) =>
      `[${Array.from({ length: ends[row + 1] - ends[row] }, (_, at) => formats[0](ends[row] + at)).join()}]`;
  }
  const format = type.kind === "binary" ? utf8Format(column) : displayerOf(column);
  const isBare = isNumericType(type.kind) || type.kind === "decimal";
  return (row) => {
    const text = format(row);
    return isBare && !text.endsWith("Infinity") ? text : JSON.stringify(text);
  };
}
