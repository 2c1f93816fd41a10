// An array whose values lie in one run of a file. Each task reads the bytes of its block, and few others.
import { KIB, MIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import { copyValues } from "../../compute/tiling/copy.ts";
import { defineOperation } from "../../graph/operation.ts";
import { type Shape, sizeOf, stridesOf } from "../../values/shape.ts";
import { openFile, type StoredFile } from "../storage/storage.ts";
import { type Items, readBlock, storedSize } from "./items.ts";
import type { ArraySource } from "./read-array.ts";
import { countsOf, partsOf, placeIn, selectAll, type Selection } from "./selection.ts";

interface Contiguous {
  readonly file: StoredFile;
  /** Where the values begin. */
  readonly start: number;
  /** In the order of storage. */
  readonly shape: Shape;
  readonly items: Items;
}

/** Reading through a gap of up to this many bytes costs less than another read. */
const WIDEST_GAP = 4 * KIB;
/** Values with gaps between them are picked out of a window of this size. */
const WINDOW = MIB;

export function contiguousSource(name: string, detail: string, params: Contiguous): ArraySource {
  const { shape, items } = params;
  return { name, detail, shape, type: items.type, grain: shape.map(() => 1), operation: READ_CONTIGUOUS, params };
}

const READ_CONTIGUOUS = defineOperation<Contiguous, Selection>("array-read", ({ params, arg, workspace }) =>
  readBlock(params.items, countsOf(arg), workspace, (block) => readSelection(params, arg, block)),
);

async function readSelection(
  { file, shape, items, start }: Contiguous,
  selection: Selection,
  block: Buffer,
): Promise<void> {
  const size = storedSize(items.type);
  const counts = countsOf(selection);
  const { first, strides } = placeIn(shape, selection);
  const blockStrides = stridesOf(counts);
  const reads = function* (): Generator<{ position: number; length: number; counts: number[]; at: number }> {
    for (const part of partsOf(selectAll(counts), oneRead(counts, strides, size))) {
      const offset = part.selection.reduce((sum, span, axis) => sum + span.start * strides[axis], first);
      const own = countsOf(part.selection);
      yield { position: start + offset * size, length: extentOf(own, strides) * size, counts: own, at: part.first };
    }
  };

  using reader = openFile(file);
  for (const { position, length } of reads()) reader.willRead(position, position + length);
  let window: Buffer | undefined;
  for (const { position, length, counts, at } of reads()) {
    checkStop();
    if (length === sizeOf(counts) * size) {
      await reader.read(block.subarray(at * size, at * size + length), position);
    } else {
      window ??= Buffer.allocUnsafeSlow(WINDOW);
      await reader.read(window.subarray(0, length), position);
      copyValues(
        { bytes: block, first: at, strides: blockStrides },
        { bytes: window, first: 0, strides },
        counts,
        size,
      );
    }
  }
}

/** How many values there are in the file from the first of these to the last. */
function extentOf(counts: readonly number[], strides: readonly number[]): number {
  return counts.reduce((extent, count, axis) => extent + (count - 1) * strides[axis], 1);
}

/** The shape of the part of a block that one read brings: a run with no gap, or what fits the window. */
function oneRead(counts: readonly number[], strides: readonly number[], size: number): number[] {
  const shape = counts.map(() => 1);
  for (let axis = counts.length - 1; axis >= 0; axis--) {
    if (counts[axis] === 1) continue;
    const extent = extentOf(shape, strides);
    const gap = strides[axis] - extent;
    if (gap * size > WIDEST_GAP) break;
    const fitting = 1 + Math.max(0, Math.floor((WINDOW / size - extent) / strides[axis]));
    shape[axis] = gap === 0 && extent === sizeOf(shape) ? counts[axis] : Math.min(counts[axis], fitting);
    if (shape[axis] < counts[axis]) break;
  }
  return shape;
}
