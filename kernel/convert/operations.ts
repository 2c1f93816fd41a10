import type { Operation } from "../graph/operation.ts";
import { FROM_BLOCKS } from "./array-to-frame.ts";
import { TO_ITEMS } from "./bags.ts";
import { TO_BLOCK } from "./frame-to-array.ts";
import { FROM_ITEMS, FROM_VALUE } from "./values-to-frame.ts";

export const CONVERT_OPERATIONS: readonly Operation[] = [TO_BLOCK, FROM_BLOCKS, FROM_VALUE, FROM_ITEMS, TO_ITEMS];
