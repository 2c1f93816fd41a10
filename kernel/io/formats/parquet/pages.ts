// Walks the pages of a column chunk, so that a few can be decoded without reading the rest.
import { DaskError } from "../../../base/errors.ts";
import { formatBytes, formatCount, KIB, MIB } from "../../../base/sizes.ts";
import { loadZstd } from "../../../compute/codecs/zstd.ts";
import type { FileReader, StoredFile } from "../../storage/storage.ts";
import { pageChecksum } from "./checksums.ts";
import { decompress } from "./decompress.ts";
import { chunkStart } from "./footer.ts";
import { type Chunk, CODEC, ENCODING, PAGE, PAGE_HEADER, type PageHeader } from "./format.ts";
import { allocateSpan, type PageArena, type Span } from "./kernels.ts";
import { CutShort, Input } from "./thrift-input.ts";

/** What a task needs to know of a column chunk. */
export interface Pages {
  readonly start: number;
  readonly end: number;
  readonly codec: number;
  readonly uncompressedSize: number;
  /** With these two, damage to the header of a page that has a checksum is seen too. */
  readonly values: number;
  readonly encodings: readonly number[];
}

export function pagesOf(chunk: Chunk, file: StoredFile): Pages {
  const { codec, size, uncompressedSize, values, encodings } = chunk;
  const start = chunkStart(chunk);
  if (start < 0 || size < 0 || start + size > file.size) throw new Error("a column chunk lies outside the file");
  return { start, end: start + size, codec, uncompressedSize, values, encodings };
}

export interface Page {
  readonly kind: "dictionary" | "codes" | "values";
  readonly header: PageHeader;
  readonly encoding: number;
  /** In a column that is not nested, a data page has one value a row. */
  readonly values: number;
  /** Where its header starts in the file, and where its body starts and ends. */
  readonly start: number;
  readonly body: number;
  readonly end: number;
}

/** This is as a rule enough for a header. */
const HEADER_BYTES = 512;
/** Reading a page of this size costs less than one more read does. */
const SMALL_PAGE = 16 * KIB;
const LARGEST_HEADER = 16 * MIB;
export const LARGEST_PAGE = 1024 * MIB;
const MOST_VALUES = 2 ** 27;

/** Holds a window of the file in this thread's memory. */
export class PageReader {
  /** Where the next page starts. */
  position: number;
  /** The window slides forward no further than this, if it is set. */
  keptFrom: number | undefined;
  #window = { start: 0, end: 0, address: 0, capacity: 0 };
  #wasLarge = false;

  /** @param readAhead How many bytes it may hold of pages that have not been asked for. */
  constructor(
    readonly arena: PageArena,
    readonly reader: FileReader,
    readonly pages: Pages,
    readonly readAhead: number,
  ) {
    this.position = pages.start;
  }

  /** The next page, if the window has its header. Nothing says how long that is, and statistics can make one long. */
  nextIfHeld(): Page | undefined {
    const { position: start, pages } = this;
    if (start >= pages.end || start < this.#window.start || start >= this.#window.end) return undefined;
    const input = new Input(this.arena.bytes, this.#addressOf(start), this.#addressOf(this.#window.end));
    let header: PageHeader;
    try {
      header = PAGE_HEADER.read(input, PAGE_HEADER.code);
    } catch (error) {
      if (error instanceof CutShort) return undefined;
      throw error;
    }
    const page = pageOf(header, start, start + input.at - this.#addressOf(start));
    // Early writers left the dictionary's header out of a chunk's size, so its last page may end after it.
    if (page.end > this.reader.file.size) throw new Error("a page lies outside the file");
    // Early writers, which have no checksums, did not list every encoding.
    if (header.checksum !== undefined && page.kind === "values" && !pages.encodings.includes(page.encoding))
      throw new Error("a page's encoding is not among the footer's");
    this.position = page.end;
    this.#wasLarge = header.size > SMALL_PAGE;
    return page;
  }

  /**
   * Gives nothing after the last page.
   * @param isWanted Whether its body will probably be fetched too.
   */
  async next(isWanted = true): Promise<Page | undefined> {
    const { position, pages } = this;
    for (let size = HEADER_BYTES; position < pages.end; size *= 8) {
      const page = this.nextIfHeld();
      if (page) return page;
      const isAllHeld = this.#holds(position, pages.end);
      if (isAllHeld || size > 8 * LARGEST_HEADER) throw new Error("a page's header has no end");
      const ahead = isWanted || !this.#wasLarge ? this.readAhead : 0;
      await this.#slide(position, Math.min(position + Math.max(size, ahead), pages.end));
    }
    return undefined;
  }

  holds(page: Page): boolean {
    return this.#holds(page.start, page.end);
  }

  async fetch(page: Page): Promise<void> {
    if (this.holds(page)) return;
    const ahead = Math.max(page.end + HEADER_BYTES, page.start + this.readAhead);
    await this.#slide(page.start, Math.max(page.end, Math.min(ahead, this.pages.end)));
  }

  /** The header and the body of a page that has been fetched, as the file has them. */
  stored({ header: { checksum }, start, body, end }: Page): Span {
    const bytes = checksum === undefined ? undefined : this.arena.view("uint8", this.#addressOf(body), end - body);
    if (bytes && pageChecksum([bytes as Uint8Array]) !== ((checksum as number) | 0))
      throw new Error("a page does not match its checksum");
    return { start: this.#addressOf(start), end: this.#addressOf(end) };
  }

  /** The body of a page that has been fetched, in a new allocation. */
  decompressed(page: Page): Span {
    const { size, uncompressedSize, dataV2 } = page.header;
    const { arena, pages } = this;
    const { end } = this.stored(page);
    // Version 2 leaves the levels as they are, and may leave the values too.
    const levels = dataV2 ? dataV2.definitionsSize + dataV2.repetitionsSize : 0;
    if (levels > Math.min(size, uncompressedSize)) throw new Error("a page is shorter than its levels");
    const out = allocateSpan(arena, uncompressedSize);
    if (levels > 0) arena.runtime.exports.copy(out.start, end - size, levels);
    const codec = dataV2?.isCompressed === false ? CODEC.none : pages.codec;
    const body = { start: end - size + levels, end };
    if (levels < uncompressedSize) decompress(arena, codec, body, { start: out.start + levels, end: out.end });
    return out;
  }

  /** Frees a window that large pages have stretched, once no page in it is needed. */
  shrink(limit: number): void {
    if (this.#window.capacity <= limit) return;
    this.arena.free(this.#window.address);
    this.#window = { start: 0, end: 0, address: 0, capacity: 0 };
  }

  #holds(start: number, end: number): boolean {
    return this.#window.start <= start && end <= this.#window.end;
  }

  #addressOf(position: number): number {
    return this.#window.address + position - this.#window.start;
  }

  async #slide(from: number, end: number): Promise<void> {
    const { arena } = this;
    const old = this.#window;
    const start = Math.min(from, this.keptFrom ?? from);
    if (this.#holds(start, end)) return;
    const kept = start >= old.start ? Math.max(0, old.end - start) : 0;
    const fits = end - start <= old.capacity;
    const capacity = fits ? old.capacity : Math.ceil(end - start + kept / 2);
    const address = fits ? old.address : arena.alloc(capacity);
    if (kept > 0 && this.#addressOf(start) !== address)
      arena.runtime.exports.copy(address, this.#addressOf(start), kept);
    if (!fits) arena.free(old.address);
    this.#window = { start, end, address, capacity };
    await this.reader.read(new Uint8Array(arena.buffer, address + kept, end - start - kept), start + kept);
    if (this.pages.codec === CODEC.zstd) await loadZstd();
  }
}

function pageOf(header: PageHeader, start: number, body: number): Page {
  const { type, size, uncompressedSize, dataV2 } = header;
  const data = type === PAGE.data ? header.data : type === PAGE.dataV2 ? dataV2 : undefined;
  const { values = -1, encoding = 0 } = (type === PAGE.dictionary ? header.dictionary : data) ?? {};
  const levels = dataV2 ? (type === PAGE.dataV2 ? Math.min(dataV2.definitionsSize, dataV2.repetitionsSize) : -1) : 0;
  if (Math.min(values, size, uncompressedSize, levels) < 0) throw new Error("a page's header makes no sense");
  if (Math.max(size, uncompressedSize) > LARGEST_PAGE || values > MOST_VALUES) throw pastLimit();
  const hasCodes = encoding === ENCODING.dictionary || encoding === ENCODING.plainDictionary;
  const kind = !data ? "dictionary" : hasCodes ? "codes" : "values";
  return { kind, header, encoding, values, start, body, end: body + size };
}

export function pastLimit(): DaskError {
  return new DaskError(
    `A page is damaged, or past the limit of ${formatBytes(LARGEST_PAGE)} or ${formatCount(MOST_VALUES)} values.`,
  );
}
