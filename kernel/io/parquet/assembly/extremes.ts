// Each function writes, as two int32 at `rows`, where the least and the greatest of `count` values are. There is at least
// one value, and no NaN.

function extremes<T>(values: usize, count: u32, rows: usize): void {
  let least = load<T>(values);
  let greatest = least;
  store<u64>(rows, 0);
  for (let row: u32 = 1; row < count; row++) {
    const value = load<T>(values + row * sizeof<T>());
    if (value < least) {
      least = value;
      store<u32>(rows, row);
    } else if (value > greatest) {
      greatest = value;
      store<u32>(rows, row, 4);
    }
  }
}

export function int32Extremes(values: usize, count: u32, rows: usize): void {
  extremes<i32>(values, count, rows);
}

export function uint32Extremes(values: usize, count: u32, rows: usize): void {
  extremes<u32>(values, count, rows);
}

export function int64Extremes(values: usize, count: u32, rows: usize): void {
  extremes<i64>(values, count, rows);
}

export function uint64Extremes(values: usize, count: u32, rows: usize): void {
  extremes<u64>(values, count, rows);
}

export function float32Extremes(values: usize, count: u32, rows: usize): void {
  extremes<f32>(values, count, rows);
}

export function float64Extremes(values: usize, count: u32, rows: usize): void {
  extremes<f64>(values, count, rows);
}

/** Each of `a` and `b` is the address of a value's offset. */
function isBefore(a: usize, b: usize, text: usize): bool {
  const startA = load<u32>(a);
  const startB = load<u32>(b);
  const lengthA = load<u32>(a, 4) - startA;
  const lengthB = load<u32>(b, 4) - startB;
  const shared = min(lengthA, lengthB);
  for (let done: u32 = 0; done < shared; done += 16) {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(text + startA + done), v128.load(text + startB + done)));
    if (differing == 0) continue;
    const at = done + ctz(differing);
    if (at >= shared) break;
    return load<u8>(text + startA + at) < load<u8>(text + startB + at);
  }
  return lengthA < lengthB;
}

export function textExtremes(offsets: usize, text: usize, count: u32, rows: usize): void {
  let least = offsets;
  let greatest = offsets;
  for (let at = offsets + 4; at < offsets + 4 * count; at += 4) {
    if (inline.always(isBefore(at, least, text))) least = at;
    else if (inline.always(isBefore(greatest, at, text))) greatest = at;
  }
  store<u32>(rows, <u32>(least - offsets) / 4);
  store<u32>(rows, <u32>(greatest - offsets) / 4, 4);
}
