// Reads the parts of a column in Arrow's layout.

export function int32At(array: usize, at: i32): i32 {
  return load<i32>(array + ((<usize>at) << 2));
}

/** A `validity` of 0 stands for a column with no missing value. */
export function isMissing(validity: usize, row: i32): bool {
  return validity != 0 && ((load<u8>(validity + <usize>(row >> 3)) >> (<u8>(row & 7))) & 1) == 0;
}

export function at<T>(values: usize, index: usize): T {
  return load<T>(values + index * sizeof<T>());
}

export function put<T>(values: usize, index: usize, value: T): void {
  store<T>(values + index * sizeof<T>(), value);
}
