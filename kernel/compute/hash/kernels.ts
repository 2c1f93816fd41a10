// The exports of `assembly/`, whose files document each. Every number is a type's code, an address or a count.

export const KEY_KINDS = ["int32", "int64", "float64", "text", "dictionary"] as const;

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
  placeCells(ids: number, columns: number, first: number, end: number, height: number, cells: number): void;
}
