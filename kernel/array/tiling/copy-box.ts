import { bytesOf } from "../../base/bytes.ts";
import { copyValues, type Spread } from "../../compute/tiling/copy.ts";
import type { TypedArray } from "../../values/numeric-types.ts";
import { offsetOf, stridesOf } from "../../values/shape.ts";
import { type Box, overlapOf } from "../plan/chunks.ts";

/** The values of a box, in row-major order. */
export interface Piece {
  readonly data: TypedArray;
  readonly box: Box;
}

/** Copies the values that lie in both boxes. */
export function copyOverlap(source: Piece, target: Piece): void {
  const { start, shape } = overlapOf(source.box, target.box);
  const spreadOf = ({ data, box }: Piece): Spread => {
    const strides = stridesOf(box.shape);
    return { bytes: bytesOf(data), first: offsetOf(start, strides) - offsetOf(box.start, strides), strides };
  };
  copyValues(spreadOf(target), spreadOf(source), shape, source.data.BYTES_PER_ELEMENT);
}
