import { checkStop } from "../../base/stop.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { TILE } from "../runtime/tiles.ts";
import type { IrNode } from "./ir.ts";
import type { ElementwiseKernels } from "./kernels.ts";
import { TileCode } from "./tile-code.ts";

/** Runs nodes over flat arrays of any length, fused tile by tile. */
export class Program implements Disposable {
  readonly #arena: Arena<ElementwiseKernels> = new Arena();
  readonly #scratch = this.#arena.child();
  readonly #code: TileCode;
  readonly #types: readonly NumericType[];
  #inputs: readonly Operand[] = [];
  #start = 0;

  constructor(outputs: readonly IrNode[]) {
    this.#types = outputs.map((node) => node.type);
    this.#code = new TileCode(this.#arena, outputs, (index) => (count) => this.#inputs[index].read(this.#start, count));
  }

  run(inputs: readonly TypedArray[], length: number, allocate: Allocate): TypedArray[] {
    const [code, scratch] = [this.#code, this.#scratch];
    scratch.clear();
    this.#inputs = inputs.map((input) => new Operand(scratch, input));
    const results = this.#types.map((type) => new Operand(scratch, allocate(type, length)));
    for (let start = 0; start < length; start += TILE) {
      checkStop();
      const count = Math.min(TILE, length - start);
      this.#start = start;
      for (let i = 0; i < results.length; i++) code.aim(i, results[i].target(start, count));
      code.run(count);
      for (let i = 0; i < results.length; i++) results[i].store(code.addressOf(i), start, count);
    }
    return results.map((result) => result.values);
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}
