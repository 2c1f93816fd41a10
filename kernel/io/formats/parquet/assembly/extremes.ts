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
