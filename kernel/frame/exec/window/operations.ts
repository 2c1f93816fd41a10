import type { Operation } from "../../../graph/operation.ts";
import { BACKFILL, JOIN_AHEAD, LOOK_AHEAD } from "./backfill.ts";
import { LEAD } from "./lead.ts";
import { CUT } from "./pieces.ts";
import { FIND_EDGES, FIND_TIES, RANK } from "./rank.ts";
import { ATTACH, LOCATE, REVERSE, SEND_HOME } from "./shuffled-window.ts";
import { MERGE_SUMMARIES, SLIDE, SUMMARIZE } from "./slide.ts";

export const WINDOW_OPERATIONS: readonly Operation[] = [
  SUMMARIZE,
  MERGE_SUMMARIES,
  SLIDE,
  LEAD,
  LOOK_AHEAD,
  JOIN_AHEAD,
  BACKFILL,
  CUT,
  LOCATE,
  REVERSE,
  SEND_HOME,
  ATTACH,
  FIND_TIES,
  FIND_EDGES,
  RANK,
];
