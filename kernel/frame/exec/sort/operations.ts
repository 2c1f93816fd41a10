import type { Operation } from "../../../graph/operation.ts";
import { ASOF_IN_ORDER } from "../join/asof-in-order.ts";
import { ASOF_BROADCAST, ASOF_RANGE } from "../join/asof-operations.ts";
import { CONVERT_KEYS } from "../join/key-types.ts";
import { JOIN_BROADCAST, JOIN_IN_RANGES, JOIN_PARTITION } from "../join/operations.ts";
import { PARTITION_ENDS } from "../partition-ends.ts";
import { DROP_DUPLICATES, THIN_DUPLICATES } from "../shuffle/distinct.ts";
import { SCATTER_BY_HASH } from "../shuffle/shuffle.ts";
import { SAMPLE_KEYS } from "./ranges.ts";
import { SCATTER_BY_RANGE, SORT_RANGE } from "./sort-layers.ts";
import { TOP } from "./top.ts";

export const ORDERING_OPERATIONS: readonly Operation[] = [
  SCATTER_BY_HASH,
  SAMPLE_KEYS,
  SCATTER_BY_RANGE,
  SORT_RANGE,
  TOP,
  THIN_DUPLICATES,
  DROP_DUPLICATES,
  CONVERT_KEYS,
  JOIN_BROADCAST,
  JOIN_PARTITION,
  JOIN_IN_RANGES,
  ASOF_BROADCAST,
  ASOF_RANGE,
  ASOF_IN_ORDER,
  PARTITION_ENDS,
];
