// `toNpy`: each task writes one run of the file.
import { Axis } from "../../../array/plan/axis.ts";
import { blockCount, boxOf, type Chunks, largestBlock } from "../../../array/plan/chunks.ts";
import type { ArrayExpr } from "../../../array/plan/expr.ts";
import { bytesOf } from "../../../base/bytes.ts";
import { MIB } from "../../../base/sizes.ts";
import { taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { itemSize, type TypedArray } from "../../../values/numeric-types.ts";
import { offsetOf, sizeOf, stridesOf } from "../../../values/shape.ts";
import { grown } from "../../arrays/selection.ts";
import { arrayDestination, type ArrayWriteOptions, writeArray } from "../../arrays/write-array.ts";
import { writeSafely } from "../../commit/commit.ts";
import { placePieces, writePlaced } from "../../commit/placed-output.ts";
import type { Place } from "../../storage/backends/place.ts";
import { encodeHeader } from "./header.ts";

const RUN_BYTES = 16 * MIB;

const WRITE_NPY = defineOperation<Place, { index: number; offset: number }>(
  "to-npy",
  async ({ params, arg, inputs }) => {
    await writePlaced(params, arg.index, arg.offset, bytesOf(inputs[0] as TypedArray));
    return null;
  },
);

export function writeNpy(array: ArrayExpr, path: string, options: ArrayWriteOptions): ArrayExpr {
  const place = arrayDestination(path, options);
  const { name } = WRITE_NPY;
  return writeArray(name, array, runsOf, ({ chunks, shape, dtype }, blocks, run) =>
    writeSafely({ place, overwrite: options.overwrite, isOneFile: true, source: array }, (staging) => {
      const header = encodeHeader(dtype, shape);
      const strides = stridesOf(shape);
      const arg = (index: number): { index: number; offset: number } => ({
        index,
        offset: header.length + itemSize(dtype) * offsetOf(boxOf(chunks, index).start, strides),
      });
      const size = blockCount(chunks);
      const layer = taskLayer({ name, size, inputs: [blocks], operation: WRITE_NPY, params: staging, arg });
      return placePieces(staging, header, size, () => run(layer));
    }),
  );
}

/** Chunks whose blocks each lie together in the file. A source is made in small ones, which cost no fresh memory. */
function runsOf(array: ArrayExpr): Chunks {
  const { chunks, shape, dtype } = array;
  const run = grown(
    shape.map(() => 1),
    shape,
    RUN_BYTES / itemSize(dtype),
  );
  const runs = shape.map((length, axis) => Axis.even(length, run[axis]));
  const lastCut = chunks.findLastIndex((axis) => axis.count > 1);
  const areRuns = chunks.every((axis, at) => at >= lastCut || axis.largest <= 1);
  const isLarge = sizeOf(largestBlock(chunks)) > sizeOf(run);
  return areRuns && !(isLarge && array.recut(runs)) ? chunks : runs;
}
