import type { Operation } from "../graph/operation.ts";
import { ARRAY_FILE_OPERATIONS } from "./arrays/operations.ts";
import { ARROW_OPERATIONS } from "./formats/arrow/operations.ts";
import { CSV_OPERATIONS } from "./formats/csv/operations.ts";
import { JSON_OPERATIONS } from "./formats/json/operations.ts";
import { PARQUET_OPERATIONS } from "./formats/parquet/operations.ts";
import { READ_TEXT } from "./formats/text/read.ts";
import { TEXT_WRITER } from "./formats/text/write.ts";
import { ADD_PATH_COLUMNS } from "./frame-reader.ts";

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
