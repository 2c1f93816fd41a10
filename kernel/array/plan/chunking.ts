// Changes an array's chunks, or finds their sizes, whether those are known or not.
import { DaskError } from "../../base/errors.ts";
import { withChunks } from "../tiling/rechunk.ts";
import { Axis } from "./axis.ts";
import { type ChunkSpec, gridOf, normalizeChunks, shapeOf, specsPerAxis } from "./chunks.ts";
import type { ArrayExpr } from "./expr.ts";
import { fromArray } from "./from-array.ts";
import { whenSized } from "./staged.ts";

export function rechunk(array: ArrayExpr, spec: ChunkSpec): ArrayExpr {
  if (array.isSized) return withChunks(array, normalizeChunks(spec, array.shape, array.dtype, array.chunks));
  // The number of blocks along an unknown axis is part of the plan, so only joining them all changes it.
  const specs = specsPerAxis(spec, array.shape);
  const standIns = array.chunks.map((axis) => (axis.isKnown ? axis : Axis.even(1)));
  const ofKnown = specs.map((each, at) => (array.chunks[at].isKnown ? each : null));
  const chunks = normalizeChunks(ofKnown, shapeOf(standIns), array.dtype, standIns).map((cut, at) => {
    if (array.chunks[at].isKnown) return cut;
    if (specs[at] === -1) return Axis.unknown(1);
    if (specs[at] === null || specs[at] === "auto") return array.chunks[at];
    throw new DaskError(
      `Axis ${at} has unknown sizes, so it cannot be cut into given chunks. Await computeChunkSizes() first, or give it null or -1.`,
    );
  });
  return whenSized("rechunk", [array], { chunks, dtype: array.dtype }, ([sized]) => sized);
}

/** The size of every chunk, axis after axis. */
export function chunkSizesOf(array: ArrayExpr): ArrayExpr {
  const count = gridOf(array.chunks).reduce((total, along) => total + along, 0);
  return whenSized("chunk-sizes", [array], { chunks: [Axis.even(count)], dtype: "float64" }, ([{ chunks }]) =>
    fromArray(Float64Array.from(chunks.flatMap((axis) => axis.sizes()))),
  );
}

/** The array with the sizes that `chunkSizesOf` gave. */
export function withChunkSizes(array: ArrayExpr, sizes: readonly number[]): ArrayExpr {
  let next = 0;
  const chunks = array.chunks.map(({ count }) => Axis.of(sizes.slice(next, (next += count))));
  return whenSized("known-chunks", [array], { chunks, dtype: array.dtype }, ([sized]) => sized);
}
