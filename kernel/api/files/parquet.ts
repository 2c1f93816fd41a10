import { DaskError } from "../../base/errors.ts";
import { Sorted } from "../../frame/plan/index/sorted.ts";
import { parquetFiles } from "../../io/formats/parquet/files.ts";
import { DATA_FILES } from "../../io/formats/parquet/format.ts";
import { openParquet } from "../../io/formats/parquet/source.ts";
import { PARQUET_WRITER, type ParquetWriteOptions } from "../../io/formats/parquet/write.ts";
import { type FrameReadOptions, openFrameFiles } from "../../io/frame-reader.ts";
import type { Paths } from "../../io/storage/storage.ts";
import type { Column } from "../../values/column.ts";
import type { ComputeOptions } from "../compute.ts";
import { DataFrame } from "../frames/dataframe.ts";
import type { AnyRow } from "../frames/frame.ts";
import { defineMethods } from "../methods.ts";
import { frameOf, type ReadOptions, writeFrame } from "./frames.ts";

export interface ParquetReadOptions extends ReadOptions, FrameReadOptions {
  /** Takes divisions from the statistics of the stored index. Each partition's order is checked as it is read. */
  readonly calculateDivisions?: boolean;
}

/** Opens Parquet files, or a folder of them. Only the columns and row groups that a result needs are read. */
export async function readParquet<Row = AnyRow>(
  paths: Paths,
  options: ParquetReadOptions = {},
): Promise<DataFrame<Row>> {
  const { calculateDivisions = false } = options;
  let divisions: Column | undefined;
  const source = await openFrameFiles(
    paths,
    DATA_FILES,
    options,
    async (files, folders) => {
      const opened = await openParquet(files, folders);
      if (calculateDivisions && opened.schema.indexLevels === 0)
        throw new DaskError("calculateDivisions needs a stored index, and these files have none. Use setIndex.");
      if (calculateDivisions && !opened.divisions) divisions = opened.divisionsIfSorted();
      return opened;
    },
    parquetFiles,
  );
  const frame = frameOf<Row>(source, options);
  return divisions ? new DataFrame(new Sorted(frame.expr, true, divisions)) : frame;
}

export interface ParquetMethods {
  /** Writes a folder with a file for each partition, or one file if the path ends in `.parquet`. */
  toParquet(path: string, options?: ParquetWriteOptions & ComputeOptions): Promise<void>;
}

/** @internal */
export function defineParquetMethods(target: { prototype: DataFrame }): void {
  defineMethods(target, {
    toParquet(path: string, options: ParquetWriteOptions & ComputeOptions = {}) {
      return writeFrame<ParquetWriteOptions>(this, options, (frame, own) => PARQUET_WRITER.plan(frame, path, own));
    },
  });
}
