// A box in a larger array is a number of runs, each of which is contiguous there.
import { bytesOf, copyRange } from "../../base/bytes.ts";
import { type TypedArray, wordsOf } from "../../values/numeric-types.ts";
import { offsetOf, runsOf, sizeOf, stridesOf } from "../../values/shape.ts";
import { type Box, overlapOf } from "../plan/chunks.ts";

/** The values of a box, in row-major order. */
export interface Piece {
  readonly data: TypedArray;
  readonly box: Box;
}

/** Up to this many bytes, a loop over words costs less than a native call. */
const SHORT_RUN = 256;

/** This many short runs are copied side by side, so that their waits for memory overlap. */
const BATCH = 32;

function copyRuns(
  target: Int32Array,
  at: number,
  targetStep: number,
  source: Int32Array,
  from: number,
  sourceStep: number,
  count: number,
  length: number,
): void {
  for (; count > 0; count -= BATCH, at += BATCH * targetStep, from += BATCH * sourceStep) {
    const runs = Math.min(count, BATCH);
    for (let word = 0; word < length; word++) {
      for (let run = 0, to = at + word, read = from + word; run < runs; run++, to += targetStep, read += sourceStep) {
        target[to] = source[read];
      }
    }
  }
}

/** Copies the values that lie in both boxes. */
export function copyOverlap(source: Piece, target: Piece): void {
  const { start, shape } = overlapOf(source.box, target.box);
  if (sizeOf(shape) === 0) return;
  const size = source.data.BYTES_PER_ELEMENT;
  const [from, to] = [source, target].map(({ data, box }) => {
    const strides = stridesOf(box.shape);
    const within = start.map((position, axis) => position - box.start[axis]);
    const first = offsetOf(within, strides);
    return { bytes: bytesOf(data), strides, first, outer: runsOf(shape, strides).outer.length };
  });
  const outer = Math.max(from.outer, to.outer);
  const length = sizeOf(shape.slice(outer)) * size;
  const isInWords = size >= 4 && length <= SHORT_RUN && outer > 0;
  const [read32, write32] = isInWords ? [source, target].map(({ data }) => wordsOf(data)) : [];
  const copy = (axis: number, read: number, write: number): void => {
    if (axis === outer) return copyRange(to.bytes, write * size, from.bytes, read * size, length);
    const [readStep, writeStep] = [from.strides[axis], to.strides[axis]];
    if (isInWords && axis === outer - 1) {
      const words = size / 4;
      const [count, run] = [shape[axis], length / 4];
      return copyRuns(write32, write * words, writeStep * words, read32, read * words, readStep * words, count, run);
    }
    for (let i = 0; i < shape[axis]; i++) copy(axis + 1, read + i * readStep, write + i * writeStep);
  };
  copy(0, from.first, to.first);
}
