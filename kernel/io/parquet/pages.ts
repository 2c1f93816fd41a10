// Walks the pages of a column chunk, so that a few can be decoded without reading the rest.
import { crc32 } from "node:zlib";
import { DaskError } from "../../base/errors.ts";
import { formatBytes, MIB } from "../../base/sizes.ts";
import { type FileReader, readRange } from "../storage.ts";
import { chunkStart } from "./footer.ts";
import { type Chunk, DICTIONARY_ENCODINGS, PAGE, PAGE_HEADER, type PageHeader } from "./format.ts";
import { decodeThrift } from "./thrift.ts";

export interface Page {
  readonly kind: "dictionary" | "coded" | "plain";
  /** Where its header starts in the file. */
  readonly start: number;
  readonly headerSize: number;
  /** With the header. */
  readonly size: number;
  readonly uncompressedSize: number;
  /** In a column that is not nested, a data page has one value a row. */
  readonly values: number;
  readonly checksum?: number;
}

const USUAL_HEADER = 256;
const LARGEST_HEADER = 16 * MIB;
const LARGEST_PAGE = 1024 * MIB;

export async function* pagesOf(reader: FileReader, chunk: Chunk): AsyncGenerator<Page, undefined> {
  let start = chunkStart(chunk);
  const end = start + chunk.size;
  if (start < 0 || end > reader.file.size) throw new Error("a column chunk lies outside the file");
  while (start < end) {
    const { value: header, size: headerSize } = await readHeader(reader, start, Math.min(end - start, LARGEST_HEADER));
    const { type, uncompressedSize, checksum } = header;
    const size = headerSize + header.size;
    const data = type === PAGE.data ? header.data : type === PAGE.dataV2 ? header.dataV2 : undefined;
    const values = (type === PAGE.dictionary ? header.dictionary : data)?.values ?? -1;
    if (values < 0 || header.size < 0 || start + size > end) throw new Error("a page's header makes no sense");
    if (uncompressedSize > LARGEST_PAGE) {
      throw new DaskError(`A page is damaged, or larger than the limit of ${formatBytes(LARGEST_PAGE)}.`);
    }
    const kind = !data ? "dictionary" : DICTIONARY_ENCODINGS.includes(data.encoding) ? "coded" : "plain";
    yield { kind, start, headerSize, size, uncompressedSize, values, checksum };
    start += size;
  }
}

/** Nothing says how long a header is, and statistics can make one long. */
async function readHeader(
  reader: FileReader,
  start: number,
  most: number,
): Promise<{ value: PageHeader; size: number }> {
  for (let length = USUAL_HEADER; ; length *= 16) {
    const bytes = await readRange(reader, start, Math.min(length, most));
    try {
      return decodeThrift(PAGE_HEADER, bytes);
    } catch (error) {
      if (length >= most) throw error;
    }
  }
}

/** Fills `target` with the pages, end to end. */
export async function readPages(reader: FileReader, pages: readonly Page[], target: Buffer): Promise<void> {
  let at = 0;
  for (const { start, size, headerSize, checksum } of pages) {
    const bytes = target.subarray(at, (at += size));
    await reader.read(bytes, start);
    if (checksum !== undefined && crc32(bytes.subarray(headerSize)) !== checksum >>> 0) {
      throw new Error("a page does not match its checksum");
    }
  }
}
