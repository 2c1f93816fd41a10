import type { Operation } from "../../graph/operation.ts";
import { READ_PARQUET } from "./scan.ts";
import { JOIN_PARTS, WRITE_PART } from "./write-tasks.ts";

export const PARQUET_OPERATIONS: readonly Operation[] = [READ_PARQUET, WRITE_PART, JOIN_PARTS];
