// JSON Lines as a format of the frame writer.
import { DaskError, quote } from "../../../base/errors.ts";
import { defineFrameWriter } from "../../frame-writer.ts";
import { asTextFiles } from "../fields/input.ts";
import { objectFormatter } from "../serialize/json.ts";
import { bindFields, lineEncoder, type LineWriteOptions } from "../serialize/lines.ts";
import { readLayout } from "./layout.ts";

export interface JsonWriteOptions extends LineWriteOptions {
  /** Dask's default, which is the only layout. */
  readonly orient?: "records";
  /** Dask's default, which is the only layout. */
  readonly lines?: true;
}

export const JSON_FILES = "**/*.{json,jsonl,ndjson}{,.gz}";

export const JSON_WRITER = defineFrameWriter<{ dateFormat?: string }, null, JsonWriteOptions>({
  name: "json",
  caller: "toJson",
  extensions: [".jsonl", ".json", ".ndjson"],
  dataFiles: JSON_FILES,
  isText: true,
  prepare(schema, options) {
    bindFields(schema, options.dateFormat);
    return { dateFormat: options.dateFormat };
  },
  encoder: (schema, { dateFormat }, write) =>
    lineEncoder(schema, dateFormat, (sheet, fields) => objectFormatter(sheet, fields, "\n"), write),
  async checkAppend(_schema, _params, existing) {
    const [first] = asTextFiles(existing, "utf-8");
    if (!(await readLayout(first)).isIndivisible) return;
    throw new DaskError(`${quote(first.path)} does not have a record on each line, so toJson cannot append to it.`);
  },
});
