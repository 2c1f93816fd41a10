// How much one task sorts or builds a table of, and so how many partitions a shuffle needs.
import { MIB } from "../../../base/sizes.ts";
import type { BatchBuilder } from "../../../compute/select/concat.ts";
import type { HeldLayer } from "../../../graph/layer.ts";
import { memoryLimit } from "../../../memory/budget.ts";
import { heldBytes } from "../../../plan/hold.ts";
import { itemSize } from "../../../values/numeric-types.ts";
import { type DataType, type Schema, storageType } from "../../../values/types.ts";

/** What a sort or a key table needs for each row, beside the row itself. */
export const ROW_OVERHEAD = 56;

export function typesOf({ fields }: Schema): DataType[] {
  return fields.map((field) => field.type);
}

/** The bytes of rows and their overhead that a task aims to hold at once. */
export function taskCapacity(): number {
  return Math.min(36 * MIB, memoryLimit() / 24);
}

/** The bytes of the layer's rows and their overhead, if its rows are as narrow as their types allow. */
export function estimateBytes(layer: HeldLayer, types: readonly DataType[]): number {
  const width = types.reduce((total, type) => total + itemSize(storageType(type) ?? "int32"), 0);
  return heldBytes(layer) * (1 + ROW_OVERHEAD / Math.max(width, 1));
}

/** The bytes of the rows that a task has gathered, and their overhead. */
export function bytesHeld({ byteLength, length }: BatchBuilder): number {
  return byteLength + ROW_OVERHEAD * length;
}

/** How many shuffle partitions each of `npartitions` needs, so that a task can hold each. */
export function shufflePartitionsEach(bytes: number, npartitions: number): number {
  return Math.max(1, Math.ceil(bytes / taskCapacity() / npartitions));
}
