// Has parquet-wasm decode a list, map or struct column, or decimals of varying size, a run of rows at a time.
import type { FFIStream } from "parquet-wasm/node";
import { DaskError } from "../../../base/errors.ts";
import { formatBytes, MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { readArrowColumn } from "../../../compute/convert/arrow-columns.ts";
import type { ArrowField } from "../../../values/arrow-types.ts";
import type { Column } from "../../../values/column.ts";
import { type ColumnChunks, type ColumnReader, selectedFrom, type Selection } from "./column-reader.ts";
import type { Engine } from "./engine.ts";
import { Excerpt } from "./excerpt.ts";
import { ForeignMemory } from "./ffi.ts";
import { CODEC, PAGE_HEADER } from "./format.ts";
import { pageArena, type PageArena } from "./kernels.ts";
import { PageReader, type Pages } from "./pages.ts";
import { encodeThrift } from "./thrift.ts";

const FIRST_RUN = 8192;
const GROWTH = 8;
/** Counted in the bytes of its pages. */
const LARGEST_RUN = 128 * MIB;
const LARGEST_COLUMN = 1024 * MIB;

/** The library decompresses these quickly enough, and the others two to four times as slowly as we do. */
const LEFT_COMPRESSED: readonly number[] = [CODEC.none, CODEC.snappy, CODEC.lz4];

/** Rows that stay in parquet-wasm's memory until they are freed. */
interface Run {
  readonly start: number;
  readonly end: number;
  readonly exported: FFIStream;
  readonly field: ArrowField;
  readonly address: number;
}

/**
 * The pages of nested leaves need not end where rows do, so every run is given them all and skips to its rows.
 * Runs grow quickly, so that the first is prompt and the skipping adds little.
 */
export class NestedReader implements ColumnReader {
  #file: Buffer | undefined;
  #run: Run | undefined;

  constructor(
    readonly chunks: ColumnChunks,
    readonly engine: Engine,
  ) {}

  async fetch(start: number, end: number): Promise<number> {
    if (!this.#run || start >= this.#run.end) {
      this[Symbol.dispose]();
      this.#run = this.#decode((this.#file ??= await this.#readAll()), start);
    }
    return Math.min(end, this.#run.end);
  }

  read(selection: Selection, arena: PageArena): Column {
    const { start, field, address } = this.#run as Run;
    const array = new ForeignMemory(this.engine.memory).array(address);
    return selectedFrom((first, length) => readArrowColumn(field, array, first - start, length), selection, arena);
  }

  #decode(file: Buffer, start: number): Run {
    const { rows, end, leaves } = this.chunks;
    const bytes = leaves.reduce((total, leaf) => total + leaf.uncompressedSize, 0);
    const longest = Math.ceil(rows * (LARGEST_RUN / Math.max(bytes, LARGEST_RUN)));
    const length = Math.min(end - start, longest, Math.max(FIRST_RUN, start * GROWTH));
    const options = length < rows ? { batchSize: length, offset: start, limit: length } : { batchSize: length };
    const exported = this.engine.call((library) => library.readParquet(file, options).intoFFI());
    const memory = new ForeignMemory(this.engine.memory);
    const address = exported.numArrays() === 1 ? memory.onlyChild(exported.arrayAddr(0)) : undefined;
    if (address === undefined || memory.length(address) !== length) {
      exported.free();
      throw new Error("its pages do not hold the rows that they claim");
    }
    return { start, end: start + length, exported, address, field: memory.field(exported.schemaAddr()).children[0] };
  }

  async #readAll(): Promise<Buffer> {
    const { column, leaves, rows } = this.chunks;
    const excerpt = new Excerpt();
    for (const leaf of leaves) await this.#copyPages(leaf, excerpt);
    return excerpt.file(column.elements, rows);
  }

  async #copyPages(leaf: Pages, excerpt: Excerpt): Promise<void> {
    using arena = pageArena();
    const pages = new PageReader(arena, this.chunks.reader, leaf, MIB);
    const isLeft = LEFT_COMPRESSED.includes(leaf.codec);
    excerpt.startLeaf(isLeft ? leaf.codec : CODEC.none);
    let [values, isChecked] = [0, false];
    for (let page; (page = await pages.next());) {
      checkStop();
      const { header } = page;
      if (page.kind !== "dictionary") values += page.values;
      isChecked ||= header.checksum !== undefined;
      await pages.fetch(page);
      if (!isLeft)
        excerpt.append(encodeThrift(PAGE_HEADER, { ...header, size: header.uncompressedSize, checksum: undefined }));
      const { start, end } = isLeft ? pages.stored(page) : pages.decompressed(page);
      excerpt.append(arena.bytes.subarray(start, end));
      if (!isLeft) arena.free(start);
      if (excerpt.size <= LARGEST_COLUMN) continue;
      throw new DaskError(
        `A nested column may take ${formatBytes(LARGEST_COLUMN)} of a row group. Write smaller row groups.`,
      );
    }
    // A page that claimed too few would only shorten its last list.
    if (isChecked && values !== leaf.values) throw new Error("its pages do not hold the values that the footer claims");
  }

  [Symbol.dispose](): void {
    this.#run?.exported.free();
    this.#run = undefined;
  }
}
