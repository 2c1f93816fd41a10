// The exports of `assembly/`, whose files document each. Every number is a type's code, an address or a count.

export interface CompareKernels {
  textExtremes(offsets: number, bytes: number, count: number, rows: number): void;
}
