// The exports of `assembly/`, whose files document each. Every number is a type's code, an address or a count.
import type { Primitive } from "../runtime/tiles.ts";
import type { SelectKernels } from "../select/kernels.ts";
import type { ElementwiseOp } from "./functions.ts";

export interface ElementwiseKernels extends SelectKernels, Record<ElementwiseOp | "cast", Primitive> {
  interpret(program: number, registers: number, end: number, count: number, strip: number): void;
  readonly lastInstruction: WebAssembly.Global;
}
