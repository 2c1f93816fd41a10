// Steps through one column of a row group, decoding a run of rows at a time.
import { MIB } from "../../base/sizes.ts";
import type { Column } from "../../values/column.ts";
import type { FileReader } from "../storage.ts";
import { Decoded } from "./decode.ts";
import type { Engine } from "./engine.ts";
import { type Chunk, type Element, REPEATED } from "./format.ts";
import { type Page, pagesOf } from "./pages.ts";

export interface ColumnChunks {
  readonly elements: readonly Element[];
  /** One for each leaf. */
  readonly chunks: readonly Chunk[];
  readonly rows: number;
  readonly isText: boolean;
  /** A run stops at the first page border past this many rows, if not before. */
  readonly longestRun: number;
}

/** Such a run is still in the cache when the rest of the task reads it. */
const RUN_ROWS = 40_000;
const RUN_BYTES = 2 * MIB;
/** Each run decodes the dictionary again, so a large dictionary makes runs longer. */
const ROWS_AN_ENTRY = 16;
const FIRST_NESTED_RUN = 8192;
const NESTED_GROWTH = 8;

interface Run {
  readonly decoded: Decoded;
  readonly length: number;
  readonly dictionary?: Column;
}

export class Cursor implements Disposable {
  readonly #runs: AsyncIterator<Run, never>;
  #run: Run | undefined;
  #used = 0;

  constructor(engine: Engine, reader: FileReader, column: ColumnChunks) {
    const isFlat = column.elements.length === 1 && column.elements[0].repetition !== REPEATED;
    this.#runs = (isFlat ? flatRuns : nestedRuns)(engine, reader, column);
  }

  /** Decodes more rows if none is left, and tells how many are ready. This may detach what any cursor has given. */
  async fill(): Promise<number> {
    if (!this.#run || this.#used === this.#run.length) {
      this[Symbol.dispose]();
      this.#run = (await this.#runs.next()).value;
      this.#used = 0;
    }
    return this.#run.length - this.#used;
  }

  take(length: number): Column {
    const { decoded, dictionary } = this.#run as Run;
    const start = this.#used;
    this.#used += length;
    return decoded.column(start, length, dictionary);
  }

  [Symbol.dispose](): void {
    this.#run?.decoded[Symbol.dispose]();
    this.#run = undefined;
  }
}

/** A writer falls back to plain pages once its dictionary is full, so a run holds pages of one kind. */
async function* flatRuns(engine: Engine, reader: FileReader, column: ColumnChunks): AsyncGenerator<Run, never> {
  const [chunk] = column.chunks;
  const pages = pagesOf(reader, chunk);
  let page = (await pages.next()).value;
  const dictionaryPage = page?.kind === "dictionary" ? page : undefined;
  if (dictionaryPage) page = (await pages.next()).value;
  let dictionary: Column | undefined;

  for (let done = 0; page && page.kind !== "dictionary";) {
    const { kind } = page;
    const run: Page[] = kind === "coded" && dictionaryPage ? [dictionaryPage] : [];
    const entries = run[0]?.values ?? 0;
    const wanted = Math.min(column.longestRun, Math.max(RUN_ROWS, entries * ROWS_AN_ENTRY));
    let rows = 0;
    for (let bytes = 0; page?.kind === kind && rows < wanted && bytes < RUN_BYTES; page = (await pages.next()).value) {
      run.push(page);
      rows += page.values;
      bytes += page.uncompressedSize;
    }
    done += rows;
    if (done > column.rows) break;
    if (rows === 0) continue;

    const keepsCodes = column.isText && entries > 0;
    const excerpt = { elements: column.elements, leaves: [{ chunk, pages: run }], rows, keepsCodes };
    const decoded = await Decoded.read(engine, reader, excerpt);
    // A run with no value in it may come without the dictionary.
    if (keepsCodes && dictionary?.length !== entries) dictionary = decoded.dictionary();
    yield { decoded, length: rows, dictionary: keepsCodes ? dictionary : undefined };
  }
  throw new Error("its pages do not hold the rows that the footer claims");
}

/**
 * The pages of nested leaves need not end where rows do, so every run is given them all and skips to its rows.
 * Runs grow quickly, so that the first is prompt and the skipping adds little.
 */
async function* nestedRuns(engine: Engine, reader: FileReader, column: ColumnChunks): AsyncGenerator<Run, never> {
  const { elements, rows } = column;
  const leaves = column.chunks.map((chunk) => ({ chunk, pages: [] as Page[] }));
  for (const { chunk, pages } of leaves) for await (const page of pagesOf(reader, chunk)) pages.push(page);
  for (let done = 0; ;) {
    const length = Math.min(rows - done, Math.max(FIRST_NESTED_RUN, done * NESTED_GROWTH));
    yield {
      decoded: await Decoded.read(engine, reader, { elements, leaves, rows, keepsCodes: false }, done, length),
      length,
    };
    done += length;
  }
}
