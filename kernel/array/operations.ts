import type { Operation } from "../graph/operation.ts";
import { ASSEMBLE_ARRAY } from "./assemble.ts";
import { ADD_SHAPE, DATA_OF_BLOCK, SAME_BLOCK, SHAPE_OF_BLOCK } from "./block.ts";
import { COMPRESS } from "./compress.ts";
import { EVALUATE } from "./evaluate.ts";
import { FOLD_BLOCK, MERGE_STATES, PICK_RESULT } from "./fold-block.ts";
import { WRAP_INDICES } from "./getitem.ts";
import { JOIN_PIECES, SPLIT_BLOCK } from "./pieces.ts";
import { CHUNKS_NEEDED, PICK_ROWS, PLACE_ROWS, ROUTE_INDICES } from "./take-tasks.ts";

export const ARRAY_OPERATIONS: readonly Operation[] = [
  ...[EVALUATE, FOLD_BLOCK, MERGE_STATES, PICK_RESULT, ASSEMBLE_ARRAY],
  ...[SAME_BLOCK, ADD_SHAPE, SHAPE_OF_BLOCK, DATA_OF_BLOCK, SPLIT_BLOCK, JOIN_PIECES],
  ...[COMPRESS, WRAP_INDICES, CHUNKS_NEEDED, ROUTE_INDICES, PICK_ROWS, PLACE_ROWS],
];
