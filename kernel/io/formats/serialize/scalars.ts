// Numbers and times as text, which CSV and JSON write nearly alike.
import { isFloat, itemSize, type NumericType } from "../../../values/numeric-types.ts";
import { isLongDecimal, storageType, TICKS_PER_SECOND } from "../../../values/types.ts";
import type { Cells, Run, Sheet } from "./sheet.ts";

export interface ScalarStyle {
  readonly isJson: boolean;
  readonly decimalMark: string;
  readonly missing: Cells;
}

/** No integer, float or time is longer, nor a decimal without its zeros. */
const LONGEST = 56;

export function formatScalars(sheet: Sheet, run: Run, { isJson, decimalMark, missing }: ScalarStyle): Cells {
  const { exports } = sheet;
  const { column, start, end } = run;
  const { type } = column;
  const mark = decimalMark.charCodeAt(0);
  const fill = (format: () => void, zeros = 0): Cells =>
    sheet.fill(run, (LONGEST + zeros) * (end - start), missing, format);
  if (type.kind === "bool") {
    const bits = sheet.putBits(column.values as Uint8Array, run);
    return fill(() => exports.formatBooleans(bits));
  }
  const words = isLongDecimal(type) ? 2 : 1;
  const values = sheet.put(column.values.subarray(words * start, words * end));
  switch (type.kind) {
    case "decimal":
      return fill(() => exports.formatDecimals(values, 8 * words, type.scale, mark), Math.abs(type.scale));
    case "date":
      return fill(() => exports.formatDates(values, isJson));
    case "duration":
      return fill(() => exports.formatDurations(values, Number(TICKS_PER_SECOND[type.unit]), isJson));
    case "timestamp": {
      const ticks = Number(TICKS_PER_SECOND[type.unit]);
      const offsets = type.zone === null ? 0 : sheet.putZoneOffsets(run, type.zone);
      return fill(() => exports.formatTimestamps(values, ticks, offsets, isJson));
    }
    default: {
      const kind = storageType(type) as NumericType;
      if (isFloat(kind)) return fill(() => exports.formatFloats(values, kind === "float64", mark, isJson));
      return fill(() => exports.formatIntegers(values, itemSize(kind), kind.startsWith("int")));
    }
  }
}
