// The tasks of a rechunk.
import { MIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Buckets, Stream } from "../../graph/stream.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { sizeOf } from "../../values/shape.ts";
import { allocateBlock } from "../plan/block.ts";
import { overlapOf } from "../plan/chunks.ts";
import { copyOverlap, type Piece } from "./copy-box.ts";
import type { Placement } from "./expression.ts";

/** A block is split a band of rows at a time, which stays in the cache while each bucket takes its piece. */
const BAND_BYTES = 8 * MIB;
const SMALLEST_PIECE = MIB;

/** Splits a block into a bucket for each of the boxes that it meets. A bucket that spilled is read by itself. */
export const SPLIT_BLOCK = defineOperation<NumericType, Placement>("array-split", (call) => {
  const source = { data: call.inputs[0] as TypedArray, box: call.arg.box };
  const boxes = call.arg.inputs.map((target) => overlapOf(source.box, target));
  if (boxes.length === 1) return new Buckets<Piece>(1, (put) => put(0, source));
  const { start, shape } = source.box;
  const bandValues = Math.max(BAND_BYTES, boxes.length * SMALLEST_PIECE) / source.data.BYTES_PER_ELEMENT;
  const rows = Math.ceil(bandValues / sizeOf(shape.slice(1)));
  const largest = boxes.reduce(
    (size, box) => Math.max(size, sizeOf(box.shape.with(0, Math.min(rows, box.shape[0])))),
    0,
  );
  const buffer = allocateBlock(call.params, [largest], call.workspace);
  return new Buckets<Piece>(boxes.length, (put) => {
    for (let row = 0; row < shape[0]; row += rows) {
      const band = { start: start.with(0, start[0] + row), shape: shape.with(0, rows) };
      boxes.forEach((target, bucket) => {
        checkStop();
        const box = overlapOf(band, target);
        if (box.shape.some((length) => length <= 0)) return;
        const piece = { data: buffer.subarray(0, sizeOf(box.shape)), box };
        copyOverlap(source, piece);
        put(bucket, piece);
      });
    }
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
