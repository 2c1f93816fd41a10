// Arrays that a task passes on as it got them. Its result shares their region with the input, and nothing is copied.
import { isInSlab, type Region, type Slabs } from "./slab.ts";
import type { Reference } from "./tree.ts";

/** A region lives for as long as any result shares it, so one that uses less, and may outlive the input, takes a copy. */
const LEAST_SHARE = 1 / 2;

interface Passed {
  readonly array: ArrayBufferView;
  readonly reference: Reference;
}

export class Shares {
  readonly #slabs: Slabs;
  readonly #inputs: readonly { readonly regions: readonly Region[] }[];
  readonly #leastShare: number;
  #regions: Region[] | undefined;
  #last: Region | undefined;
  readonly #passed = new Map<Region, Passed[]>();

  constructor(slabs: Slabs, inputs: readonly { readonly regions: readonly Region[] }[], inputsLast: boolean) {
    this.#leastShare = inputsLast ? 0 : LEAST_SHARE;
    this.#slabs = slabs;
    this.#inputs = inputs;
  }

  /** Whether the array lies in an input. If so, its reference is completed by `settle`. */
  take(array: ArrayBufferView, reference: Reference): boolean {
    const { buffer, byteOffset } = array;
    if (!(buffer instanceof SharedArrayBuffer)) return false;
    const holds = ({ slab, offset, bytes }: Region): boolean =>
      byteOffset >= offset && byteOffset < offset + bytes && isInSlab(buffer, this.#slabs.get(slab));
    this.#regions ??= [...new Set(this.#inputs.map(({ regions }) => regions))].flat();
    if (!this.#last || !holds(this.#last)) this.#last = this.#regions.find(holds);
    if (!this.#last) return false;
    if (!this.#passed.has(this.#last)) this.#passed.set(this.#last, []);
    this.#passed.get(this.#last)?.push({ array, reference });
    return true;
  }

  /**
   * @param regions The result's, to which the shared ones are added.
   * @param copy Stores an array anew, and says where.
   */
  settle(regions: Region[], copy: (array: ArrayBufferView) => [position: number, offset: number]): void {
    for (const [region, passed] of this.#passed) {
      const shared = passed.reduce((total, { array }) => total + array.byteLength, 0);
      const position = shared >= this.#leastShare * region.bytes ? regions.push({ ...region, shared }) - 1 : undefined;
      for (const { array, reference } of passed) {
        [reference[1], reference[2]] =
          position === undefined ? copy(array) : [position, array.byteOffset - region.offset];
      }
    }
  }
}
