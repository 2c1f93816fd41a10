// The exports of `assembly/`, whose files document each. Every number is a type's code, an address or a count.

export const ORDER_KINDS = ["int64", "uint64", "float64", "text"] as const;

export interface SortKernels {
  rankValues(values: number, kind: number, flip: number, validity: number, count: number): void;
  admit(...idsWordsAndPlaces: number[]): number;
  listHolders(places: number, count: number, entrants: number, rows: number): number;
  sortLanes(type: number, count: number, values: number, spare: number, length: number): void;
  sortRanks(count: number, values: number, spare: number, from: number, to: number): void;
  moveNaNLast(count: number, values: number): number;
  dropRepeats(type: number, count: number, values: number): number;
  offerBest(type: number, count: number, heap: number, values: number, first: number): void;
  drainBest(heap: number, out: number): void;
  sortRows(arena: number, columns: number, columnCount: number, count: number): number;
  locateRows(
    columns: number,
    borders: number,
    columnCount: number,
    count: number,
    borderCount: number,
    borderWords: number,
    places: number,
  ): void;
  listWinners(
    columns: number,
    incumbents: number,
    columnCount: number,
    count: number,
    ids: number,
    best: number,
    rows: number,
  ): number;
}
