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

class Repeat {
  run<T>(count: usize, out: usize, values: usize, times: usize, _c: usize): void {
    for (const end = out + count * sizeof<T>(); out < end; values += sizeof<T>()) {
      const value = v128.load_splat<T>(values);
      let at = out;
      out = min(out + times * sizeof<T>(), end);
      do {
        v128.store(at, value);
        v128.store(at, value, 16);
      } while ((at += 32) < out);
    }
  }
}

/** Writes each value so many times over. */
export function repeat(type: Type, count: usize, out: usize, values: usize, times: usize): void {
  forWidths<Repeat>(type, count, out, values, times);
}

/** Picks values by a list of signed 32-bit positions. */
export function gather(type: Type, count: usize, out: usize, values: usize, positions: usize): void {
  forWidths<Gather>(type, count, out, values, positions);
}
