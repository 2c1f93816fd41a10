// The exports of `assembly/columns.wasm.ts`, which documents each. Every number is an address or a count.
import type { Primitive } from "../elementwise/kernels.ts";
import { Arena } from "../runtime/arena.ts";

/** The rows of one call. With so many, a large table stays in the cache through a pass, and calls cost next to nothing. */
export const SPAN = 65_536;

/** The types that group states and sort keys have. */
export type WideType = "int64" | "uint64" | "float64";

type FoldColumns = (ids: number, count: number, stride: number, states: number, columns: number) => void;

export const KEY_KINDS = ["int32", "int64", "float64", "text", "dictionary"] as const;

/** The ways to fold a value into a state of one word. */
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

export type MomentsKernel = `${"add" | "merge"}Group${"Moments" | "Pairs"}`;

export interface ColumnExports extends Record<MomentsKernel, FoldColumns> {
  newKeyTable(arena: number, expected: number): number;
  countKeys(table: number): number;
  sealKeyTable(table: number): void;
  codeColumn(
    table: number,
    kind: number,
    offsets: number,
    bytes: number,
    values: number,
    validity: number,
    count: number,
    ids: number,
  ): void;
  useDictionary(table: number, entries: number): void;
  codeTuples(table: number, parts: number, partCount: number, count: number, ids: number): void;
  listFirstRows(ids: number, count: number, next: number, start: number, rows: number): number;
  fillMissing(ids: number, validity: number, fillsPresent: boolean, count: number, filler: number, to: number): void;
  keepPresent(values: number, validity: number, count: number, out: number): number;
  addAllMoments(count: number, state: number, ...columns: number[]): void;
  addAllPairs(count: number, state: number, ...columns: number[]): void;
  cast: Primitive;
  rankValues(values: number, kind: number, flip: number, validity: number, count: number): void;
  admit(...idsWordsAndPlaces: number[]): number;
  listHolders(places: number, count: number, entrants: number, rows: number): number;
  gatherStates(states: number, stride: number, count: number, column: number): void;
  scatter(how: number, ids: number, count: number, stride: number, states: number, values: number): void;
  sumIntegers(isSigned: boolean, ids: number, count: number, stride: number, ...statesCarriesValues: number[]): void;
  sumAllIntegers(isSigned: boolean, count: number, state: number, carry: number, values: number): void;
  sumDecimals(ids: number, count: number, stride: number, states: number, values: number): number;
  textExtremes(offsets: number, bytes: number, count: number, rows: number): void;
  compareTexts(...leftRightCountSigns: number[]): void;
}

export type ColumnArena = Arena<ColumnExports>;

export const columnArena = (): ColumnArena => new Arena();
