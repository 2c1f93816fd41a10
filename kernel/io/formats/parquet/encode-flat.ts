// Encodes a column chunk of numbers, times, text or bytes. parquet-wasm takes three to six times as long over these as
// pyarrow does, and their pages are little more than Arrow's buffers.
import { bytesOf, copyBytes } from "../../../base/bytes.ts";
import { MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { castColumn } from "../../../compute/elementwise/cast.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { setPositions } from "../../../compute/select/bits.ts";
import { decodeDictionary, take } from "../../../compute/select/take.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Column } from "../../../values/column.ts";
import { itemSize } from "../../../values/numeric-types.ts";
import { type DataType, storageType } from "../../../values/types.ts";
import { pageChecksum } from "./checksums.ts";
import { type Codec, COMPRESSORS } from "./compress.ts";
import { encodeByRank, encodeIfItPays } from "./dictionary.ts";
import { type Chunk, CODEC, dataHeader, type Element, ENCODING, PAGE, PAGE_HEADER, type PageHeader } from "./format.ts";
import { levels, PageValues } from "./page-values.ts";
import { encodeThrift } from "./thrift.ts";

/** Where column chunks go, one after another. */
export interface ChunkOutput {
  readonly codec: Codec;
  /** How much has been written. */
  readonly size: number;
  write(bytes: Uint8Array): void;
  /** Memory that lasts until the chunk is written. */
  readonly allocate: Allocate;
}

const PAGE_BYTES = MIB;
const PAGE_ROWS = 131_072;

export function isFlat(type: DataType): boolean {
  if (type.kind === "bool" || type.kind === "decimal") return false;
  return type.kind === "string" || type.kind === "binary" || storageType(type) !== undefined;
}

export function encodeFlat(column: Column, element: Element, output: ChunkOutput): Chunk {
  const { allocate, codec } = output;
  const { length, validity } = column;
  const present = validity && setPositions(validity, length, allocate);
  const given = widened(present ? take({ ...column, validity: undefined }, present, allocate) : column);
  const encoded = given.type.kind === "ordered" ? encodeByRank(given) : encodeIfItPays(given, allocate);
  const values = encoded?.entries ?? decodeDictionary(given, allocate);

  using encoder = new PageValues();
  const start = output.size;
  let uncompressedSize = 0;
  if (encoded) {
    const header = { type: PAGE.dictionary, dictionary: { values: values.length, encoding: ENCODING.plain } };
    uncompressedSize += writePage(header, [encoder.plain(values, 0, values.length)], output);
  }
  const dataOffset = output.size;
  const encoding = encoded ? ENCODING.dictionary : ENCODING.plain;
  const pageRows = encoded ? PAGE_ROWS : rowsOfPlainPage(values, length);
  for (let row = 0, first = 0; row < length; row += pageRows) {
    checkStop();
    const rows = Math.min(pageRows, length - row);
    let end = present ? first : row + rows;
    if (present) while (end < present.length && present[end] < row + rows) end++;
    const body = encoded
      ? encoder.indices(encoded.codes.subarray(first, end), values.length)
      : [encoder.plain(values, first, end - first)];
    const definitions = levels(end - first < rows ? validity : undefined, row, rows);
    uncompressedSize += writePage(dataHeader(rows, encoding), [...definitions, ...body], output);
    first = end;
  }
  return {
    type: element.type as number,
    encodings: [ENCODING.plain, ENCODING.runs, ...(encoded ? [encoding] : [])],
    path: [element.name],
    codec: CODEC[codec],
    values: length,
    uncompressedSize,
    size: output.size - start,
    dataOffset,
    dictionaryOffset: encoded && start,
    statistics: { missing: length - given.length, ...encoder.bounds() },
  };
}

/** Parquet has no integers of fewer than 32 bits. */
function widened(column: Column): Column {
  const storage = storageType(column.type);
  return storage && itemSize(storage) < 4 ? castColumn(column, { kind: "int32" }) : column;
}

/** A multiple of 8, so that each page's levels start at a whole byte. */
function rowsOfPlainPage({ values, offsets, length }: Column, rows: number): number {
  const bytes = offsets ? offsets[length] + 4 * length : length * values.BYTES_PER_ELEMENT;
  return 8 * Math.ceil(Math.min(PAGE_ROWS, (rows * PAGE_BYTES) / (bytes + 1)) / 8);
}

/** Gives the page's size before it was compressed. */
function writePage(
  header: Omit<PageHeader, "size" | "uncompressedSize">,
  parts: readonly Uint8Array[],
  output: ChunkOutput,
): number {
  const uncompressedSize = sizeOf(parts);
  using scratch = new Arena();
  const body = bytesOf(scratch.workspace(uncompressedSize));
  let filled = 0;
  for (const part of parts) {
    copyBytes(body, filled, part);
    filled += part.length;
  }
  const compressed = COMPRESSORS[output.codec](body, scratch);
  const encoded = encodeThrift(PAGE_HEADER, {
    ...header,
    uncompressedSize,
    size: sizeOf(compressed),
    checksum: pageChecksum(compressed),
  });
  for (const bytes of [encoded, ...compressed]) output.write(bytes);
  return encoded.length + uncompressedSize;
}

function sizeOf(parts: readonly Uint8Array[]): number {
  return parts.reduce((total, part) => total + part.length, 0);
}
