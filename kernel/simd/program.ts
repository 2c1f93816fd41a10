import { bytesOf } from "../base/bytes.ts";
import { checkStop } from "../base/stop.ts";
import { allocate, itemSize, type NumericType, type TypedArray } from "./numeric-types.ts";
import type { Term } from "./term.ts";
import { TileCode, type TileInput } from "./tile-code.ts";
import { borrowTileMachine, copyRange, TILE } from "./tiles.ts";

/** Runs terms over flat arrays of any length, fused tile by tile. */
export class Program implements Disposable {
  readonly #machine = borrowTileMachine();
  readonly #code: TileCode;
  readonly #types: readonly NumericType[];
  #results: readonly TypedArray[];
  #inputs: readonly Buffer[] = [];
  #start = 0;

  constructor(outputs: readonly Term[]) {
    this.#types = outputs.map((term) => term.type);
    this.#results = this.#types.map((type) => allocate(type, 0));
    this.#code = new TileCode(this.#machine, outputs, (index, type) => this.#reader(index, itemSize(type)));
  }

  /** The results are borrowed until the next run. */
  run(inputs: readonly TypedArray[], length: number): TypedArray[] {
    this.#results = this.#results.map((old, i) => (old.length < length ? allocate(this.#types[i], length) : old));
    this.#inputs = inputs.map(bytesOf);
    const targets = this.#results.map(bytesOf);
    const { bytes } = this.#machine;
    for (this.#start = 0; this.#start < length; this.#start += TILE) {
      checkStop();
      const count = Math.min(TILE, length - this.#start);
      this.#code.run(count);
      for (let i = 0; i < targets.length; i++) {
        const address = this.#code.addresses[i];
        const size = this.#results[i].BYTES_PER_ELEMENT;
        copyRange(targets[i], this.#start * size, bytes, address, count * size);
      }
    }
    return this.#results.map((result) => result.subarray(0, length));
  }

  #reader(index: number, size: number): TileInput {
    return {
      load: (address, count) => {
        copyRange(this.#machine.bytes, address, this.#inputs[index], this.#start * size, count * size);
      },
    };
  }

  [Symbol.dispose](): void {
    this.#machine[Symbol.dispose]();
  }
}
