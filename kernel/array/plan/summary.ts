import { formatBytes, formatCount } from "../../base/sizes.ts";
import type { SummaryView } from "../../base/views.ts";
import { itemSize } from "../../values/numeric-types.ts";
import { formatShape, type Shape, sizeOf } from "../../values/shape.ts";
import { blockCount, largestBlock } from "./chunks.ts";
import type { ArrayExpr } from "./expr.ts";

export function summaryOf({ shape, dtype, chunks, isSized }: ArrayExpr): SummaryView {
  const bytesIn = (part: Shape): string => (isSized ? formatBytes(sizeOf(part) * itemSize(dtype)) : "unknown");
  const block = largestBlock(chunks);
  return {
    kind: "summary",
    title: "Dask array",
    facts: [
      ["shape", formatShape(shape)],
      ["type", dtype],
      ["bytes", bytesIn(shape)],
      ["chunks", `${formatCount(blockCount(chunks))} of ${formatShape(block)}, ${bytesIn(block)}`],
    ],
  };
}
