import { checkStop } from "../base/stop.ts";
import { BlockCopier } from "./block-copier.ts";
import { allocate, type NumericType, type TypedArray } from "./numeric-types.ts";
import type { Term } from "./term.ts";
import { TileCode, type TileInput } from "./tile-code.ts";
import { borrowTileMachine, TILE } from "./tiles.ts";

/** Runs terms over flat arrays of any length, fused tile by tile. */
export class Program implements Disposable {
  readonly #machine = borrowTileMachine();
  readonly #code: TileCode;
  readonly #types: readonly NumericType[];
  #results: readonly TypedArray[];
  #inputs: readonly BlockCopier[] = [];
  #start = 0;

  constructor(outputs: readonly Term[]) {
    this.#types = outputs.map((term) => term.type);
    this.#results = this.#types.map((type) => allocate(type, 0));
    this.#code = new TileCode(this.#machine, outputs, (index) => this.#reader(index));
  }

  /** The results are the caller's if it says where to allocate them. Otherwise they are borrowed until the next run. */
  run(inputs: readonly TypedArray[], length: number, allocateResult?: typeof allocate): TypedArray[] {
    const results = allocateResult ? this.#types.map((type) => allocateResult(type, length)) : this.#ownResults(length);
    this.#inputs = inputs.map((input) => new BlockCopier(this.#machine, input));
    const targets = results.map((result) => new BlockCopier(this.#machine, result));
    for (this.#start = 0; this.#start < length; this.#start += TILE) {
      checkStop();
      const count = Math.min(TILE, length - this.#start);
      this.#code.run(count);
      for (let i = 0; i < targets.length; i++) targets[i].store(this.#code.addressOf(i), this.#start, count);
    }
    return results;
  }

  #ownResults(length: number): TypedArray[] {
    this.#results = this.#results.map((old, i) => (old.length < length ? allocate(this.#types[i], length) : old));
    return this.#results.map((result) => result.subarray(0, length));
  }

  #reader(index: number): TileInput {
    return {
      load: (address, count) => {
        this.#inputs[index].load(address, this.#start, count);
        return address;
      },
    };
  }

  [Symbol.dispose](): void {
    this.#machine[Symbol.dispose]();
  }
}
