import type { Operation } from "../graph/operation.ts";

export const FRAME_OPERATIONS: readonly Operation[] = [];
