import type { Operation } from "../graph/operation.ts";

export const ARRAY_OPERATIONS: readonly Operation[] = [];
