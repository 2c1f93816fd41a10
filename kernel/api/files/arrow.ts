import { DATA_FILES } from "../../io/formats/arrow/format.ts";
import { openArrow } from "../../io/formats/arrow/source.ts";
import { ARROW_WRITER, type ArrowWriteOptions } from "../../io/formats/arrow/write.ts";
import { type FrameReadOptions, openFrameFiles } from "../../io/frame-reader.ts";
import type { Paths } from "../../io/storage/storage.ts";
import type { ComputeOptions } from "../compute.ts";
import type { DataFrame } from "../frames/dataframe.ts";
import type { AnyRow } from "../frames/frame.ts";
import { defineMethods } from "../methods.ts";
import { frameOf, type ReadOptions, writeFrame } from "./frames.ts";

/** Opens Arrow IPC or Feather files, or a folder of them. Only the columns that a result needs are read. */
export async function readArrow<Row = AnyRow>(
  paths: Paths,
  options: ReadOptions & FrameReadOptions = {},
): Promise<DataFrame<Row>> {
  const wanted = options.columns === undefined ? undefined : [options.columns].flat();
  return frameOf(
    await openFrameFiles(paths, DATA_FILES, options, (files, folders) => openArrow(files, folders, wanted)),
    options,
  );
}

export interface ArrowMethods {
  /** Writes a folder with an Arrow IPC file for each partition, or one file if the path ends in `.arrow` or `.feather`. */
  toArrow(path: string, options?: ArrowWriteOptions & ComputeOptions): Promise<void>;
}

/** @internal */
export function defineArrowMethods(target: { prototype: DataFrame }): void {
  defineMethods(target, {
    async toArrow(path: string, options: ArrowWriteOptions & ComputeOptions = {}) {
      await writeFrame<ArrowWriteOptions>(this, options, (frame, own) => ARROW_WRITER.plan(frame, path, own));
    },
  });
}
