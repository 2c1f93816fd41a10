import { checkOptions } from "../../base/errors.ts";
import { openParquet } from "../../io/parquet/source.ts";
import { type ParquetWriteOptions, WriteParquet } from "../../io/parquet/write.ts";
import type { Paths } from "../../io/storage.ts";
import type { ComputeOptions } from "../compute.ts";
import type { DataFrame } from "../frames/dataframe.ts";
import type { AnyRow } from "../frames/frame.ts";
import { defineMethods } from "../methods.ts";
import { frameOf, type ReadOptions, writeFrame } from "./frames.ts";

/** Opens Parquet files, or a folder of them. Only the columns that a result needs are decoded. */
export async function readParquet<Row = AnyRow>(paths: Paths, options: ReadOptions = {}): Promise<DataFrame<Row>> {
  checkOptions("readParquet", options, ["columns"]);
  return frameOf(await openParquet(paths), options);
}

export interface ParquetMethods {
  /** Writes a folder with a file for each partition, or one file if the path ends in `.parquet`. */
  toParquet(path: string, options?: ParquetWriteOptions & ComputeOptions): Promise<void>;
}

/** @internal */
export function defineParquetMethods(target: { prototype: DataFrame }): void {
  defineMethods(target, {
    toParquet(path: string, options: ParquetWriteOptions & ComputeOptions = {}) {
      return writeFrame<ParquetWriteOptions>(this, options, (frame, own) => new WriteParquet(frame, path, own));
    },
  });
}
