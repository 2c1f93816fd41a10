import type { Operation } from "../graph/operation.ts";

export const REPORT_OPERATIONS: readonly Operation[] = [];
