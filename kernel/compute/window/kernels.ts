// The exports of `assembly/`, whose files document each.
import type { Primitives } from "../runtime/arena.ts";

export type WindowKernels = Primitives<
  | "scanLanes"
  | "scanColumn"
  | "shiftedRows"
  | "filledRows"
  | "latestRows"
  | "lastRowsOfRuns"
  | "invertRows"
  | "blankMissing"
  | "countWindows"
  | "windowSums"
  | "windowExtremes"
  | "windowVariances"
  | "windowQuantiles"
  | "finishWindows"
  | "countTies"
  | "rankTies"
>;
