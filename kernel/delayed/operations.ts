import type { Operation } from "../graph/operation.ts";

export const DELAYED_OPERATIONS: readonly Operation[] = [];
