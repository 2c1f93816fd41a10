/** Shared memory, or the descriptor of a spill file, which every thread of the process can use. */
export type Backing = SharedArrayBuffer | number;

/** The slabs that a thread can see, by id. */
export type Slabs = ReadonlyMap<number, Backing>;

export interface Region {
  readonly slab: number;
  readonly offset: number;
  readonly bytes: number;
  /** If a result has it in common with an input: the size of that result's arrays in it. */
  readonly shared?: number;
}

export function addressOf({ slab, offset }: Region): string {
  return `${slab}:${offset}`;
}

interface Gap {
  offset: number;
  bytes: number;
}

const CACHE_LINE = 64;

export function alignUp(bytes: number): number {
  return Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
}

/** A range of bytes from which regions are cut. */
export class Slab {
  /** How far regions have ever reached. The pages beyond have not been touched, and cost nothing. */
  reach = 0;
  /** The free ranges, in order, no two of them touching. */
  readonly #gaps: Gap[];

  constructor(
    readonly id: number,
    readonly backing: Backing,
    readonly size: number,
  ) {
    this.#gaps = [{ offset: 0, bytes: size }];
  }

  get isEmpty(): boolean {
    return this.#gaps[0]?.bytes === this.size;
  }

  /** Takes the first gap that fits, unless that would extend `reach` by more than `growth`. */
  take(bytes: number, growth: number): Region | undefined {
    const at = this.#gaps.findIndex((gap) => gap.bytes >= bytes);
    const gap = this.#gaps[at];
    if (at < 0 || gap.offset + bytes > this.reach + growth) return undefined;
    const region = { slab: this.id, offset: gap.offset, bytes };
    gap.offset += bytes;
    gap.bytes -= bytes;
    if (gap.bytes === 0) this.#gaps.splice(at, 1);
    this.reach = Math.max(this.reach, gap.offset);
    return region;
  }

  give({ offset, bytes }: Region): void {
    const gaps = this.#gaps;
    let at = gaps.findLastIndex((gap) => gap.offset < offset);
    if (at >= 0 && gaps[at].offset + gaps[at].bytes === offset) gaps[at].bytes += bytes;
    else gaps.splice(++at, 0, { offset, bytes });
    if (gaps[at].offset + gaps[at].bytes === gaps[at + 1]?.offset) gaps[at].bytes += gaps.splice(at + 1, 1)[0].bytes;
  }
}
