// The tasks of a rechunk.
import { checkStop } from "../base/stop.ts";
import { defineOperation } from "../graph/operation.ts";
import { Buckets, Stream } from "../graph/stream.ts";
import { Scratch } from "../memory/scratch.ts";
import type { NumericType, TypedArray } from "../simd/numeric-types.ts";
import { allocateBlock } from "./block.ts";
import { overlapOf } from "./chunks.ts";
import type { Placement } from "./formula.ts";
import { copyOverlap, type Piece } from "./runs.ts";

/** Deals a block into a bucket for each of the boxes that it meets. A bucket that spilled is read by itself. */
export const SPLIT_BLOCK = defineOperation<NumericType, Placement>("array-split", ({ params, arg, inputs }) => {
  const source = { data: inputs[0] as TypedArray, box: arg.box };
  return new Buckets<Piece>(arg.inputs.length, (put) => {
    const scratch = new Scratch();
    arg.inputs.forEach((target, bucket) => {
      checkStop();
      scratch.reset();
      const box = overlapOf(arg.box, target);
      const isWhole = box.shape.every((length, axis) => length === arg.box.shape[axis]);
      const piece = isWhole ? source : { data: allocateBlock(params, box.shape, scratch.workspace), box };
      if (!isWhole) copyOverlap(source, piece);
      put(bucket, piece);
    });
  });
});

/** Each input is a whole block, or the bucket that holds its piece. */
export const JOIN_PIECES = defineOperation<NumericType, Placement>("array-join", (call) => {
  const { box, inputs: boxes } = call.arg;
  const target = { data: allocateBlock(call.params, box.shape, call.workspace), box };
  const place = (piece: Piece): boolean => {
    checkStop();
    copyOverlap(piece, target);
    return true;
  };
  call.inputs.forEach((input, at) => {
    if (input instanceof Stream) void (input as Stream<Piece>).drain(place);
    else place({ data: input as TypedArray, box: boxes[at] });
  });
  return target.data;
});
