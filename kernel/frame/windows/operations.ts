import type { Operation } from "../../graph/operation.ts";
import { ATTACH, LOCATE, REVERSE, SEND_HOME } from "./detour.ts";
import { LEAD } from "./lead.ts";
import { MERGE_SUMMARIES, SLIDE, SUMMARIZE } from "./slide.ts";

export const WINDOW_OPERATIONS: readonly Operation[] = [
  SUMMARIZE,
  MERGE_SUMMARIES,
  SLIDE,
  LEAD,
  LOCATE,
  REVERSE,
  SEND_HOME,
  ATTACH,
];
