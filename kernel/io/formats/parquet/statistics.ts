// What footers say of a field's values in each row group.
import { DaskError } from "../../../base/errors.ts";
import { missingColumn } from "../../../compute/convert/arrow-columns.ts";
import { conform } from "../../../compute/convert/conform.ts";
import { packBits } from "../../../compute/select/bits.ts";
import { concatBatches, copyBatches } from "../../../compute/select/concat.ts";
import { sliceColumn } from "../../../compute/select/slice.ts";
import { bothValid } from "../../../compute/select/validity.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { allocate } from "../../../values/numeric-types.ts";
import { type DataType, isCategory, STRING } from "../../../values/types.ts";
import { providedColumn } from "../../tables/generated.ts";
import type { StoredColumn } from "./columns.ts";
import type { Dataset, PlacedGroup } from "./dataset.ts";
import { chunkOf, readingFile } from "./footer.ts";
import { type Footer, PHYSICAL, REPETITION, type Statistics } from "./format.ts";
import { pageArena } from "./kernels.ts";
import { PlainDecoder, plainSize } from "./plain.ts";

export interface Extents extends Batch {
  /** No value of a group lies outside these two, which need not be values themselves. Either may be missing. */
  readonly columns: readonly [least: Column, greatest: Column];
  /** How many of each group's values are null, where that is known. It does not count NaN. */
  readonly nulls: readonly (number | undefined)[];
  readonly rows: readonly number[];
}

type Bounds = readonly [least: Uint8Array, greatest: Uint8Array];

export function hasExtents({ kind }: DataType): boolean {
  return kind !== "list" && kind !== "struct" && kind !== "binary";
}

/** The bounds of a category are those of its text, whatever order it has. */
export function typeOfBounds(type: DataType): DataType {
  return isCategory(type) ? STRING : type;
}

/** A row for each of the groups, of which there is at least one. */
export function extentsOf(dataset: Dataset, groups: readonly PlacedGroup[], field: number): Extents {
  const type = typeOfBounds(dataset.schema.fields[field].type);
  const nulls: (number | undefined)[] = [];
  const pieces: Batch[] = [];
  const columnAt = (at: number): StoredColumn | undefined => {
    const provider = dataset.provider(groups[at].file, field);
    return provider.kind === "stored" ? provider.column : undefined;
  };
  for (let at = 0; at < groups.length;) {
    const provider = dataset.provider(groups[at].file, field);
    if (provider.kind !== "stored") {
      const { firstRow, rows } = groups[at++];
      const ends = [firstRow, firstRow + rows - 1].map((row) => providedColumn(provider, type, row, 1));
      pieces.push({ length: 1, columns: provider.kind === "range" && provider.range.step < 0 ? ends.reverse() : ends });
      nulls.push(provider.kind === "missing" ? rows : 0);
      continue;
    }
    // Files of one schema have their bounds decoded together.
    const { column } = provider;
    const bounds: (Bounds | undefined)[] = [];
    for (; at < groups.length && columnAt(at) === column; at++) {
      const { file, footer } = dataset.files[groups[at].file];
      const { statistics } = readingFile(file, "the footer", () => chunkOf(groups[at], column.firstLeaf));
      nulls.push(column.elements[0].repetition === REPETITION.required ? 0 : statistics?.missing);
      bounds.push(statistics && boundsIn(statistics, column, footer));
    }
    pieces.push(decodeBounds(bounds, { ...column, type: typeOfBounds(column.type) }, type));
  }
  const { length, columns } = pieces.length === 1 ? pieces[0] : concatBatches(pieces, [type, type]);
  return { length, columns: [columns[0], columns[1]], nulls, rows: groups.map(({ rows }) => rows) };
}

/** Leaves out those that the writer may have found by another order than ours. */
function boundsIn(statistics: Statistics, column: StoredColumn, footer: Footer): Bounds | undefined {
  const { kind } = column.type;
  const [element] = column.elements;
  const isSigned = element.type !== PHYSICAL.bytes && element.type !== PHYSICAL.fixedBytes && !kind.startsWith("uint");
  if (kind === "null" || element.type === PHYSICAL.int96) return undefined;
  // Parquet's C++ and Rust libraries have both compared such decimals wrongly.
  const isOldCpp = footer.createdBy?.startsWith("parquet-cpp version") === true;
  if (kind === "decimal" && !isSigned && (element.type === PHYSICAL.bytes || isOldCpp)) return undefined;

  const order = footer.columnOrders?.at(column.firstLeaf);
  const isInOurOrder = order ? order.byType !== undefined : isSigned;
  const { min, max, signedMin, signedMax } = statistics;
  const [least, greatest] = min && max && isInOurOrder ? [min, max] : isSigned ? [signedMin, signedMax] : [];
  const width = plainSize(element);
  const isWhole = (bound: Uint8Array): boolean => width === undefined || bound.length === width;
  return least && greatest && isWhole(least) && isWhole(greatest) ? [least, greatest] : undefined;
}

/** Bounds are encoded as PLAIN values are, so they take the same way to the frame's type as the values do. */
function decodeBounds(bounds: readonly (Bounds | undefined)[], column: StoredColumn, type: DataType): Batch {
  const { length } = bounds;
  const unknown = (): Batch => ({ length, columns: [missingColumn(type, length), missingColumn(type, length)] });
  const filler = bounds.find((pair) => pair !== undefined);
  if (!filler) return unknown();
  const values = [0, 1].flatMap((side) => bounds.map((pair) => (pair ?? filler)[side]));
  const isKnown = bounds.includes(undefined)
    ? packBits(Uint8Array.from(bounds, (pair) => Number(pair !== undefined)))
    : undefined;
  try {
    const decoded = conform(decodePlain(values, column), column.type, type);
    const sides = [sliceColumn(decoded, 0, length), sliceColumn(decoded, length, 2 * length)];
    return {
      length,
      columns: sides.map((side) => ({ ...side, validity: bothValid(side.validity, isKnown, length, allocate) })),
    };
  } catch (error) {
    // A bound that the frame's type cannot hold tells nothing.
    if (error instanceof DaskError) return unknown();
    throw error;
  }
}

function decodePlain(values: readonly Uint8Array[], { elements: [element], type }: StoredColumn): Column {
  const parts = element.type === PHYSICAL.bytes ? values.flatMap((value) => [lengthOf(value), value]) : values;
  const body = Buffer.concat(parts);
  using arena = pageArena();
  const start = arena.copyIn(body);
  // A bound of text may have been cut inside a character. Its bytes still compare rightly.
  const decoder = new PlainDecoder(element, type.kind === "string" ? { kind: "binary" } : type);
  const [decoded] = decoder.decode(arena, { start, end: start + body.length }, values.length);
  const [{ columns }] = copyBatches([{ length: values.length, columns: [decoded] }]);
  return { ...columns[0], type };
}

function lengthOf(value: Uint8Array): Uint8Array {
  return new Uint8Array(Uint32Array.of(value.length).buffer);
}
