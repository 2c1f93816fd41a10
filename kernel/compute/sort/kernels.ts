// The exports of `assembly/ordering.wasm.ts`, which documents each. Every number is an address or a count.
import { Arena } from "../runtime/arena.ts";

export const ORDER_KINDS = ["int64", "uint64", "float64", "text"] as const;

export interface OrderingExports {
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
  digestTexts(offsets: number, bytes: number, count: number, words: number): void;
  mixWords(words: number, validity: number, isFloat: boolean, count: number, hashes: number): void;
  scaleHashes(hashes: number, count: number, size: number, destinations: number): void;
}

export type OrderingArena = Arena<OrderingExports>;

export const orderingArena = (): OrderingArena => new Arena();
