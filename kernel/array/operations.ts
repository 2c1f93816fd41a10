import type { Operation } from "../graph/operation.ts";
import { ASSEMBLE_ARRAY } from "./assemble.ts";
import { EVALUATE } from "./evaluate.ts";
import { FOLD_BLOCK, MERGE_STATES, PICK_RESULT } from "./fold-block.ts";

export const ARRAY_OPERATIONS: readonly Operation[] = [EVALUATE, FOLD_BLOCK, MERGE_STATES, PICK_RESULT, ASSEMBLE_ARRAY];
