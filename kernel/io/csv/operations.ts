import type { Operation } from "../../graph/operation.ts";

export const CSV_OPERATIONS: readonly Operation[] = [];
