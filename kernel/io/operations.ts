import type { Operation } from "../graph/operation.ts";
import { CSV_OPERATIONS } from "./csv/operations.ts";
import { PARQUET_OPERATIONS } from "./parquet/operations.ts";
import { READ_TEXT } from "./text/read.ts";
import { WRITE_TEXT } from "./text/write.ts";

export const IO_OPERATIONS: readonly Operation[] = [...CSV_OPERATIONS, ...PARQUET_OPERATIONS, READ_TEXT, WRITE_TEXT];
