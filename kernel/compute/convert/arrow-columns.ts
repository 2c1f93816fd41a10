// Reads Arrow arrays as columns, in place wherever the layouts agree.
import { DaskError } from "../../base/errors.ts";
import { type ArrowField, columnType, NUMBER_FORMATS, splitFormat } from "../../values/arrow-types.ts";
import type { Column } from "../../values/column.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { MS_PER_DAY } from "../../values/time.ts";
import { type DataType, type DecimalType, isLongDecimal, storageType } from "../../values/types.ts";
import { resizeDecimals } from "../decimal/arithmetic.ts";
import { getBit } from "../select/bits.ts";
import { checkExtent } from "../select/gather.ts";
import { offsetsFromZero } from "../select/slice.ts";
import { NO_VALUES, take } from "../select/take.ts";
import { markNaNsMissing } from "../select/validity.ts";
import { bitsOf, evenOffsets, halvesToFloats, itemsOf, joinViews } from "./arrow-values.ts";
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
  const isValid = (row: number): boolean => !validity || getBit(validity, row) === 1;
  const items = (as: NumericType, width = 1): TypedArray => itemsOf(as, array.values, start * width, length * width);
  const column = (parts: Partial<Column>): Column => ({ type, length, validity, values: NO_VALUES, ...parts });
  const span = (first: number, offsets: Int32Array): Column =>
    type.kind === "list"
      ? column({ offsets, children: [readArrowColumn(field.children[0], array.children[0], first, offsets[length])] })
      : column({ offsets, values: itemsOf("uint8", array.values, first, offsets[length]) });

  if (array.dictionary) {
    const codes = toInt32(items(NUMBER_FORMATS.get(field.format) as NumericType));
    return lookUp(
      array.dictionary,
      validity ? codes.map((code, row) => code * getBit(validity, row)) : codes,
      validity,
    );
  }
  const [code, parameters] = splitFormat(field.format);
  switch (code) {
    case "b":
      return column({ values: bitsOf(array.values, array.bitOffset + start, length) });
    case "e":
      return markNaNsMissing(column({ values: halvesToFloats(items("uint16") as Uint16Array) }));
    case "tdm": {
      const days = (time: bigint, row: number): number => {
        const day = Math.floor(Number(time) / MS_PER_DAY);
        if (day === (day | 0) || !isValid(row)) return day;
        throw new DaskError(`The date64 value ${time} is too far from 1970 for a date.`);
      };
      return column({ values: Int32Array.from(items("int64") as BigInt64Array, days) });
    }
    case "tts":
    case "ttm":
      return column({ values: BigInt64Array.from(items("int32") as Int32Array, BigInt) });
    case "d": {
      const size = Number(parameters.split(",")[2] ?? 128) / 8;
      if (size === (isLongDecimal(type) ? 16 : 8)) return column({ values: items("int64", size / 8) });
      const shape = { type: type as DecimalType, length, validity };
      return column({ values: resizeDecimals(items("uint8", size), size, shape) });
    }
    case "u":
    case "z":
    case "+l":
    case "+m": {
      const offsets = itemsOf("int32", array.offsets, start, length + 1) as Int32Array;
      return span(offsets[0], offsetsFromZero(offsets));
    }
    case "U":
    case "Z":
    case "+L": {
      const offsets = itemsOf("int64", array.offsets, start, length + 1) as BigInt64Array;
      checkExtent(Number(offsets[length] - offsets[0]));
      return span(Number(offsets[0]), toInt32(offsets.map((offset) => offset - offsets[0])));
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

function toInt32(integers: TypedArray): Int32Array {
  return integers instanceof Int32Array ? integers : Int32Array.from(integers as ArrayLike<number | bigint>, Number);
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
  return { ...taken, validity: taken.validity?.map((bits, i) => bits & (validity?.[i] ?? 0xff)) ?? validity };
}

export function missingColumn(type: DataType, length: number): Column {
  return take(columnFromList([null], type), new Int32Array(length));
}
