// Every window takes `starts`, an int32 for where each of `runs` groups begins and one for where the last ends.

export function bitAt(bits: usize, row: i32): i32 {
  return ((<i32>load<u8>(bits + (row >> 3))) >> (row & 7)) & 1;
}

export function item<T>(array: usize, row: i32): T {
  return load<T>(array + sizeof<T>() * row);
}

export function setItem<T>(array: usize, row: i32, value: T): void {
  store<T>(array + sizeof<T>() * row, value);
}
