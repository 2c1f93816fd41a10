import type { Operation } from "../../graph/operation.ts";

export const ORDERING_OPERATIONS: readonly Operation[] = [];
