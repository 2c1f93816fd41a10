import type { Operation } from "../graph/operation.ts";
import { FROM_BLOCKS } from "./array-to-frame.ts";
import { TO_ITEMS } from "./bags.ts";
import { FROM_VALUE } from "./delayed-to-frame.ts";
import { TO_BLOCK } from "./frame-to-array.ts";

export const CONVERT_OPERATIONS: readonly Operation[] = [TO_BLOCK, FROM_BLOCKS, FROM_VALUE, TO_ITEMS];
