import type { Operation } from "../../graph/operation.ts";

export const WINDOW_OPERATIONS: readonly Operation[] = [];
