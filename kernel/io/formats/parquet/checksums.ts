// Parquet has a CRC-32 for a page's body, and none for the footer. So ours has one in the bytes just before it, which
// other readers never look at. Footer metadata would not do, since programs that rewrite a file keep that.
import { crc32 } from "node:zlib";
import { type Chunk, PAGE_HEADER } from "./format.ts";
import { decodeThrift, encodeThrift } from "./thrift.ts";

const SEAL_MAGIC = Buffer.from("CRCF");
/** The magic number, the footer's size and its checksum. */
export const SEAL_BYTES = 12;

/** As a page header holds it, which is signed. */
export function pageChecksum(parts: readonly Uint8Array[]): number {
  return parts.reduce((checksum, part) => (part.length > 0 ? crc32(part, checksum) : checksum), 0) | 0;
}

export function sealOf(footer: Uint8Array): Buffer {
  const seal = Buffer.concat([SEAL_MAGIC], SEAL_BYTES);
  seal.writeUInt32LE(footer.length, 4);
  seal.writeUInt32LE(crc32(footer), 8);
  return seal;
}

/** A footer of another size is one that another program has written in place of ours. */
export function checkSeal(before: Buffer, footer: Uint8Array): void {
  const seal = before.subarray(-SEAL_BYTES);
  const isSealed =
    seal.length === SEAL_BYTES && seal.indexOf(SEAL_MAGIC) === 0 && seal.readUInt32LE(4) === footer.length;
  if (isSealed && !seal.equals(sealOf(footer))) throw new Error("it does not match its checksum");
}

/**
 * Writes the pages of a chunk that parquet-wasm made, which adds no checksums, and gives the chunk as it then is.
 * @param start Where the first page goes.
 */
export function writeWithChecksums(
  chunk: Chunk,
  pages: Buffer,
  start: number,
  write: (bytes: Uint8Array) => void,
): Chunk {
  let size = 0;
  let dataOffset = start;
  for (let at = 0; at < pages.length;) {
    const { value: header, size: headerSize } = decodeThrift(PAGE_HEADER, pages.subarray(at));
    const body = pages.subarray(at + headerSize, (at += headerSize + header.size));
    const encoded = encodeThrift(PAGE_HEADER, { ...header, checksum: pageChecksum([body]) });
    write(encoded);
    write(body);
    size += encoded.length + body.length;
    if (header.dictionary) dataOffset = start + size;
  }
  const uncompressedSize = chunk.uncompressedSize + size - chunk.size;
  return { ...chunk, size, uncompressedSize, dataOffset, dictionaryOffset: dataOffset > start ? start : undefined };
}
