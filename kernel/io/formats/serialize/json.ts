// Values of any type as JSON.
import type { Column } from "../../../values/column.ts";
import type { DataType, Field } from "../../../values/types.ts";
import { formatScalars } from "./scalars.ts";
import type { Cells, Formatter, Run, Sheet } from "./sheet.ts";
import { textFormatter } from "./text.ts";

/** A control character becomes \u0000. */
const MOST_BYTES_PER_BYTE = 6;

export function jsonFormatter(sheet: Sheet, type: DataType, missing = sheet.constant(["null"])): Formatter {
  const { exports } = sheet;
  if (type.kind === "struct") return objectFormatter(sheet, type.fields, "", missing);
  if (type.kind === "list") {
    const formatItems = jsonFormatter(sheet, type.item, missing);
    return (run) => {
      const offsets = (run.column.offsets as Int32Array).subarray(run.start, run.end + 1);
      const [column] = run.column.children as Column[];
      const [start, end] = [offsets[0], offsets[offsets.length - 1]];
      const items = formatItems({ column, start, end });
      const address = sheet.put(offsets);
      return sheet.fill(run, items.bytes + end - start + 2 * offsets.length, missing, () =>
        exports.joinItems(address, items.ends),
      );
    };
  }
  if (type.kind !== "string" && type.kind !== "binary") {
    return (run) => formatScalars(sheet, run, { isJson: true, decimalMark: ".", missing });
  }
  return textFormatter(sheet, missing, (run, { offsets, base, bytes }) => {
    const most = MOST_BYTES_PER_BYTE * bytes + 2 * (run.end - run.start);
    return sheet.fill(run, most, missing, () => exports.formatJsonText(offsets, base));
  });
}

/** @param ending Follows each object. */
export function objectFormatter(
  sheet: Sheet,
  fields: readonly Field[],
  ending: string,
  missing = sheet.constant(["null"]),
): Formatter {
  const formatters = fields.map(({ type }) => jsonFormatter(sheet, type, missing));
  const keys = fields.map(({ name }, at) => `${at === 0 ? "{" : ","}${JSON.stringify(name)}:`);
  const glue = sheet.constant([...keys, `${fields.length === 0 ? "{" : ""}}${ending}`]);
  return (run) => sheet.join(run, formatChildren(formatters, run), glue, missing);
}

export function formatChildren(formatters: readonly Formatter[], { column, start, end }: Run): Cells[] {
  return formatters.map((format, at) => format({ column: (column.children as Column[])[at], start, end }));
}
