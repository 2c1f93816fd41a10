// The matrix primitives, as JavaScript sees it.
import type { NumericType } from "../../values/numeric-types.ts";
import { Arena } from "../runtime/arena.ts";
import { typeCode } from "../runtime/tiles.ts";
import type { TilingKernels } from "../tiling/kernels.ts";

interface MatrixExports extends TilingKernels {
  readonly SCRATCH_BYTES: WebAssembly.Global;
  readonly OPERANDS: WebAssembly.Global;
  multiply(type: number, m: number, n: number, k: number, sign: number, scratch: number): void;
  dot(a: number, b: number, count: number): number;
  addScaled(to: number, from: number, count: number, factor: number): void;
  divide(a: number, count: number, divisor: number): void;
  rotate(a: number, b: number, count: number, cosine: number, sine: number): void;
}

export type MatrixArena = Arena<MatrixExports>;

export const matrixArena = (): MatrixArena => new Arena();

/** A matrix in an arena's memory. Its steps are in bytes, and may be negative. */
export interface Strided {
  readonly address: number;
  readonly rows: number;
  readonly columns: number;
  readonly rowStep: number;
  readonly columnStep: number;
}

/** Adds the product of `a` and `b`, times the sign, to `result`. */
export type AddProduct = (result: Strided, a: Strided, b: Strided, sign: 1 | -1) => void;

/** @param type float32, float64, int32 or int64. */
export function openProducts(arena: MatrixArena, type: NumericType): AddProduct {
  const { exports } = arena;
  const scratch = arena.alloc(exports.SCRATCH_BYTES.value as number);
  const operands = exports.OPERANDS.value as number;
  const code = typeCode(type);
  const layOut = (at: number, { address, rowStep, columnStep }: Strided): number => {
    const { bytes } = arena;
    return bytes.writeInt32LE(columnStep, bytes.writeInt32LE(rowStep, bytes.writeUInt32LE(address, at)));
  };
  return (result, a, b, sign) => {
    layOut(layOut(layOut(operands, result), a), b);
    exports.multiply(code, result.rows, result.columns, a.columns, sign, scratch);
  };
}
