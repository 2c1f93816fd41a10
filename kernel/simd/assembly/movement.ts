// Primitives that change the order of values.
import { forWidths, Type } from "./loops";

function pick<T>(values: usize, position: usize): T {
  return load<T>(values + (load<i32>(position) as usize) * sizeof<T>());
}

class Gather {
  run<T>(count: usize, out: usize, values: usize, positions: usize, _c: usize): void {
    for (const end = out + count * sizeof<T>(); out < end; out += 4 * sizeof<T>(), positions += 16) {
      store<T>(out, pick<T>(values, positions));
      store<T>(out, pick<T>(values, positions + 4), sizeof<T>());
      store<T>(out, pick<T>(values, positions + 8), 2 * sizeof<T>());
      store<T>(out, pick<T>(values, positions + 12), 3 * sizeof<T>());
    }
  }
}

/** Picks values by a list of signed 32-bit positions. */
export function gather(type: Type, count: usize, out: usize, values: usize, positions: usize): void {
  forWidths<Gather>(type, count, out, values, positions);
}
