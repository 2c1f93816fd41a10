// Walks the pages of a column chunk, so that a few can be decoded without reading the rest.
import { DaskError } from "../../../base/errors.ts";
import { formatBytes, formatCount, MIB } from "../../../base/sizes.ts";
import { discard } from "../../../memory/garbage.ts";
import { type FileReader, readRange } from "../../storage/storage.ts";
import { pageChecksum } from "./checksums.ts";
import { type Decompress, fasterDecompressor } from "./decompress.ts";
import type { Excerpt } from "./excerpt.ts";
import { CODEC, ENCODING, PAGE, PAGE_HEADER, type PageHeader } from "./format.ts";
import { CutShort } from "./thrift-input.ts";
import { decodeThrift, encodeThrift } from "./thrift.ts";

/** What a task needs to know of a column chunk. */
export interface Pages {
  readonly start: number;
  readonly end: number;
  readonly codec: number;
  readonly uncompressedSize: number;
  /** With these two, damage to the header of a page that has a checksum is seen too. */
  readonly values: number;
  readonly encodings: readonly number[];
  /** Whether its statistics say that no value is null. */
  readonly isFull: boolean;
}

export interface Page {
  readonly kind: "dictionary" | "indices" | "plain";
  readonly header: PageHeader;
  /** Where its header starts in the file. */
  readonly start: number;
  readonly headerSize: number;
  /** In a column that is not nested, a data page has one value a row. */
  readonly values: number;
}

/** Each read takes this much more than its page, which is as a rule enough for the next one's header. */
const LOOKAHEAD = 512;
/** A read costs more than copying a page of this size twice, so several such pages are read at once. */
const SMALL_PAGE = 32 * 1024;
const LARGEST_HEADER = 16 * MIB;
const LARGEST_PAGE = 1024 * MIB;
const MOST_VALUES = 2 ** 27;

const NOTHING = Buffer.alloc(0);

export class PageReader {
  /** The page that `copyTo` copies. There is none after the last. */
  page: Page | undefined;
  /** The codec of the pages that it gives. */
  readonly codec: number;
  readonly #reader: FileReader;
  readonly #end: number;
  readonly #encodings: readonly number[];
  readonly #decompress: Decompress | undefined;
  /** What has been read of the file from the page's start. */
  #ahead: Buffer = NOTHING;
  /** Holds those bytes from one read to the next. */
  #spare: Buffer = NOTHING;
  readonly #mostAhead: number;

  private constructor(reader: FileReader, { end, codec, encodings }: Pages, mostAhead: number) {
    this.#reader = reader;
    this.#end = end;
    this.#encodings = encodings;
    this.#mostAhead = Math.max(LOOKAHEAD, mostAhead);
    this.#decompress = fasterDecompressor(codec);
    this.codec = this.#decompress ? CODEC.none : codec;
  }

  /** @param mostAhead How many bytes it may hold of pages that have not been asked for. */
  static async open(reader: FileReader, pages: Pages, mostAhead = 0): Promise<PageReader> {
    const opened = new PageReader(reader, pages, mostAhead);
    await opened.moveTo(pages.start);
    return opened;
  }

  /** Nothing says how long a header is, and statistics can make one long. */
  async moveTo(start: number, ahead: Buffer = NOTHING): Promise<void> {
    this.#ahead = ahead;
    this.page = undefined;
    while (start < this.#end && !(this.page = this.#parseHeader(start))) {
      const known = this.#ahead.length;
      const left = this.#end - start - known;
      const wanted = left <= this.#mostAhead ? left : Math.min(LOOKAHEAD + 8 * known, left);
      const more = await readRange(this.#reader, start + known, wanted);
      if (more.length === 0 || known > LARGEST_HEADER) throw new Error("a page's header has no end");
      this.#ahead = known === 0 ? more : Buffer.concat([this.#ahead, more]);
    }
  }

  /**
   * Adds the page to the excerpt, and moves on to the next.
   * @param asBytes Whether to present it as a page whose values are its bytes, levels and all.
   */
  async copyTo(excerpt: Excerpt, asBytes = false): Promise<void> {
    const page = this.page as Page;
    const { header, headerSize, start } = page;
    const { size, uncompressedSize, checksum } = header;
    if (!this.#decompress && asBytes) excerpt.appendPlainHeader(uncompressedSize, size, uncompressedSize);
    else if (!this.#decompress) excerpt.append(this.#ahead.subarray(0, headerSize));

    const bodyStart = start + headerSize;
    const known = this.#ahead.subarray(headerSize);
    const lookahead = size < SMALL_PAGE ? this.#mostAhead : LOOKAHEAD;
    const wanted = Math.max(size, Math.min(size + lookahead, this.#end - bodyStart));
    const bytes = known.length >= size ? known : excerpt.reserve(wanted);
    if (bytes !== known) {
      bytes.set(known);
      await this.#reader.read(bytes.subarray(known.length), bodyStart + known.length);
    }
    const body = bytes.subarray(0, size);
    if (checksum !== undefined && pageChecksum([body]) !== (checksum | 0))
      throw new Error("a page does not match its checksum");
    const ahead = bytes === known ? known.subarray(size) : this.#keep(bytes.subarray(size));

    if (this.#decompress) await appendDecompressed(excerpt, header, body, this.#decompress, asBytes);
    else if (bytes === known) excerpt.append(body);
    else excerpt.size += size;
    await this.moveTo(bodyStart + size, ahead);
  }

  #keep(bytes: Buffer): Buffer {
    if (bytes.length > this.#spare.length) this.#spare = Buffer.allocUnsafe(bytes.length);
    return this.#spare.subarray(0, bytes.copy(this.#spare));
  }

  /** Gives nothing if more bytes are needed. */
  #parseHeader(start: number): Page | undefined {
    if (this.#ahead.length === 0) return undefined;
    try {
      const { value, size } = decodeThrift(PAGE_HEADER, this.#ahead);
      // Early writers left the dictionary's header out of a chunk's size, so its last page may end after it.
      if (start + size + value.size > this.#reader.file.size) throw new Error("a page lies outside the file");
      const page = pageOf(value, start, size);
      // Early writers, which have no checksums, did not list every encoding.
      if (value.checksum === undefined || isListed(page, this.#encodings)) return page;
      throw new Error("a page's encoding is not among the footer's");
    } catch (error) {
      if (error instanceof CutShort) return undefined;
      throw error;
    }
  }
}

function isListed({ kind, header: { data, dataV2 } }: Page, encodings: readonly number[]): boolean {
  return kind !== "plain" || encodings.some((encoding) => encoding === (data ?? dataV2)?.encoding);
}

function pageOf(header: PageHeader, start: number, headerSize: number): Page {
  const { type, size, uncompressedSize } = header;
  const data = type === PAGE.data ? header.data : type === PAGE.dataV2 ? header.dataV2 : undefined;
  const values = (type === PAGE.dictionary ? header.dictionary : data)?.values ?? -1;
  if (Math.min(values, size, uncompressedSize) < 0) throw new Error("a page's header makes no sense");
  if (Math.max(size, uncompressedSize) > LARGEST_PAGE || values > MOST_VALUES) {
    throw new DaskError(
      `A page is damaged, or past the limit of ${formatBytes(LARGEST_PAGE)} or ${formatCount(MOST_VALUES)} values.`,
    );
  }
  const hasIndices = data?.encoding === ENCODING.dictionary || data?.encoding === ENCODING.plainDictionary;
  return { kind: !data ? "dictionary" : hasIndices ? "indices" : "plain", header, start, headerSize, values };
}

/** @param body It may lie in the excerpt's spare capacity. */
async function appendDecompressed(
  excerpt: Excerpt,
  header: PageHeader,
  body: Buffer,
  decompress: Decompress,
  asBytes: boolean,
): Promise<void> {
  const { uncompressedSize: size, dataV2 } = header;
  // Version 2 leaves the levels as they are, and may leave the values too.
  const levels = dataV2 ? dataV2.definitionsSize + dataV2.repetitionsSize : 0;
  const kept = Buffer.from(dataV2?.isCompressed === false ? body : body.subarray(0, levels));
  const rest = kept.length < size ? await decompress(body.subarray(kept.length), size - kept.length) : NOTHING;
  if (kept.length + rest.length !== size) throw new Error("a page does not have the size that it claims");
  if (asBytes) excerpt.appendPlainHeader(size, size);
  else excerpt.append(encodeThrift(PAGE_HEADER, { ...header, size, checksum: undefined }));
  excerpt.append(kept);
  excerpt.append(rest);
  discard(rest);
}
