import type { Operation } from "../../graph/operation.ts";

export const PARQUET_OPERATIONS: readonly Operation[] = [];
