// The exports of `assembly/`, whose files document each. Every number is a type's code, an address or a count.

type Scan = (
  type: number,
  count: number,
  out: number,
  values: number,
  running: number,
  rows: number,
  width: number,
) => void;

export type ScanKernels = Record<"cumsum" | "cumprod", Scan>;
