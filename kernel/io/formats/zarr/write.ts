// `toZarr`: each task writes the stored chunks that its block holds.
import { Axis } from "../../../array/plan/axis.ts";
import { allocateBlock } from "../../../array/plan/block.ts";
import {
  blockCount,
  type Box,
  boxOf,
  type Chunks,
  type ChunkSpec,
  largestBlock,
  normalizeChunks,
} from "../../../array/plan/chunks.ts";
import type { ArrayExpr } from "../../../array/plan/expr.ts";
import { copyOverlap } from "../../../array/tiling/copy-box.ts";
import { bytesOf } from "../../../base/bytes.ts";
import { DaskError, quote } from "../../../base/errors.ts";
import { formatBytes, MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { crc32c } from "../../../compute/codecs/checksums.ts";
import { taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { itemSize, type TypedArray } from "../../../values/numeric-types.ts";
import { formatShape, type Shape, sizeOf } from "../../../values/shape.ts";
import type { Attrs } from "../../arrays/conventions.ts";
import { LARGEST_CHUNK } from "../../arrays/items.ts";
import { countsOf, partsOf, selectBox } from "../../arrays/selection.ts";
import { arrayDestination, type ArrayWriteOptions, writeArray } from "../../arrays/write-array.ts";
import { writeSafely } from "../../commit/commit.ts";
import { stageFile } from "../../commit/output.ts";
import type { Dataset } from "../../commit/replacement.ts";
import type { Place } from "../../storage/backends/place.ts";
import { arrayDocuments, codecOf, type Compression, hasChecksum, KEYS, type Written } from "./documents.ts";
import { checkAncestors, createGroups, stageDocument } from "./groups.ts";
import { chunkKey, componentNames, findNode, folderOf, type ZarrFormat } from "./nodes.ts";

export interface ZarrWriteOptions extends ArrayWriteOptions {
  /** The array's path in a group at the path. Groups are made as needed. */
  readonly component?: string;
  /** The stored chunks. By default the array's own, made regular, and cut where they pass 16 MiB. */
  readonly chunks?: ChunkSpec;
  /** "zstd" unless given. */
  readonly compression?: Compression;
  /** 3 unless given, or unless the group is of version 2. */
  readonly zarrFormat?: ZarrFormat;
  readonly attrs?: Attrs;
}

const CHUNK_BYTES = 16 * MIB;

const ARRAY_FILES: Dataset = {
  list: (backend, folder) => backend.list(folder, "**", { dot: true }),
  isOwn: (name) => /^(zarr\.json|\.zarray|\.zattrs|(c|\d+)([./]\d+)*)$/.test(name),
};

export function writeZarr(array: ArrayExpr, path: string, options: ZarrWriteOptions): ArrayExpr {
  const { component, compression = "zstd", zarrFormat, attrs = {}, overwrite } = options;
  const [root, names] = [arrayDestination(path, options), componentNames(component)];
  const folder = folderOf(root, names);

  let chunkShape: Shape;
  const chunksFor = (sized: ArrayExpr): Chunks => {
    chunkShape = storedChunkShape(sized, options.chunks);
    return blocksOfWhole(chunkShape, sized);
  };
  return writeArray(WRITE_ZARR.name, array, chunksFor, async ({ chunks, shape, dtype }, blocks, run) => {
    const ancestors = await checkAncestors(root, names, zarrFormat);
    const old = await findNode(folder).catch(() => undefined);
    if (old?.isGroup)
      throw new DaskError(`${quote(old.file.path)} describes a group. Name the array with { component }.`);
    const written = { format: ancestors.format, shape, chunkShape, dtype, codec: codecOf(compression) };
    const target = { place: folder, overwrite, isOneFile: false, dataset: ARRAY_FILES, source: array };
    await writeSafely(target, async (staging) => {
      for (const [name, document] of arrayDocuments(written, attrs)) await stageDocument(staging, name, document);
      const tasks = { size: blockCount(chunks), inputs: [blocks], arg: (block: number) => boxOf(chunks, block) };
      await run(taskLayer({ ...tasks, name: WRITE_ZARR.name, operation: WRITE_ZARR, params: { ...written, staging } }));
      await createGroups(ancestors);
    });
  });
}

function storedChunkShape({ chunks, shape, dtype }: ArrayExpr, spec: ChunkSpec | undefined): Shape {
  const sides = largestBlock(spec === undefined ? chunks : normalizeChunks(spec, shape, dtype, chunks)).map(
    (side) => side || 1,
  );
  const bytes = (): number => sizeOf(sides) * itemSize(dtype);
  for (let axis = 0; spec === undefined && bytes() > CHUNK_BYTES; axis++) {
    const fewest = Math.min(sides[axis], Math.ceil(bytes() / CHUNK_BYTES));
    sides[axis] = Math.floor(sides[axis] / evenParts(sides[axis], fewest));
  }
  if (bytes() <= LARGEST_CHUNK) return sides;
  throw new DaskError(`Stored chunks of ${formatShape(sides)} would be larger than ${formatBytes(LARGEST_CHUNK)}.`);
}

/** Parts that divide a block's side spare a rechunk, and are worth being somewhat smaller. */
function evenParts(side: number, fewest: number): number {
  for (let parts = fewest; parts <= 4 * fewest; parts++) if (side % parts === 0) return parts;
  return fewest;
}

/** Each block holds whole stored chunks, so that no two tasks write one file. */
function blocksOfWhole(chunkShape: Shape, array: ArrayExpr): Chunks {
  const inMultiples = (sides: Shape): Chunks =>
    array.shape.map((length, axis) => Axis.even(length, Math.ceil(sides[axis] / chunkShape[axis]) * chunkShape[axis]));
  // A source is made a stored chunk at a time, unless those are small.
  const isLarge = sizeOf(chunkShape) * itemSize(array.dtype) >= MIB;
  if (isLarge && array.recut(inMultiples(chunkShape))) return inMultiples(chunkShape);
  const isAligned = (axis: Axis, at: number): boolean =>
    axis.sizes().every((_, chunk) => axis.start(chunk) % chunkShape[at] === 0);
  return array.chunks.every(isAligned) ? array.chunks : inMultiples(largestBlock(array.chunks));
}

const WRITE_ZARR = defineOperation<Written & { staging: Place }, Box>("to-zarr", async (call) => {
  const { format, chunkShape, dtype, codec, staging } = call.params;
  const block = { data: call.inputs[0] as TypedArray, box: call.arg };
  const isOneChunk = chunkShape.every((side, axis) => side === block.box.shape[axis]);
  const data = isOneChunk ? block.data : allocateBlock(dtype, chunkShape, call.workspace);
  for (const { cell, selection } of partsOf(selectBox(block.box), chunkShape)) {
    checkStop();
    if (sizeOf(countsOf(selection)) < data.length) bytesOf(data).fill(0);
    if (!isOneChunk)
      copyOverlap(block, { data, box: { start: selection.map(({ start }) => start), shape: chunkShape } });
    const bytes = codec ? await (await import("./codecs.ts")).compress(codec, bytesOf(data)) : bytesOf(data);
    await stageFile(staging, chunkKey(KEYS[format], cell), (output) => {
      output.write(bytes);
      if (hasChecksum(call.params)) output.write(bytesOf(Uint32Array.of(crc32c(bytes))));
    });
  }
  return null;
});
