// Decodes a list, map or struct column of a row group, a run of rows at a time.
import { DaskError } from "../../../base/errors.ts";
import { formatBytes, MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import type { ColumnChunks, Run, Runs, Tools } from "./column-runs.ts";
import { Decoded } from "./decode.ts";
import { Excerpt } from "./excerpt.ts";
import { PageReader } from "./pages.ts";

const FIRST_NESTED_RUN = 8192;
const NESTED_GROWTH = 8;
/** Counted in the bytes of its pages. */
const LARGEST_NESTED_RUN = 128 * MIB;
const LARGEST_NESTED = 1024 * MIB;

/**
 * The pages of nested leaves need not end where rows do, so every run is given them all and skips to its rows.
 * Runs grow quickly, so that the first is prompt and the skipping adds little.
 */
export class NestedRuns implements Runs {
  readonly #tools: Tools;
  readonly #column: ColumnChunks;
  #file: Buffer | undefined;
  readonly skipped = 0;
  #done: number;

  constructor(tools: Tools, column: ColumnChunks) {
    this.#tools = tools;
    this.#column = column;
    this.#done = column.start;
  }

  async next(): Promise<Run> {
    const { rows, end, leaves } = this.#column;
    const done = this.#done;
    const file = (this.#file ??= await this.#readAll());
    const bytes = leaves.reduce((total, leaf) => total + leaf.uncompressedSize, 0);
    const longest = Math.ceil(rows * (LARGEST_NESTED_RUN / Math.max(bytes, LARGEST_NESTED_RUN)));
    const length = Math.min(end - done, longest, Math.max(FIRST_NESTED_RUN, done * NESTED_GROWTH));
    this.#done += length;
    return new Decoded(this.#tools.engine, file, length, length < rows ? done : undefined);
  }

  async #readAll(): Promise<Buffer> {
    const { elements, leaves, rows } = this.#column;
    const excerpt = new Excerpt();
    for (const leaf of leaves) {
      const reader = await PageReader.open(this.#tools.reader, leaf);
      excerpt.startLeaf(reader.codec);
      let values = 0;
      const isChecked = reader.page?.header.checksum !== undefined;
      while (reader.page) {
        checkStop();
        if (reader.page.kind !== "dictionary") values += reader.page.values;
        await reader.copyTo(excerpt);
        if (excerpt.size <= LARGEST_NESTED) continue;
        throw new DaskError(
          `A nested column may take ${formatBytes(LARGEST_NESTED)} of a row group. Write smaller row groups.`,
        );
      }
      // A page that claimed too few would only shorten its last list.
      if (isChecked && values !== leaf.values)
        throw new Error("its pages do not hold the values that the footer claims");
    }
    return excerpt.file(elements, rows);
  }
}
