// The exports of `assembly/parquet.wasm.ts`, which documents each. Every number is an address or a count.
import { Arena } from "../../../compute/runtime/arena.ts";

interface PageExports {
  splitText(start: number, end: number, count: number, offsets: number, text: number): number;
  joinText(offsets: number, text: number, count: number, target: number): number;
  offsetsFromZero(offsets: number, count: number, target: number): void;
  packCodes(codes: number, count: number, width: number, target: number): void;
}

export type PageArena = Arena<PageExports>;

export const pageArena = (): PageArena => new Arena();
