// From apache-arrow's objects to batches.
import type { Data, DataType as ArrowType, Table, Vector } from "apache-arrow";
import { type ArrowField, columnType, declaredType, TIME_UNITS } from "../../values/arrow-types.ts";
import type { Batch, Column } from "../../values/column.ts";
import type { Schema } from "../../values/types.ts";
import { concatBatches } from "../select/concat.ts";
import { NO_VALUES } from "../select/take.ts";
import { type ArrowArray, readArrowColumn } from "./arrow-columns.ts";
import { loadArrow } from "./arrow-export.ts";
import { conform } from "./conform.ts";
import { declaredOrder } from "./ordered.ts";
import { columnToList } from "./to-values.ts";

/** The batches share the table's memory where they can. */
export function fromArrowTable(table: Table): { schema: Schema; batches: Batch[] } {
  const arrowFields = table.schema.fields.map((field) => arrowField(field.name, field.type as ArrowType));
  const dictionaries = new Map<Vector, Column>();
  // The batch that stands in for an empty table's lacks buffers.
  const filled = table.batches.filter(({ numRows }) => numRows > 0);
  const batches = filled.map((batch) => ({
    length: batch.numRows,
    columns: arrowFields.map((field, i) => readArrowColumn(field, arrowArray(batch.data.children[i], dictionaries))),
  }));
  const fields = arrowFields.map((field, at) => {
    const declared = declaredType(columnType(field), field);
    if (!field.isOrdered || batches.length === 0) return { name: field.name, type: declared };
    const own = new Set(filled.map((batch) => dictionaries.get(batch.data.children[at].dictionary as Vector)));
    const type = declaredOrder(field, Array.from(own as Set<Column>, columnToList));
    for (const { columns } of batches) columns[at] = conform(columns[at], declared, type);
    return { name: field.name, type };
  });
  return { schema: { fields, indexLevels: 0 }, batches };
}

function arrowField(name: string, type: ArrowType): ArrowField {
  if (loadArrow().DataType.isDictionary(type)) {
    const dictionary = arrowField(name, type.dictionary as ArrowType);
    return { ...arrowField(name, type.indices), dictionary, isOrdered: type.isOrdered };
  }
  const children = (type.children ?? []).map((child) => arrowField(child.name, child.type as ArrowType));
  return { name, format: formatOf(type), children };
}

export function formatOf(type: ArrowType): string {
  const { DataType, DateUnit, Type } = loadArrow();
  if (DataType.isInt(type)) return (type.isSigned ? "csil" : "CSIL")[Math.log2(type.bitWidth / 8)];
  if (DataType.isFloat(type)) return "efg"[type.precision];
  if (DataType.isDecimal(type)) return `d:${type.precision},${type.scale},${type.bitWidth}`;
  if (DataType.isDate(type)) return type.unit === DateUnit.DAY ? "tdD" : "tdm";
  if (DataType.isTime(type)) return `tt${TIME_UNITS[type.unit][0]}`;
  if (DataType.isDuration(type)) return `tD${TIME_UNITS[type.unit][0]}`;
  if (DataType.isTimestamp(type)) return `ts${TIME_UNITS[type.unit][0]}:${type.timezone ?? ""}`;
  if (DataType.isFixedSizeBinary(type)) return `w:${type.byteWidth}`;
  if (DataType.isFixedSizeList(type)) return `+w:${type.listSize}`;
  const formats = new Map([
    [Type.Null, "n"],
    [Type.Bool, "b"],
    [Type.Utf8, "u"],
    [Type.LargeUtf8, "U"],
    [Type.Utf8View, "vu"],
    [Type.Binary, "z"],
    [Type.LargeBinary, "Z"],
    [Type.BinaryView, "vz"],
    [Type.List, "+l"],
    [Type.LargeList, "+L"],
    [Type.Map, "+m"],
    [Type.Struct, "+s"],
  ]);
  return formats.get(type.typeId) ?? Type[type.typeId];
}

/** @param dictionaries Those met so far, so that batches that share one go on sharing it. */
function arrowArray(data: Data, dictionaries: Map<Vector, Column>): ArrowArray {
  if (data.dictionary && !dictionaries.has(data.dictionary)) {
    const field = arrowField("", data.dictionary.type as ArrowType);
    const pieces = (data.dictionary as Vector<ArrowType>).data.map((piece) =>
      readArrowColumn(field, arrowArray(piece, dictionaries)),
    );
    const batches = pieces.map((column) => ({ length: column.length, columns: [column] }));
    dictionaries.set(data.dictionary, concatBatches(batches, [columnType(field)]).columns[0]);
  }
  return {
    length: data.length,
    bitOffset: data.offset,
    validity: data.nullCount > 0 ? data.nullBitmap : undefined,
    offsets: data.valueOffsets as ArrayBufferView,
    values: (data.values as ArrayBufferView | undefined) ?? NO_VALUES,
    children: data.children.map((child) => arrowArray(child, dictionaries)),
    viewed: data.variadicBuffers,
    dictionary: data.dictionary && dictionaries.get(data.dictionary),
  };
}
