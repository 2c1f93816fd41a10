import type { Operation } from "../../graph/operation.ts";

export const ALGEBRA_OPERATIONS: readonly Operation[] = [];
