import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { FileBatch } from "../../frame-reader.ts";
import type { Block } from "../fields/blocks.ts";
import type { ColumnState } from "./column-types.ts";
import type { CsvFile } from "./rows.ts";
import { Scan, type ScanParams } from "./scan.ts";
import { findBorders } from "./walk.ts";

interface ColumnParams extends ScanParams {
  readonly columns: readonly ColumnState[];
}

export const readCsv = defineOperation<ColumnParams, readonly Block[]>("read-csv", ({ params, arg }) => {
  return new Stream<FileBatch>(async (sink) => {
    using scan = new Scan(params);
    await scan.parse(arg, params.columns, sink);
  });
});

export const surveyCsv = defineOperation<ColumnParams, readonly Block[]>("survey-csv", async ({ params, arg }) => {
  using scan = new Scan(params);
  return await scan.survey(arg, params.columns);
});

export const walkCsv = defineOperation<{ skipsBad: boolean }, { file: CsvFile; cuts: readonly number[] }>(
  "walk-csv",
  ({ params, arg }) => findBorders(arg.file, arg.cuts, params.skipsBad),
);
