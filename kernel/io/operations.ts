import type { Operation } from "../graph/operation.ts";
import { ARRAY_FILE_OPERATIONS } from "./arrays/operations.ts";
import { ARROW_OPERATIONS } from "./arrow/operations.ts";
import { CSV_OPERATIONS } from "./csv/operations.ts";
import { ADD_PATH_COLUMNS } from "./frame-reader.ts";
import { JSON_OPERATIONS } from "./json/operations.ts";
import { PARQUET_OPERATIONS } from "./parquet/operations.ts";
import { READ_TEXT } from "./text/read.ts";
import { TEXT_WRITER } from "./text/write.ts";

export const IO_OPERATIONS: readonly Operation[] = [
  ...ARRAY_FILE_OPERATIONS,
  ...ARROW_OPERATIONS,
  ...CSV_OPERATIONS,
  ...JSON_OPERATIONS,
  ...PARQUET_OPERATIONS,
  ADD_PATH_COLUMNS,
  READ_TEXT,
  ...TEXT_WRITER.operations,
];
