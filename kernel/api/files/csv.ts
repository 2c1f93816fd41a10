// CSV and JSON.
import type { CsvOptions } from "../../io/formats/csv/options.ts";
import { openCsv } from "../../io/formats/csv/source.ts";
import type { CsvWriteOptions } from "../../io/formats/csv/write-options.ts";
import { CSV_WRITER } from "../../io/formats/csv/write.ts";
import { type JsonOptions, openJson } from "../../io/formats/json/source.ts";
import { JSON_WRITER, type JsonWriteOptions } from "../../io/formats/json/write.ts";
import { chosenPart } from "../../io/formats/serialize/lines.ts";
import type { Paths } from "../../io/storage/storage.ts";
import type { ComputeOptions } from "../compute.ts";
import type { DataFrame } from "../frames/dataframe.ts";
import type { AnyRow } from "../frames/frame.ts";
import { defineMethods } from "../methods.ts";
import { frameOf, writeFrame } from "./frames.ts";

/** Opens CSV files and guesses their types from a sample. Rows are read when a result needs them. */
export async function readCsv<Row = AnyRow>(paths: Paths, options: CsvOptions = {}): Promise<DataFrame<Row>> {
  return frameOf(await openCsv(paths, options), options);
}

/** Opens files of JSON Lines, or of one array of records, and guesses their columns and types from a sample. */
export async function readJson<Row = AnyRow>(paths: Paths, options: JsonOptions = {}): Promise<DataFrame<Row>> {
  return frameOf(await openJson(paths, options), options);
}

export interface CsvMethods {
  /** Writes CSV: a folder with a file for each partition, or one file if the path ends in `.csv` or `.tsv`. */
  toCsv(path: string, options?: CsvWriteOptions & ComputeOptions): Promise<void>;
  /** Writes JSON Lines: a folder with a file for each partition, or one file if the path ends in `.jsonl`, `.json` or `.ndjson`. */
  toJson(path: string, options?: JsonWriteOptions & ComputeOptions): Promise<void>;
}

/** @internal */
export function defineCsvMethods(target: { prototype: DataFrame }): void {
  defineMethods(target, {
    toCsv(path: string, options: CsvWriteOptions & ComputeOptions = {}) {
      return writeFrame<CsvWriteOptions>(this, options, (frame, own) =>
        CSV_WRITER.plan(chosenPart(frame, own), path, own),
      );
    },
    toJson(path: string, options: JsonWriteOptions & ComputeOptions = {}) {
      return writeFrame<JsonWriteOptions>(this, options, (frame, own) =>
        JSON_WRITER.plan(chosenPart(frame, own), path, own),
      );
    },
  });
}
