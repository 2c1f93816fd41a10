import { firstWhere } from "../base/search.ts";

export interface Range {
  offset: number;
  bytes: number;
}

const CACHE_LINE = 64;

export function alignUp(bytes: number): number {
  return Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
}

/** Gives at least so many bytes that have never been used, or nothing if there are no more. */
export type Extend = (bytes: number) => Range | undefined;

/** Extends a buffer or file of a fixed size from its start. */
export function extendWithin(size: number): Extend {
  let used = 0;
  return (bytes) => (used + bytes > size ? undefined : { offset: (used += bytes) - bytes, bytes });
}

/** A first-fit allocator. It reuses what it has before it asks for more, because fresh pages are slow. */
export class FreeList {
  /** How many bytes it has been extended by, and how many of those are taken. */
  size = 0;
  #taken = 0;
  /** The free ranges, in order, no two of them touching. */
  readonly #gaps: Range[] = [];
  readonly #extend: Extend;
  #end = 0;

  constructor(extend: Extend) {
    this.#extend = extend;
  }

  get isEmpty(): boolean {
    return this.#taken === 0;
  }

  hasGap(bytes: number): boolean {
    return this.#gaps.some((gap) => gap.bytes >= bytes);
  }

  /** Returns the offset of so many bytes, or nothing if the list would have to grow by more than `growth`. */
  take(bytes: number, growth: number): number | undefined {
    const gaps = this.#gaps;
    let at = gaps.findIndex((gap) => gap.bytes >= bytes);
    for (; at < 0; at = gaps[gaps.length - 1].bytes >= bytes ? gaps.length - 1 : -1) {
      const last = gaps.at(-1);
      const missing = bytes - (last && last.offset + last.bytes === this.#end ? last.bytes : 0);
      const added = missing <= growth ? this.#extend(missing) : undefined;
      if (!added) return undefined;
      this.size += added.bytes;
      this.#end = added.offset + added.bytes;
      this.#insert(added.offset, added.bytes);
    }
    const gap = gaps[at];
    gap.offset += bytes;
    gap.bytes -= bytes;
    if (gap.bytes === 0) gaps.splice(at, 1);
    this.#taken += bytes;
    return gap.offset - bytes;
  }

  give(offset: number, bytes: number): void {
    this.#taken -= bytes;
    this.#insert(offset, bytes);
  }

  #insert(offset: number, bytes: number): void {
    const gaps = this.#gaps;
    let at = firstWhere(gaps.length, (each) => gaps[each].offset >= offset) - 1;
    if (at >= 0 && gaps[at].offset + gaps[at].bytes === offset) gaps[at].bytes += bytes;
    else gaps.splice(++at, 0, { offset, bytes });
    if (gaps[at].offset + gaps[at].bytes === gaps[at + 1]?.offset) gaps[at].bytes += gaps.splice(at + 1, 1)[0].bytes;
  }
}
