// What the readers of all array formats share: options, chunks, the order of axes and attributes.
import { transpose } from "../../array/indexing/axes.ts";
import { Axis } from "../../array/plan/axis.ts";
import { type Chunks, type ChunkSpec, normalizeChunks, specsPerAxis } from "../../array/plan/chunks.ts";
import type { ArrayExpr } from "../../array/plan/expr.ts";
import { withChunks } from "../../array/tiling/rechunk.ts";
import { config } from "../../base/config.ts";
import { DaskError } from "../../base/errors.ts";
import { MIB, parseBytes } from "../../base/sizes.ts";
import { itemSize } from "../../values/numeric-types.ts";
import { listFiles, type StorageOptions, type StoredFile } from "../storage/storage.ts";
import { type Attrs, type Described, maskAndScale } from "./conventions.ts";
import { blockType } from "./items.ts";
import { type ArraySource, ReadArray } from "./read-array.ts";
import { grown } from "./selection.ts";

export interface ArrayReadOptions {
  /** By default, whole multiples of the stored chunks. */
  readonly chunks?: ChunkSpec;
  /** Whether `_FillValue` and `missing_value` become NaN, and `scale_factor` and `add_offset` apply. True unless given. */
  readonly maskAndScale?: boolean;
  readonly storageOptions?: StorageOptions;
}

export interface StoredArray extends Described {
  readonly source: ArraySource;
  /** For each of the source's axes, the axis of the array that it is. By default, the same. */
  readonly order?: readonly number[];
}

export interface OpenedArray {
  readonly array: ArrayExpr;
  readonly attrs: Attrs;
}

/** Blocks of this size keep every worker busy on a small file, and in memory that it has used before. */
const BLOCK_BYTES = 16 * MIB;

export async function onlyFile(
  caller: string,
  path: string,
  inFolder: string,
  storageOptions: StorageOptions | undefined,
): Promise<StoredFile> {
  const files = await listFiles(path, inFolder, storageOptions);
  if (files.length === 1) return files[0];
  throw new DaskError(
    `${caller} reads one file, and the path names ${files.length}. Read each, and join them with da.concatenate or da.stack.`,
  );
}

export function openArray(stored: StoredArray, options: ArrayReadOptions): OpenedArray {
  const { source, order = [...source.shape.keys()], attrs } = stored;
  const back = order.map((_, axis) => order.indexOf(axis));
  const limit = Math.min(BLOCK_BYTES, parseBytes("array.chunk-size", config.get("array.chunk-size")));
  const block = grown(source.grain, source.shape, limit / itemSize(blockType(source.type)));
  let read: ArrayExpr = new ReadArray(
    source,
    source.shape.map((length, axis) => Axis.even(length, block[axis])),
  );
  if (options.chunks !== undefined) {
    const grain = back.map((axis) => source.grain[axis]);
    const wanted = chunksAsked(options.chunks, transpose(read, back), grain);
    read = withChunks(
      read,
      order.map((axis) => wanted[axis]),
    );
  }
  const array = transpose(read, back);
  return options.maskAndScale === false ? { array, attrs } : maskAndScale(array, stored);
}

/** The sizes that are left to us become multiples of the stored ones. */
function chunksAsked(spec: ChunkSpec, { shape, dtype, chunks }: ArrayExpr, grain: readonly number[]): Chunks {
  const specs = specsPerAxis(spec, shape);
  return normalizeChunks(spec, shape, dtype, chunks).map((axis, at) => {
    if (typeof specs[at] !== "string" || axis.count === 1) return axis;
    return Axis.even(axis.length, Math.max(1, Math.floor(axis.largest / grain[at])) * grain[at]);
  });
}
