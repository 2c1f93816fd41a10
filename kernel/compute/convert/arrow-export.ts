// From batches to apache-arrow's objects.
import type * as Arrow from "apache-arrow";
import { loadPackage } from "../../base/assets.ts";
import { TIME_UNITS } from "../../values/arrow-types.ts";
import type { Batch, Column } from "../../values/column.ts";
import { type DataType, type Field, isCategory, type Schema } from "../../values/types.ts";
import { decimal128Values } from "../decimal/arithmetic.ts";
import { encodeDictionary } from "../hash/categories.ts";
import { concatBatches } from "../select/concat.ts";
import { sliceColumn } from "../select/slice.ts";
import { decodeDictionary } from "../select/take.ts";
import { labelsOf } from "./ordered.ts";

export function loadArrow(): typeof Arrow {
  return loadPackage("apache-arrow") as typeof Arrow;
}

/**
 * Index levels become leading columns. Dictionary-encoded text is written out, unless it is a category.
 * The table shares the batches' memory.
 */
export function toArrowTable(schema: Schema, batches: readonly Batch[]): Arrow.Table {
  const arrow = loadArrow();
  const arrowSchema = new arrow.Schema(schema.fields.map(arrowField));
  const pieces = schema.fields.map(({ type }, i) => {
    const columns = batches.map((batch) => batch.columns[i]);
    const exported = arrowSchema.fields[i].type as Arrow.DataType;
    return isCategory(type)
      ? categoryData(columns, type, exported)
      : columns.map((column) => arrowData(column, exported));
  });
  const type = new arrow.Struct(arrowSchema.fields);
  const recordBatches = batches.map(({ length }, at) => {
    const children = pieces.map((data) => data[at]);
    return new arrow.RecordBatch(arrowSchema, arrow.makeData({ type, length, nullCount: 0, children }));
  });
  return new arrow.Table(arrowSchema, recordBatches);
}

/** All the pieces get one dictionary, which is sorted as pandas would have it, unless the category has an order. */
function categoryData(columns: readonly Column[], own: DataType, type: Arrow.DataType): Arrow.Data[] {
  const { makeData, Utf8, Vector } = loadArrow();
  const whole = concatBatches(
    columns.map((column) => ({ length: column.length, columns: [column] })),
    [own],
  );
  const encoded = own.kind === "ordered" ? labelsOf(whole.columns[0]) : encodeDictionary(whole.columns[0]);
  const dictionary = new Vector([arrowData(encoded.dictionary as Column, new Utf8())]);
  let start = 0;
  return columns.map(({ length }) => {
    const { values, validity } = sliceColumn(encoded, start, (start += length));
    return makeData<Arrow.Dictionary>({
      type: type as Arrow.Dictionary,
      length,
      nullBitmap: validity,
      nullCount: validity ? -1 : 0,
      data: values as Int32Array,
      dictionary,
    });
  });
}

function arrowField({ name, type }: Field): Arrow.Field {
  return new (loadArrow().Field)(name, arrowType(type), true);
}

export function arrowType(type: DataType, dictionaryId?: number): Arrow.DataType {
  const arrow = loadArrow();
  switch (type.kind) {
    case "string":
    case "ordered":
      if (!isCategory(type)) return new arrow.Utf8();
      return new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32(), dictionaryId, type.kind === "ordered");
    case "timestamp":
      return new arrow.Timestamp(TIME_UNITS.indexOf(type.unit), type.zone);
    case "duration":
      return new arrow.Duration(TIME_UNITS.indexOf(type.unit));
    case "decimal":
      return new arrow.Decimal(type.scale, type.precision, 128);
    case "list":
      return new arrow.List(arrowField({ name: "element", type: type.item }));
    case "struct":
      return new arrow.Struct(type.fields.map(arrowField));
    case "date":
      return new arrow.DateDay();
    case "unknown":
      return new arrow.Null();
    default:
      return new arrow[(type.kind[0].toUpperCase() + type.kind.slice(1)) as Capitalize<typeof type.kind>]();
  }
}

function arrowData(column: Column, type: Arrow.DataType): Arrow.Data {
  const { BufferType, Data } = loadArrow();
  const { length, validity, values, offsets, children = [] } = decodeDictionary(column);
  if (column.type.kind === "null") return new Data(type, 0, length, length);
  const digits = column.type.kind === "decimal" && decimal128Values(column);
  const buffers = {
    [BufferType.VALIDITY]: validity ?? new Uint8Array(0),
    [BufferType.OFFSET]: offsets,
    [BufferType.DATA]: digits ? new Uint32Array(digits.buffer, digits.byteOffset, 4 * length) : values,
  };
  const childData = children.map((child, i) => arrowData(child, type.children[i].type as Arrow.DataType));
  // A count of -1 has apache-arrow count the missing values itself.
  return new Data(type, 0, length, validity ? -1 : 0, buffers, childData);
}
