import type { Operation } from "../../../graph/operation.ts";
import { READ_PARQUET } from "./scan.ts";
import { PARQUET_WRITER } from "./write.ts";

export const PARQUET_OPERATIONS: readonly Operation[] = [READ_PARQUET, ...PARQUET_WRITER.operations];
