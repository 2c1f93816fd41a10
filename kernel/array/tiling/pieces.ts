// The tasks of a rechunk.
import { checkStop } from "../../base/stop.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Buckets, Stream } from "../../graph/stream.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { sizeOf } from "../../values/shape.ts";
import { allocateBlock } from "../plan/block.ts";
import { overlapOf } from "../plan/chunks.ts";
import { copyOverlap, type Piece } from "./copy-box.ts";
import type { Placement } from "./expression.ts";

/** Splits a block into a bucket for each of the boxes that it meets. A bucket that spilled is read by itself. */
export const SPLIT_BLOCK = defineOperation<NumericType, Placement>("array-split", (call) => {
  const source = { data: call.inputs[0] as TypedArray, box: call.arg.box };
  const boxes = call.arg.inputs.map((target) => overlapOf(source.box, target));
  if (boxes.length === 1) return new Buckets<Piece>(1, (put) => put(0, source));
  const largest = boxes.reduce((size, { shape }) => Math.max(size, sizeOf(shape)), 0);
  const buffer = allocateBlock(call.params, [largest], call.workspace);
  return new Buckets<Piece>(boxes.length, (put) => {
    boxes.forEach((box, bucket) => {
      checkStop();
      const piece = { data: buffer.subarray(0, sizeOf(box.shape)), box };
      copyOverlap(source, piece);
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
