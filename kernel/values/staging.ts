import type { Machine } from "../simd/machine.ts";
import { bitmapBytes } from "./bits.ts";
import type { Column } from "./column.ts";

class Place {
  address = 0;
  #room = -1;

  put(machine: Machine<object>, source: ArrayBufferView): number {
    if (source.byteLength > this.#room) {
      this.#room = Math.max(source.byteLength, Math.min(2 * this.#room, 2 ** 30));
      this.address = machine.alloc(this.#room);
    }
    machine.write(this.address, source);
    return this.address;
  }
}

/**
 * Room in a machine for some rows of one column, used again for the next rows. Each method returns addresses.
 * `start` is a multiple of 8.
 */
export class Staging {
  readonly #machine: Machine<object>;
  readonly #validity = new Place();
  readonly #values = new Place();
  readonly #offsets = new Place();

  constructor(machine: Machine<object>) {
    this.#machine = machine;
  }

  /** 0 if no value is missing. */
  validity({ validity }: Pick<Column, "validity">, start: number, count: number): number {
    return validity ? this.#validity.put(this.#machine, validity.subarray(start / 8, bitmapBytes(start + count))) : 0;
  }

  values({ values }: Column, start: number, count: number): number {
    return this.#values.put(this.#machine, values.subarray(start, start + count));
  }

  /** The offsets are copied as they are, so `bytes` is where the column's first byte would be. */
  text(column: Column, start: number, count: number): [offsets: number, bytes: number] {
    const offsets = (column.offsets as Int32Array).subarray(start, start + count + 1);
    const bytes = this.#values.put(this.#machine, column.values.subarray(offsets[0], offsets[count]));
    return [this.#offsets.put(this.#machine, offsets), bytes - offsets[0]];
  }
}
