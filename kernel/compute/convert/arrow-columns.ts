// Reads Arrow arrays as columns, in place wherever the layouts agree.
import { DaskError } from "../../base/errors.ts";
import type { Allocate } from "../../values/allocate.ts";
import { type ArrowField, columnType, NUMBER_FORMATS, splitFormat } from "../../values/arrow-types.ts";
import type { Column } from "../../values/column.ts";
import { allocate, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { MS_PER_DAY } from "../../values/time.ts";
import { type DataType, type DecimalType, INT32, isLongDecimal, storageType } from "../../values/types.ts";
import { resizeDecimals } from "../decimal/arithmetic.ts";
import { castColumn, firstRowWhere } from "../elementwise/cast.ts";
import { apply, cast, input, type IrNode } from "../elementwise/ir.ts";
import { misfits } from "../elementwise/misfits.ts";
import { checkExtent } from "../select/gather.ts";
import { offsetsFromZero } from "../select/slice.ts";
import { NO_VALUES, take } from "../select/take.ts";
import { bothValid, fillMissing, markNaNsMissing } from "../select/validity.ts";
import { bitsOf, evenOffsets, halvesToFloats, itemsOf, joinViews } from "./arrow-values.ts";
import { evaluateColumn } from "./evaluate.ts";
import { columnFromList } from "./from-values.ts";

/** The buffers of an Arrow array. Each starts at the first row, save for bitmaps, and may run on past the last. */
export interface ArrowArray {
  readonly length: number;
  /** Where the first row is in `validity`, and in the values of booleans. */
  readonly bitOffset: number;
  readonly validity?: Uint8Array;
  readonly offsets: ArrayBufferView;
  readonly values: ArrayBufferView;
  readonly children: readonly ArrowArray[];
  /** The buffers that the view types point into. */
  readonly viewed?: readonly Uint8Array[];
  readonly dictionary?: Column;
}

export function readArrowColumn(field: ArrowField, array: ArrowArray, start = 0, length = array.length): Column {
  const type = columnType(field);
  if (field.format === "n" || length === 0) return missingColumn(type, length);
  const validity = array.validity && bitsOf(array.validity, array.bitOffset + start, length);

  const items = (as: NumericType, width = 1): TypedArray => itemsOf(as, array.values, start * width, length * width);
  const column = (parts: Partial<Column>): Column => ({ type, length, validity, values: NO_VALUES, ...parts });
  const integers = (kind: NumericType): Column => column({ type: { kind }, values: items(kind) });
  const span = (first: number, offsets: Int32Array): Column =>
    type.kind === "list"
      ? column({ offsets, children: [readArrowColumn(field.children[0], array.children[0], first, offsets[length])] })
      : column({ offsets, values: itemsOf("uint8", array.values, first, offsets[length]) });

  if (array.dictionary) {
    const codes = castColumn(integers(NUMBER_FORMATS.get(field.format) as NumericType), INT32).values as Int32Array;
    return lookUp(array.dictionary, validity ? fillMissing(codes.slice(), validity, 0) : codes, validity);
  }
  const [code, parameters] = splitFormat(field.format);
  switch (code) {
    case "b":
      return column({ values: bitsOf(array.values, array.bitOffset + start, length) });
    case "e":
      return markNaNsMissing(column({ values: halvesToFloats(items("uint16") as Uint16Array) }));
    case "tdm":
      return datesOf(integers("int64"), type);
    case "tts":
    case "ttm":
      return castColumn(integers("int32"), type);
    case "d": {
      const size = Number(parameters.split(",")[2] ?? 128) / 8;
      if (size === (isLongDecimal(type) ? 16 : 8)) return column({ values: items("int64", size / 8) });
      const shape = { type: type as DecimalType, length, validity };
      return column({ values: resizeDecimals(items("uint8", size), size, shape) });
    }
    case "u":
    case "z":
    case "+l":
    case "+m":
    case "U":
    case "Z":
    case "+L": {
      const kind = /[UZL]/.test(code) ? "int64" : "int32";
      const values = itemsOf(kind, array.offsets, start, length + 1);
      return span(Number(values[0]), narrowedOffsets({ type: { kind }, length: length + 1, values }));
    }
    case "w":
    case "+w":
      return span(start * Number(parameters), evenOffsets(length, Number(parameters)));
    case "vu":
    case "vz":
      return column(joinViews(items("uint8", 16) as Uint8Array, array.viewed ?? [], validity));
    case "+s":
      return column({
        children: field.children.map((child, i) => readArrowColumn(child, array.children[i], start, length)),
      });
    default:
      return markNaNsMissing(column({ values: items(storageType(type) as NumericType) }));
  }
}

function datesOf(milliseconds: Column, type: DataType): Column {
  const days = apply("floordiv", [input(0, "int64"), MS_PER_DAY]);
  const row = firstRowWhere(misfits(days, "int32") as IrNode, milliseconds, allocate);
  if (row < 0) return evaluateColumn(cast(days, "int32"), milliseconds, type);
  throw new DaskError(`The date64 value ${milliseconds.values[row]} is too far from 1970 for a date.`);
}

/** Offsets of either width as int32 ones that start at 0. Large ones may wrap around, but their differences do not. */
export function narrowedOffsets(offsets: Column, allocate?: Allocate): Int32Array {
  checkExtent(Number(offsets.values[offsets.length - 1]) - Number(offsets.values[0]));
  return offsetsFromZero(castColumn(offsets, INT32, allocate).values as Int32Array, allocate);
}

/**
 * Text stays dictionary-encoded when its dictionary has no missing value. Anything else is written out.
 * @param codes In range even under missing values.
 */
export function lookUp(dictionary: Column, codes: Int32Array, validity: Uint8Array | undefined): Column {
  const { type } = dictionary;
  const { length } = codes;
  if (dictionary.length === 0) return missingColumn(type, length);
  if (type.kind === "string" && !dictionary.validity) return { type, length, validity, values: codes, dictionary };
  const taken = take(dictionary, codes);
  return { ...taken, validity: bothValid(taken.validity, validity, length, allocate) };
}

export function missingColumn(type: DataType, length: number): Column {
  return take(columnFromList([null], type), new Int32Array(length));
}
