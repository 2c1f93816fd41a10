// The exports of `assembly/`, whose files document each. Every number is a type's code, an address or a count.
import type { ElementwiseOp } from "../elementwise/functions.ts";
import type { ElementwiseKernels } from "../elementwise/kernels.ts";
import type { Primitives } from "../runtime/arena.ts";
import type { Primitive } from "../runtime/tiles.ts";

/** The columns are a type and an address each, or for a merge the address of a list of addresses. */
type UpdateMoments = (ids: number, count: number, stride: number, states: number, ...columns: number[]) => void;

export const PREFERENCES = ["first", "last", "least", "greatest"] as const;

export type Preference = (typeof PREFERENCES)[number];

/** The ways to update a state of one word. */
export const SCATTERS = [
  "count",
  "sum int64",
  "sum float64",
  "prod int64",
  "prod float64",
  "min int64",
  "min uint64",
  "min float64",
  "max int64",
  "max uint64",
  "max float64",
] as const;

export type Scatter = (typeof SCATTERS)[number];

type MomentsKernel = `${"add" | "merge"}Group${"Moments" | "Pairs"}`;

type Extreme = "Min" | "Max";

/** The folds whose state has several parts, and so a primitive of its own to merge it. */
type Compound = "Moments" | `${"" | "Nan"}Arg${Extreme}`;

export type FoldKernel = `fold${"Sum" | "NanSum" | "Count" | "Prod" | Extreme | `Nan${Extreme}` | Compound}`;

export type MergeName = ElementwiseOp | `merge${Compound}`;

type Count = (type: number, count: number, counts: number, values: number, weights: number, bins: number) => number;

export interface ReduceKernels
  extends
    ElementwiseKernels,
    Record<FoldKernel | `merge${Compound}`, Primitive>,
    Record<MomentsKernel, UpdateMoments>,
    Primitives<"leadByPosition" | "leadByValue" | "listLeaders">,
    Primitives<"subtotals" | "longMagnitudeBound" | "sumLongIntegers" | "joinCarries">,
    Record<"countBins" | "countIntegers", Count> {
  readonly PART_BYTES: WebAssembly.Global;
  readonly FEW_GROUPS: WebAssembly.Global;
  fillMissing(ids: number, validity: number, fillsPresent: boolean, count: number, filler: number, to: number): void;
  keepPresent(values: number, validity: number, count: number, out: number): number;
  addAllMoments(count: number, state: number, ...columns: number[]): void;
  addAllPairs(count: number, state: number, ...columns: number[]): void;
  copyStrided(words: number, stride: number, count: number, out: number, outStride: number): void;
  scatter(how: number, ids: number, count: number, stride: number, states: number, values: number): void;
  magnitudeBound(isSigned: boolean, count: number, values: number): number;
  sumIntegers(isSigned: boolean, ids: number, count: number, stride: number, ...statesCarriesValues: number[]): void;
  sumAllIntegers(isSigned: boolean, count: number, state: number, carry: number, values: number): void;
}
