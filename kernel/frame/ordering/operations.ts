import type { Operation } from "../../graph/operation.ts";
import { SAMPLE_KEYS } from "./ranges.ts";
import { DEAL_BY_HASH } from "./shuffle.ts";
import { DEAL_BY_RANGE, SORT_RANGE } from "./sort-layers.ts";

export const ORDERING_OPERATIONS: readonly Operation[] = [DEAL_BY_HASH, SAMPLE_KEYS, DEAL_BY_RANGE, SORT_RANGE];
