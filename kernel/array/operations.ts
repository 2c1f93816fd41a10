import type { Operation } from "../graph/operation.ts";
import { COMPRESS } from "./indexing/compress.ts";
import { WRAP_INDICES } from "./indexing/getitem.ts";
import { CHUNKS_NEEDED, PICK_ROWS, PLACE_ROWS, ROUTE_INDICES, TAKE_WITHIN } from "./indexing/take-tasks.ts";
import { ASSEMBLE_ARRAY } from "./plan/assemble.ts";
import { ADD_SHAPE, DATA_OF_BLOCK, SAME_BLOCK, SHAPE_OF_BLOCK } from "./plan/block.ts";
import { DELAYED_BLOCK_OPERATIONS } from "./plan/delayed-blocks.ts";
import { MAP_OPERATIONS } from "./plan/map-blocks.ts";
import { TRIM } from "./plan/overlap.ts";
import { CHECK_FOUND } from "./reduce/arg-reductions.ts";
import { BINCOUNT_OPERATIONS } from "./reduce/bincount.ts";
import { COUNT_BINS } from "./reduce/histogram.ts";
import { FOLD_BLOCK, MERGE_STATES, PICK_RESULT } from "./reduce/reduce-block.ts";
import { SCAN_BLOCK } from "./reduce/scan.ts";
import { QUANTILES } from "./sort/quantile.ts";
import { SET_OPERATIONS } from "./sort/sets.ts";
import { SORT_OPERATIONS } from "./sort/sort.ts";
import { TOPK_OPERATIONS } from "./sort/topk.ts";
import { EVALUATE } from "./tiling/evaluate.ts";
import { JOIN_PIECES, SPLIT_BLOCK } from "./tiling/pieces.ts";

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
