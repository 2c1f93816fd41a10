import { isDeepStrictEqual } from "node:util";
import { sliceColumn } from "../../../compute/select/slice.ts";
import type { Column } from "../../../values/column.ts";
import { typeName } from "../../../values/types.ts";
import type { FrameExpr } from "../../plan/frame-expr.ts";
import { Divide } from "../../plan/index/divide.ts";
import { joinLabels, sortKeysOf } from "../../plan/index/labels.ts";
import { indexNames } from "../../plan/schema.ts";
import { isSmall } from "./broadcast.ts";
import { type JoinSpec, leadingSide, type Pair } from "./spec.ts";

/**
 * If two frames with divisions are joined on their indexes, cuts both at the labels of the one with more partitions, so
 * that they join partition by partition. Any others stay as they are.
 */
export function cutAlike(frames: Pair<FrameExpr>, { how, keys }: JoinSpec): Pair<FrameExpr> {
  const [a, b] = frames.map(({ divisions }) => divisions);
  const isOnIndexes = frames.every(({ schema }, side) => isDeepStrictEqual(indexNames(schema), keys[side]));
  if (!isOnIndexes || !a || !b || typeName(a.type) !== typeName(b.type)) return frames;
  // The other side of such a join is held whole, whereas it could stream past a small leading side.
  const [leading, other] = [leadingSide(how), 1 - leadingSide(how)].map(
    (side) => frames[side].estimate?.bytes ?? Infinity,
  );
  if (how === "inner" && isSmall(leading) && !isSmall(other)) return frames;
  const [first, second] = [a, b].map(sortKeysOf);
  if (isDeepStrictEqual(first, second)) return frames;
  const finer = a.length >= b.length ? a : b;
  const lower = first[0] <= second[0] ? a : b;
  const higher = first[a.length - 1] >= second[b.length - 1] ? a : b;
  const part = (labels: Column, start: number, end = start + 1): Column => sliceColumn(labels, start, end);
  const divisions = joinLabels([part(lower, 0), part(finer, 1, finer.length - 1), part(higher, higher.length - 1)]);
  return frames.map((frame) => new Divide(frame, divisions));
}
