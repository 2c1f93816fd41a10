// What the writers of all array formats share.
import { Axis } from "../../array/plan/axis.ts";
import type { Chunks } from "../../array/plan/chunks.ts";
import { ArrayExpr } from "../../array/plan/expr.ts";
import { againWhenSized } from "../../array/plan/staged.ts";
import { withChunks } from "../../array/tiling/rechunk.ts";
import { DaskError, quote } from "../../base/errors.ts";
import { keysOf, type Layer, valueLayer } from "../../graph/layer.ts";
import type { Expr } from "../../plan/expr.ts";
import type { Stage } from "../../plan/stage.ts";
import { checkDestination } from "../commit/destination.ts";
import type { Place } from "../storage/backends/place.ts";
import type { StorageOptions } from "../storage/storage.ts";

export interface ArrayWriteOptions {
  /** Whether to replace the array that is at the path. */
  readonly overwrite?: boolean;
  readonly storageOptions?: StorageOptions;
}

/** Stages the files and commits them. `run` runs every task of a layer. */
type Write = (array: ArrayExpr, blocks: Layer, run: (layer: Layer) => Promise<unknown>) => Promise<void>;

/** A write computes to an array with no values, so that it can wait for unknown sizes as any array does. */
const NOTHING = { chunks: [Axis.even(0)], dtype: "uint8" } as const;

export function arrayDestination(path: string, options: ArrayWriteOptions): Place {
  const place = checkDestination(path, options);
  if (place.path.includes("*"))
    throw new DaskError(`Cannot write to the pattern ${quote(place.path)}. Name one place.`);
  return place;
}

/** @param chunksFor Gives the chunks in which the writer needs the array, once its own are known. */
export function writeArray(
  name: string,
  array: ArrayExpr,
  chunksFor: (sized: ArrayExpr) => Chunks,
  write: Write,
): ArrayExpr {
  if (array.isSized) return new WriteArray(name, withChunks(array, chunksFor(array)), write);
  return againWhenSized(name, [array], NOTHING, ([sized]) => writeArray(name, sized, chunksFor, write));
}

class WriteArray extends ArrayExpr {
  constructor(
    readonly name: string,
    readonly array: ArrayExpr,
    readonly write: Write,
  ) {
    super([array], NOTHING.chunks, NOTHING.dtype);
  }

  withInputs([array]: readonly Expr[]): WriteArray {
    return new WriteArray(this.name, array as ArrayExpr, this.write);
  }

  async lower([blocks]: readonly Layer[], stage: Stage): Promise<Layer> {
    await this.write(this.array, blocks, async (layer) => stage.run(keysOf({ ...layer, origin: this.origin })));
    return valueLayer(this.name, 1, () => new Uint8Array(0));
  }
}
