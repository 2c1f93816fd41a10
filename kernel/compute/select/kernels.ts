// The exports of `assembly/`, whose files document each. Every number is a type's code, an address or a count.
import type { Primitive } from "../runtime/tiles.ts";

export interface SelectKernels extends Record<"gather" | "repeat" | "transpose", Primitive> {
  gatherDecimals(count: number, out: number, values: number, rows: number): void;
  gatherOffsets(offsets: number, rows: number, count: number, starts: number, ends: number): number;
  gatherText(bytes: number, starts: number, ends: number, count: number, out: number): void;
  keepWhere(type: number, count: number, values: number, mask: number): number;
}
