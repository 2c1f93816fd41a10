import type { Operation } from "../graph/operation.ts";
import { CHECK_FOUND } from "./arg-reductions.ts";
import { ASSEMBLE_ARRAY } from "./assemble.ts";
import { BINCOUNT_OPERATIONS } from "./bincount.ts";
import { ADD_SHAPE, DATA_OF_BLOCK, SAME_BLOCK, SHAPE_OF_BLOCK } from "./block.ts";
import { COMPRESS } from "./compress.ts";
import { DELAYED_BLOCK_OPERATIONS } from "./delayed-blocks.ts";
import { EVALUATE } from "./evaluate.ts";
import { FOLD_BLOCK, MERGE_STATES, PICK_RESULT } from "./fold-block.ts";
import { WRAP_INDICES } from "./getitem.ts";
import { COUNT_BINS } from "./histogram.ts";
import { MAP_OPERATIONS } from "./map-blocks.ts";
import { TRIM } from "./overlap.ts";
import { JOIN_PIECES, SPLIT_BLOCK } from "./pieces.ts";
import { QUANTILES } from "./quantile.ts";
import { SCAN_BLOCK } from "./scan.ts";
import { SET_OPERATIONS } from "./sets.ts";
import { SORT_OPERATIONS } from "./sort.ts";
import { CHUNKS_NEEDED, PICK_ROWS, PLACE_ROWS, ROUTE_INDICES, TAKE_WITHIN } from "./take-tasks.ts";
import { TOPK_OPERATIONS } from "./topk.ts";

export const ARRAY_OPERATIONS: readonly Operation[] = [
  ...[EVALUATE, FOLD_BLOCK, MERGE_STATES, PICK_RESULT, ASSEMBLE_ARRAY],
  ...[SAME_BLOCK, ADD_SHAPE, SHAPE_OF_BLOCK, DATA_OF_BLOCK, SPLIT_BLOCK, JOIN_PIECES],
  ...[COMPRESS, WRAP_INDICES, CHUNKS_NEEDED, ROUTE_INDICES, PICK_ROWS, PLACE_ROWS, TAKE_WITHIN],
  ...[SCAN_BLOCK, QUANTILES, CHECK_FOUND, COUNT_BINS, TRIM],
  ...SORT_OPERATIONS,
  ...TOPK_OPERATIONS,
  ...SET_OPERATIONS,
  ...BINCOUNT_OPERATIONS,
  ...MAP_OPERATIONS,
  ...DELAYED_BLOCK_OPERATIONS,
];
