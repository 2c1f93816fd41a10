import type { Operation } from "../../../graph/operation.ts";
import { APPLY } from "./apply.ts";
import { WIDEN_RESULTS } from "./caching.ts";
import { MAP_PARTITIONS } from "./map-partitions.ts";
import { TRANSFORM_GROUPS } from "./transform-groups.ts";

export const FUNCTION_OPERATIONS: readonly Operation[] = [MAP_PARTITIONS, APPLY, TRANSFORM_GROUPS, WIDEN_RESULTS];
