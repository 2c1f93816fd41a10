export function packError(thrown: unknown): unknown {
  return thrown;
}

export function unpackError(packed: unknown): unknown {
  return packed;
}
