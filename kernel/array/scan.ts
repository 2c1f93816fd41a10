// Running sums and products. The totals of the blocks are scanned first, so that all blocks then run side by side.
import { checkStop } from "../base/stop.ts";
import { defineOperation } from "../graph/operation.ts";
import { isFloat, type NumericType, type TypedArray } from "../simd/numeric-types.ts";
import { widestOfKind } from "../simd/promotion.ts";
import { checkAxis, sizeOf } from "../values/shape.ts";
import { Axis } from "./axis.ts";
import { allocateBlock } from "./block.ts";
import { astype } from "./blockwise.ts";
import { Chunkwise } from "./chunkwise.ts";
import { concatenate } from "./concatenate.ts";
import { filled } from "./creation.ts";
import type { ArrayExpr } from "./expr.ts";
import type { Placement } from "./formula.ts";
import { withAxis } from "./lanes.ts";
import { withChunks } from "./rechunk.ts";
import { ravel } from "./reshape.ts";
import { slice } from "./slice.ts";
import { whenSized } from "./staged.ts";

export type ScanName = "cumsum" | "cumprod";

interface Scan {
  readonly name: ScanName;
  readonly axis: number;
  readonly dtype: NumericType;
  /** Whether only the last running value of each lane is wanted. */
  readonly isTotal: boolean;
}

type Combine = (a: number, b: number) => number;

const SCANS = {
  cumsum: {
    identity: 0,
    floats: (a: number, b: number) => a + b,
    integers: (a: bigint, b: bigint) => BigInt.asIntN(64, a + b),
  },
  cumprod: {
    identity: 1,
    floats: (a: number, b: number) => a * b,
    integers: (a: bigint, b: bigint) => BigInt.asIntN(64, a * b),
  },
};

/** A second input has the values that the lanes start from. */
export const SCAN_BLOCK = defineOperation<Scan, Placement>("array-scan", ({ params, arg, inputs, workspace }) => {
  const { name, axis, dtype, isTotal } = params;
  const { identity, floats, integers } = SCANS[name];
  const { shape } = arg.inputs[0];
  const [values, starts] = inputs as [TypedArray, TypedArray?];
  const running = allocateBlock(dtype, shape.with(axis, 1), workspace);
  if (starts) running.set(starts as never);
  else running.fill((isFloat(dtype) ? identity : BigInt(identity)) as never);
  const block = isTotal ? undefined : allocateBlock(dtype, shape, workspace);
  const combine = (isFloat(dtype) ? floats : integers) as Combine;
  const width = sizeOf(shape.slice(axis + 1));
  for (let first = 0, at = 0; at < values.length; first += width) {
    checkStop();
    for (const end = at + shape[axis] * width; at < end;) {
      for (let lane = first; lane < first + width; lane++, at++) {
        running[lane] = combine(running[lane] as number, values[at] as number);
        if (block) block[at] = running[lane];
      }
    }
  }
  return block ?? running;
});

/** Without an axis, it runs over the flattened array. */
export function scan(name: ScanName, array: ArrayExpr, along?: number): ArrayExpr {
  if (along === undefined) return scan(name, ravel(array), 0);
  const axis = checkAxis(along, array.shape);
  const dtype = isFloat(array.dtype) ? array.dtype : widestOfKind(array.dtype);
  const { chunks } = array;
  if (!array.isSized) return whenSized(name, [array], { chunks, dtype }, ([sized]) => scan(name, sized, axis));
  const values = astype(array, dtype);
  const scanBlocks = (inputs: ArrayExpr[], cut: Axis, isTotal: boolean): ArrayExpr => {
    const params = { name, axis, dtype, isTotal };
    return new Chunkwise(inputs, { name, chunks: chunks.with(axis, cut), dtype, operation: SCAN_BLOCK, params });
  };
  if (chunks[axis].count === 1) return scanBlocks([values], chunks[axis], false);

  const onePerChunk = Axis.even(chunks[axis].count, 1);
  const totals = slice(scanBlocks([values], onePerChunk, true), axis, 0, -1);
  const identity = filled(name, SCANS[name].identity, dtype, chunks.with(axis, Axis.even(1)));
  const starts = scan(name, withAxis(concatenate([identity, totals], axis), axis), axis);
  return scanBlocks([values, withChunks(starts, chunks.with(axis, onePerChunk))], chunks[axis], false);
}
