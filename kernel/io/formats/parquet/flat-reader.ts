// Decodes a column that is not nested. A page is decompressed only when one of its rows is read.
import { KIB } from "../../../base/sizes.ts";
import { missingColumn } from "../../../compute/convert/arrow-columns.ts";
import { bitmapBytes } from "../../../compute/select/bits.ts";
import { take } from "../../../compute/select/take.ts";
import type { Column } from "../../../values/column.ts";
import { STRING } from "../../../values/types.ts";
import { type ColumnChunks, type ColumnReader, countBelow, type Selection } from "./column-reader.ts";
import { type DataPage, openDataPage } from "./data-page.ts";
import { ENCODING } from "./format.ts";
import { pageArena, type PageArena } from "./kernels.ts";
import { type Page, PageReader } from "./pages.ts";
import { gather, PlainDecoder, type Wanted } from "./plain.ts";

/** A read of this size costs little more than its copying, and is still in the cache when it is decoded. */
const READ_AHEAD = 256 * KIB;
const CODE_BYTES = 4;
/** If one row in so many is selected, it is quicker to unpack all their codes with vectors and then pick. */
const DENSE_SPAN = 4;

interface HeldPage {
  readonly page: Page;
  /** Its rows in the row group. */
  readonly start: number;
  readonly end: number;
  data?: DataPage;
}

interface Dictionary {
  readonly column: Column;
  readonly items: number;
}

export class FlatReader implements ColumnReader {
  readonly #arena = pageArena();
  readonly #chunks: ColumnChunks;
  readonly #pages: PageReader;
  readonly #decoder: PlainDecoder;
  /** The pages that have the rows that are ready, and perhaps one more. */
  readonly #held: HeldPage[] = [];
  /** The rows of the pages before the next. */
  #passed = 0;
  #dictionaryPage: Page | undefined;
  #dictionary: Dictionary | undefined;
  /** What a row takes in a batch, at the least. */
  #rowBytes: number;

  constructor(chunks: ColumnChunks) {
    const { reader, column, leaves, budget } = (this.#chunks = chunks);
    this.#pages = new PageReader(this.#arena, reader, leaves[0], Math.min(READ_AHEAD, Math.ceil(budget)));
    this.#decoder = new PlainDecoder(column.elements[0], column.type);
    this.#rowBytes = this.#decoder.itemSize;
  }

  async fetch(start: number, end: number): Promise<number> {
    const [held, pages] = [this.#held, this.#pages];
    while (held.length > 0 && held[0].end <= start)
      held.shift()?.data?.allocations.forEach((at) => this.#arena.free(at));
    let [row, budget] = [start, this.#chunks.budget];
    for (let at = 0; row < end && budget > 0; at++) {
      pages.keptFrom = held.find(({ data }) => !data)?.page.start;
      while (at === held.length) {
        const next = this.#add(pages.nextIfHeld() ?? (await pages.next(this.#passed >= start)), start);
        // Later rows may all be in plain pages, so a large dictionary waits until it is needed.
        if (next.kind === "dictionary" && (start === 0 || pages.holds(next))) await this.#readDictionary(pages);
      }
      const { page, end: pageEnd, data } = held[at];
      // A writer falls back to plain pages once its dictionary is full, and a batch of text is either encoded or not.
      const isUnlike = page.kind !== held[0].page.kind || page.encoding === ENCODING.deltaPrefixes;
      if (at > 0 && isUnlike && this.#decoder.size === 0) break;
      if (page.kind === "codes" && !this.#dictionary) {
        using scratch = pageArena();
        await this.#readDictionary(new PageReader(scratch, pages.reader, pages.pages, 0));
      }
      if (!data && !pages.holds(page)) await pages.fetch(page);
      const rowBytes = Math.max(this.#rowBytes, page.header.uncompressedSize / page.values);
      const rows = Math.min(pageEnd - row, end - row, Math.ceil(budget / rowBytes));
      row += rows;
      budget -= rows * rowBytes;
    }
    return row;
  }

  /** Holds the page, unless it ends before row `wanted`. */
  #add(page: Page | undefined, wanted: number): Page {
    const start = this.#passed;
    const isDictionary = page?.kind === "dictionary";
    if (!page || (isDictionary ? this.#dictionaryPage : start + page.values > this.#chunks.rows))
      throw new Error("its pages do not hold the rows that the footer claims");
    if (isDictionary) this.#dictionaryPage = page;
    else if ((this.#passed += page.values) > Math.max(start, wanted))
      this.#held.push({ page, start, end: this.#passed });
    return page;
  }

  /** A chunk with no value in it need not have a dictionary. */
  async #readDictionary(pages: PageReader): Promise<void> {
    const [page, arena, { type, size }] = [this.#dictionaryPage, this.#arena, this.#decoder];
    if (
      page &&
      (type.kind === "bool" || (page.encoding !== ENCODING.plain && page.encoding !== ENCODING.plainDictionary))
    )
      throw new Error("its dictionary has an unknown encoding");
    if (page) await pages.fetch(page);
    const body = page ? pages.decompressed(page) : { start: 0, end: 0 };
    const [column, items] = this.#decoder.decode(arena, body, page?.values ?? 0);
    pages.arena.free(body.start);
    this.#dictionary = { column: type.kind === "string" ? { ...column, type: STRING } : column, items };
    // Only text may stay encoded.
    if (size === 0 && type.kind === "binary")
      this.#rowBytes = Math.max(this.#rowBytes, arena.exports.longestExtent(items - 4, column.length));
  }

  read({ first, length, rows }: Selection, arena: PageArena): Column {
    const decoder = this.#decoder;
    const selected = rows ? arena.input(rows) : 0;
    const parts: [HeldPage, DataPage, Wanted][] = [];
    for (let at = 0, done = 0; done < length; at++) {
      const held = this.#held[at];
      const count = (rows ? countBelow(rows, held.end - first) : Math.min(length, held.end - first)) - done;
      if (count <= 0) continue;
      const wanted = { first: first - held.start + (rows ? 0 : done), rows: rows ? selected + 4 * done : 0, count };
      parts.push([held, (held.data ??= this.#open(held.page)), wanted]);
      done += count;
    }
    if (this.#held.every(({ data }) => data)) this.#pages.shrink(2 * this.#chunks.budget);

    const keepsCodes = decoder.size === 0 && parts[0][0].page.kind === "codes";
    const items = PlainDecoder.allocateItems(arena, decoder.itemSize, length);
    const extent = (total: number, [, { values }]: (typeof parts)[0]): number => total + values.end - values.start;
    const text = decoder.size === 0 && !keepsCodes ? arena.alloc(parts.reduce(extent, 0)) : 0;
    const hasMissing = parts.some(([, data]) => data.present !== 0);
    const validity = hasMissing ? (arena.allocate("uint8", bitmapBytes(length)) as Uint8Array).fill(255) : undefined;
    let [done, missing] = [0, 0];
    for (const [{ page }, data, wanted] of parts) {
      const out = items + done * decoder.itemSize;
      const bits = validity?.byteOffset ?? 0;
      const present = data.present ? presentValues(arena, data.present, wanted, bits, done) : wanted;
      if (present.count > 0) {
        if (page.kind === "codes") this.#lookUp(arena, data, present, out, keepsCodes);
        else if (text) decoder.writeText(arena, data.cursor, data.values.end, present, out, text);
        else decoder.writeItems(arena, data.values.start, present, out);
      }
      if (present.count < wanted.count)
        arena.exports.spreadPresent(out, decoder.itemSize, present.count, bits, done, wanted.count);
      missing += wanted.count - present.count;
      done += wanted.count;
    }
    const valid = missing > 0 ? validity : undefined;
    return keepsCodes ? this.#encoded(arena, items, length, valid) : decoder.column(arena, items, length, text, valid);
  }

  #open(page: Page): DataPage {
    return openDataPage(this.#arena, this.#chunks.column.elements[0], page, this.#pages.decompressed(page));
  }

  #lookUp(arena: PageArena, data: DataPage, wanted: Wanted, out: number, keepsCodes: boolean): void {
    const { count } = wanted;
    const codes = keepsCodes ? out : arena.alloc(CODE_BYTES * count);
    this.#decodeCodes(arena, data, wanted, codes);
    if (keepsCodes) return;
    gather(
      arena,
      this.#decoder.itemSize,
      (this.#dictionary as Dictionary).items,
      { first: 0, rows: codes, count },
      out,
    );
    arena.free(codes);
  }

  #decodeCodes(arena: PageArena, data: DataPage, { first, rows, count }: Wanted, out: number): void {
    const [least, greatest] = rows ? [arena.words[rows / 4], arena.words[rows / 4 + count - 1]] : [0, 0];
    const span = greatest - least + 1;
    if (rows && span <= DENSE_SPAN * count) {
      const all = arena.alloc(CODE_BYTES * span);
      this.#decodeCodes(arena, data, { first: first + least, rows: 0, count: span }, all);
      gather(arena, CODE_BYTES, all, { first: -least, rows, count }, out);
      return arena.free(all);
    }
    const entries = (this.#dictionary as Dictionary).column.length;
    if (!arena.exports.decodeCodes(data.cursor, data.values.end, data.width, entries, first, rows, count, out))
      throw new Error("a page's codes are cut short, or lie outside its dictionary");
  }

  #encoded(arena: PageArena, codes: number, length: number, validity: Uint8Array | undefined): Column {
    const { column: dictionary } = this.#dictionary as Dictionary;
    const { type } = this.#decoder;
    const values = arena.view("int32", codes, length) as Int32Array;
    if (dictionary.length === 0) return missingColumn(type, length);
    if (type.kind === "string") return { type, length, validity, values, dictionary };
    return { ...take(dictionary, values, arena.allocate, validity), validity };
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}

/** Which values the wanted rows have. Those that have none are cleared from bit `at` of `validity`. */
function presentValues(arena: PageArena, present: number, wanted: Wanted, validity: number, at: number): Wanted {
  const { first, rows, count } = wanted;
  const { exports } = arena;
  if (rows) {
    const numbers = arena.alloc(4 * count);
    return {
      first: 0,
      rows: numbers,
      count: exports.numberPresentRows(present, first, rows, count, validity, at, numbers),
    };
  }
  exports.copyBits(present, first, count, validity, at);
  // The copy ends with a whole byte, whose last bits belong to the next page.
  if ((at + count) % 8 !== 0) arena.bytes[validity + ((at + count) >>> 3)] |= 255 << ((at + count) % 8);
  const before = exports.countSetBits(present, first);
  return { first: before, rows: 0, count: exports.countSetBits(present, first + count) - before };
}
