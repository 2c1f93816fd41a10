import type { Operation } from "../../graph/operation.ts";
import { STATS_OPERATIONS } from "../reduce/stats/finish.ts";
import { MULTIPLY } from "./multiply-blocks.ts";
import { PANEL_OPERATIONS } from "./panels.ts";
import { TALL_OPERATIONS } from "./tall.ts";

export const ALGEBRA_OPERATIONS: readonly Operation[] = [
  MULTIPLY,
  ...PANEL_OPERATIONS,
  ...TALL_OPERATIONS,
  ...STATS_OPERATIONS,
];
