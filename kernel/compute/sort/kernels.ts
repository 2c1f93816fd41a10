// The exports of `assembly/`, whose files document each. Every number is a type's code, an address or a count.
import type { Primitives } from "../runtime/arena.ts";

export const ORDER_KINDS = ["int64", "uint64", "float64", "text", "decimal"] as const;

type Sorting = "sortLanes" | "dropRepeats" | "sortRows" | "isIdentity" | "markChanges";
type Searching = "locateRows" | "listBefore" | "keysAscend";
type TopK = "offerValues" | "drainHeap" | "offerRows" | "listPositions" | "listHeads" | "placeInLanes";
type Grouping = "copyPresent" | "countByGroup" | "placeGroups" | "scatterByGroup";

export interface SortKernels extends Primitives<Sorting | Searching | TopK | Grouping | "selectQuantiles"> {
  findNearest(...args: [...number[], toleranceLow: bigint, toleranceHigh: bigint]): void;
  countDigits(kind: number, values: number, count: number, least: bigint, range: bigint, ...rest: number[]): void;
  collectWords(kind: number, values: number, count: number, least: bigint, range: bigint, out: number): number;
  selectWord(words: number, count: number, spare: number, rank: number): bigint;
}
