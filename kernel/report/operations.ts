import type { Operation } from "../graph/operation.ts";
import { ARRAY_POINTS, FRAME_POINTS } from "./points.ts";

export const REPORT_OPERATIONS: readonly Operation[] = [ARRAY_POINTS, FRAME_POINTS];
