// PLAIN text with no missing value is Arrow's layout but for the length before each value. parquet-wasm takes as long to
// drop those as to decompress the page, because it leaves WebAssembly for each copy. So it only decompresses such pages.
import { isUtf8 } from "node:buffer";
import { Reusable } from "../../../compute/runtime/operand.ts";
import type { Column } from "../../../values/column.ts";
import type { Run } from "./column-runs.ts";
import { Decoded } from "./decode.ts";
import type { Engine } from "./engine.ts";
import type { Excerpt } from "./excerpt.ts";
import { ENCODING, PAGE, PHYSICAL, REPETITION } from "./format.ts";
import type { PageArena } from "./kernels.ts";
import type { Page } from "./pages.ts";

export const SINGLE_BYTES = [{ name: "", type: PHYSICAL.fixedBytes, typeLength: 1, repetition: REPETITION.required }];
export const LENGTH_BYTES = 4;
/** The primitives write this far past the end of their output. */
const OVERRUN = 16;

export function isPlainText({ header: { type, data, uncompressedSize }, values }: Page, hasLevels: boolean): boolean {
  if (type !== PAGE.data || data?.encoding !== ENCODING.plain) return false;
  return uncompressedSize >= LENGTH_BYTES * values && (!hasLevels || data.definitions === ENCODING.runs);
}

/** Holds one run of one column at a time. */
export class PlainText implements Run {
  length = 0;
  readonly #arena: PageArena;
  readonly #memory: Reusable;
  #offsets = 0;
  #shownOffsets = 0;
  #text = 0;

  constructor(arena: PageArena) {
    this.#arena = arena;
    this.#memory = new Reusable(arena);
  }

  /**
   * @param excerpt It holds the pages as bytes.
   * @returns Whether each page holds exactly one valid text a row. If not, the library has to judge them.
   */
  load(engine: Engine, excerpt: Excerpt, pages: readonly Page[], hasLevels: boolean): boolean {
    const arena = this.#arena;
    const size = pages.reduce((total, page) => total + page.header.uncompressedSize, 0);
    this.length = pages.reduce((total, page) => total + page.values, 0);
    // The text is written over the start of the pages, so far before what is still to be read that no copy overlaps.
    let start = this.#reserve(size + OVERRUN) + OVERRUN;
    {
      using decoded = new Decoded(engine, excerpt.file(SINGLE_BYTES, size), size);
      arena.copyIn(decoded.bytes(), start);
    }
    let offsets = this.#offsets;
    arena.bytes.writeUInt32LE(0, offsets);
    for (const { header, values } of pages) {
      const end = start + header.uncompressedSize;
      if (hasLevels) start += LENGTH_BYTES + arena.bytes.readUInt32LE(start);
      if (start > end || !arena.exports.splitText(start, end, values, offsets, this.#text)) return false;
      offsets += 4 * values;
      start = end;
    }
    return isUtf8(arena.view("uint8", this.#text, arena.bytes.readUInt32LE(offsets)));
  }

  column(start: number, length: number): Column {
    const arena = this.#arena;
    const first = this.#offsets + 4 * start;
    arena.exports.offsetsFromZero(first, length + 1, this.#shownOffsets);
    const offsets = arena.view("int32", this.#shownOffsets, length + 1) as Int32Array;
    const values = arena.view("uint8", this.#text + arena.bytes.readUInt32LE(first), offsets[length]);
    return { type: { kind: "string" }, length, offsets, values };
  }

  /** Lays out the memory for so many bytes of pages, and tells where those go. */
  #reserve(bytes: number): number {
    const offsetBytes = OVERRUN * Math.ceil((this.length + 1) / 4 + 1);
    this.#offsets = this.#memory.reserve(2 * offsetBytes + bytes);
    this.#shownOffsets = this.#offsets + offsetBytes;
    this.#text = this.#shownOffsets + offsetBytes;
    return this.#text;
  }

  /** The memory serves the next run. */
  [Symbol.dispose](): void {}
}
