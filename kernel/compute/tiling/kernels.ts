// The exports of `assembly/`, whose files document each. Every number is an address or a count.

export interface TilingKernels {
  copyRuns(to: number, toStep: number, from: number, fromStep: number, count: number, bytes: number): void;
  locateIndices(indices: number, count: number, starts: number, chunkCount: number, ...out: number[]): number;
  moveRows(isPicked: boolean, block: number, slabs: number, slabBytes: number, ...rowsCountBytesList: number[]): void;
}
