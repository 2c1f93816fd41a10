import { type CsvOptions, openCsv } from "../../io/csv/source.ts";
import type { Paths } from "../../io/storage.ts";
import type { DataFrame } from "../frames/dataframe.ts";
import type { AnyRow } from "../frames/frame.ts";
import { frameOf, type ReadOptions } from "./frames.ts";

/** Opens CSV files and guesses their types from a sample. Rows are read when a result needs them. */
export async function readCsv<Row = AnyRow>(
  paths: Paths,
  options: CsvOptions & ReadOptions = {},
): Promise<DataFrame<Row>> {
  return frameOf(await openCsv(paths, options), options);
}
