// Decodes a column that is not nested, a few pages at a time.
import { MIB } from "../../../base/sizes.ts";
import type { Column } from "../../../values/column.ts";
import type { ColumnChunks, Run, Runs, Tools } from "./column-runs.ts";
import { Decoded } from "./decode.ts";
import type { Excerpt } from "./excerpt.ts";
import { REPETITION } from "./format.ts";
import { type Page, PageReader } from "./pages.ts";
import { isPlainText, PlainText } from "./plain-text.ts";

/** A call of the library costs as much as 20,000 rows do, and a run of this size is still in the cache when it is read. */
const RUN_BYTES = 2 * MIB;
/** Each run decodes the dictionary again, so a large dictionary makes runs longer. */
const RUN_IN_DICTIONARIES = 16;
const RUN_IN_READS = 16;
const ITEM_BYTES = 8;

/** In Arrow's IPC format, the schema `c: dictionary<int32, utf8>`. */
export const CODED_TEXT_SCHEMA =
  "/////5AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAEAAAAvP///wQAAAABAAAAFAAAABAAGAAIAAYABwAMABAAFAAQAAAAAAABBRQAAABAAAAAHAAA" +
  "AAQAAAAAAAAAAQAAAGMAAAAIAAgAAAAEAAgAAAAMAAAACAAMAAgABwAIAAAAAAAAASAAAAAEAAQABAAAAAAAAAA=";
const KEEPING_CODES = [{ key: "ARROW:schema", value: CODED_TEXT_SCHEMA }];

function wrongRows(): Error {
  return new Error("its pages do not hold the rows that the footer claims");
}

/** A writer falls back to plain pages once its dictionary is full, so a run holds pages of one kind. */
export class FlatRuns implements Runs {
  readonly #tools: Tools;
  readonly #column: ColumnChunks;
  readonly #hasLevels: boolean;
  skipped = 0;
  /** The rows of the pages before the reader's. */
  #passed = 0;
  #reader: PageReader | undefined;
  #dictionaryPage: Page | undefined;
  /** That page as an excerpt holds it, if more than one run needs it. */
  #dictionaryBytes: Buffer | undefined;
  #dictionary: Column | undefined;
  #maySplitText: boolean;
  #plainText: PlainText | undefined;

  constructor(tools: Tools, column: ColumnChunks) {
    this.#tools = tools;
    this.#column = column;
    this.#hasLevels = column.elements[0].repetition !== REPETITION.required;
    this.#maySplitText = column.isText && (column.leaves[0].isFull || !this.#hasLevels);
  }

  async next(): Promise<Run> {
    const reader = (this.#reader ??= await this.#open());
    this.skipped = Math.max(0, this.#column.start - this.#passed);
    for (;;) {
      const { page } = reader;
      if (!page || (page.kind === "dictionary" && this.#dictionaryPage)) throw wrongRows();
      const run = await (page.kind === "plain" ? this.#plainRun(reader, page) : this.#indicesRun(reader, page));
      if (!run) continue;
      this.#passed += run.length;
      return run;
    }
  }

  /** Stops at the page that has the first wanted row. */
  async #open(): Promise<PageReader> {
    const { leaves, largestRun, start } = this.#column;
    const mostAhead = Math.floor(Math.min(RUN_BYTES, largestRun) / RUN_IN_READS);
    const reader = await PageReader.open(this.#tools.reader, leaves[0], mostAhead);
    for (let page = reader.page; page && this.#passed < start; page = reader.page) {
      if (page.kind === "dictionary") this.#dictionaryPage = page;
      else if (this.#passed + page.values > start) break;
      else this.#passed += page.values;
      await reader.moveTo(page.start + page.headerSize + page.header.size);
    }
    return reader;
  }

  async #indicesRun(reader: PageReader, first: Page): Promise<Run | undefined> {
    const { engine } = this.#tools;
    const { elements, isText } = this.#column;
    const excerpt = this.#newExcerpt(reader);
    const start = excerpt.size;
    if (first.kind === "dictionary") {
      this.#dictionaryPage = first;
      await reader.copyTo(excerpt);
    } else if (this.#dictionaryBytes) excerpt.append(this.#dictionaryBytes);
    else if (this.#dictionaryPage) {
      // It was skipped. The format also lets a writer return to codes after plain pages.
      await reader.moveTo(this.#dictionaryPage.start);
      await reader.copyTo(excerpt);
      await reader.moveTo(first.start);
    }
    const end = excerpt.size;

    const entries = this.#dictionaryPage?.values ?? 0;
    const dictionarySize = this.#dictionaryPage?.header.uncompressedSize ?? 0;
    const keepsCodes = isText && entries > 0;
    const rowBytes = keepsCodes ? ITEM_BYTES : Math.max(ITEM_BYTES, dictionarySize / (entries || 1));
    const wanted = Math.max(RUN_BYTES, RUN_IN_DICTIONARIES * dictionarySize);
    const { rows } = await this.#copyPages(reader, excerpt, (page) => page.kind === "indices", rowBytes, wanted);
    if (reader.page?.kind === "indices") this.#dictionaryBytes ??= Buffer.from(excerpt.view(start, end));
    if (rows === 0) return undefined;
    if (!keepsCodes) return new Decoded(engine, excerpt.file(elements, rows), rows);

    const decoded = new Decoded(engine, excerpt.file([{ ...elements[0], name: "c" }], rows, KEEPING_CODES), rows);
    // A run with no value in it may come without the dictionary.
    if (this.#dictionary?.length !== entries) this.#dictionary = decoded.copyDictionary();
    decoded.dictionary = this.#dictionary;
    return decoded;
  }

  async #plainRun(reader: PageReader, first: Page): Promise<Run | undefined> {
    const { engine } = this.#tools;
    const canSplit = (page: Page): boolean => this.#maySplitText && isPlainText(page, this.#hasLevels);
    const splits = canSplit(first);
    const isAlike = (page: Page): boolean => page.kind === "plain" && canSplit(page) === splits;
    const excerpt = this.#newExcerpt(reader);
    const { pages, rows } = await this.#copyPages(reader, excerpt, isAlike, ITEM_BYTES, RUN_BYTES, splits);
    if (rows === 0) return undefined;
    if (!splits) return new Decoded(engine, excerpt.file(this.#column.elements, rows), rows);

    this.#plainText ??= new PlainText(this.#tools.arena());
    if (this.#plainText.load(engine, excerpt, pages, this.#hasLevels)) return this.#plainText;
    this.#maySplitText = false;
    await reader.moveTo(first.start);
    return undefined;
  }

  #newExcerpt(reader: PageReader): Excerpt {
    const excerpt = this.#tools.engine.newExcerpt();
    excerpt.startLeaf(reader.codec);
    return excerpt;
  }

  /** @param rowBytes The least that a row takes once it is decoded. */
  async #copyPages(
    reader: PageReader,
    excerpt: Excerpt,
    isAlike: (page: Page) => boolean,
    rowBytes: number,
    wantedBytes: number,
    asBytes = false,
  ): Promise<{ pages: Page[]; rows: number }> {
    const pages: Page[] = [];
    let rows = 0;
    const { rows: all, end, largestRun } = this.#column;
    let bytesLeft = Math.min(wantedBytes, largestRun);
    for (let page = reader.page; page && bytesLeft > 0 && isAlike(page); page = reader.page) {
      pages.push(page);
      rows += page.values;
      if (this.#passed + rows > all) throw wrongRows();
      bytesLeft -= page.headerSize + Math.max(page.header.uncompressedSize, rowBytes * page.values);
      await reader.copyTo(excerpt, asBytes);
      if (end < all && this.#passed + rows >= end) break;
    }
    return { pages, rows };
  }
}
