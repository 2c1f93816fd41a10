// The exports of `assembly/`, whose files document each. Every number is a type's code, an address or a count.

export const KEY_KINDS = ["int32", "int64", "float64", "text", "dictionary"] as const;

/** Keys as int64 or int32. */
export type KeyInput = readonly [address: number, isWide: boolean, count: number];

type Filter = [words: number, isExact: boolean, shift: number, positions: number, count: number];

export interface HashKernels {
  newKeyTable(arena: number, expected: number): number;
  countKeys(table: number): number;
  sealKeyTable(table: number): void;
  internColumn(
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
  internTuples(table: number, parts: number, partCount: number, count: number, ids: number): void;
  listFirstRows(ids: number, count: number, next: number, start: number, rows: number): number;
  digestTexts(offsets: number, bytes: number, count: number, words: number): void;
  mixWords(words: number, validity: number, isFloat: boolean, count: number, hashes: number): void;
  scaleHashes(hashes: number, count: number, size: number, partitions: number): void;
  addToFilter(...args: [...Filter, validity: number]): void;
  testFilter(...args: [...Filter, out: number]): void;
  packKeys(...args: [...KeyInput, least: bigint, span: bigint, words: number]): void;
  offsetsOfKeys(...args: [...KeyInput, least: bigint, span: number, out: number]): void;
  hashesOfKeys(...args: [...KeyInput, bits: number, out: number]): void;
  numberInArray(positions: number, count: number, directory: number): number;
  rankPositions(positions: number, count: number, span: number, directory: number): number;
  findInDirectory(positions: number, count: number, directory: number, isRanked: boolean): void;
  numberInChains(...args: [...KeyInput, ranks: number, entries: number, ids: number]): number;
  stepInChains(keys: number, isWide: boolean, rows: number, count: number, entries: number, ids: number): number;
  placeCells(ids: number, columns: number, first: number, end: number, height: number, cells: number): void;
}
