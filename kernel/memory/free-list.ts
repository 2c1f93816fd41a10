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
  /** Of the free ranges, in order, no two of them touching. Numbers are spliced much faster than objects. */
  readonly #offsets: number[] = [];
  readonly #sizes: number[] = [];
  readonly #extend: Extend;
  #end = 0;

  constructor(extend: Extend) {
    this.#extend = extend;
  }

  get isEmpty(): boolean {
    return this.#taken === 0;
  }

  hasGap(bytes: number): boolean {
    return this.#sizes.some((size) => size >= bytes);
  }

  /** Returns the offset of so many bytes, or nothing if the list would have to grow by more than `growth`. */
  take(bytes: number, growth: number): number | undefined {
    const offsets = this.#offsets;
    const sizes = this.#sizes;
    let at = 0;
    while (at < sizes.length && sizes[at] < bytes) at++;
    while (at === sizes.length) {
      const missing = bytes - (at > 0 && offsets[at - 1] + sizes[at - 1] === this.#end ? sizes[at - 1] : 0);
      const added = missing <= growth ? this.#extend(missing) : undefined;
      if (!added) return undefined;
      this.size += added.bytes;
      this.#end = added.offset + added.bytes;
      this.#insert(added.offset, added.bytes);
      at = sizes.length - Number(sizes[sizes.length - 1] >= bytes);
    }
    const offset = offsets[at];
    offsets[at] += bytes;
    if ((sizes[at] -= bytes) === 0) this.#remove(at);
    this.#taken += bytes;
    return offset;
  }

  give(offset: number, bytes: number): void {
    this.#taken -= bytes;
    this.#insert(offset, bytes);
  }

  #insert(offset: number, bytes: number): void {
    const offsets = this.#offsets;
    const sizes = this.#sizes;
    const next = firstWhere(offsets.length, (at) => offsets[at] >= offset);
    const joinsNext = next < offsets.length && offset + bytes === offsets[next];
    if (next > 0 && offsets[next - 1] + sizes[next - 1] === offset) {
      sizes[next - 1] += bytes + (joinsNext ? sizes[next] : 0);
      if (joinsNext) this.#remove(next);
    } else if (joinsNext) {
      offsets[next] = offset;
      sizes[next] += bytes;
    } else {
      offsets.splice(next, 0, offset);
      sizes.splice(next, 0, bytes);
    }
  }

  #remove(at: number): void {
    this.#offsets.splice(at, 1);
    this.#sizes.splice(at, 1);
  }
}
