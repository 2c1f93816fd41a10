// Primitives that change the order of values.
import { highHalves, lowHalves } from "../../elementwise/assembly/lanes";
import { forWidths, Type } from "../../elementwise/assembly/loops";

function addressOf<T>(values: usize, position: usize): usize {
  return values + (load<i32>(position) as usize) * sizeof<T>();
}

function pick<T>(values: usize, position: usize): T {
  return load<T>(addressOf<T>(values, position));
}

class Gather {
  run<T>(count: usize, out: usize, values: usize, positions: usize, _c: usize): void {
    const end = positions + 4 * count;
    for (; positions + 16 <= end; out += 4 * sizeof<T>(), positions += 16) {
      store<T>(out, pick<T>(values, positions));
      store<T>(out, pick<T>(values, positions + 4), sizeof<T>());
      store<T>(out, pick<T>(values, positions + 8), 2 * sizeof<T>());
      store<T>(out, pick<T>(values, positions + 12), 3 * sizeof<T>());
    }
    for (; positions < end; out += sizeof<T>(), positions += 4) store<T>(out, pick<T>(values, positions));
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

/** Picks values by a list of signed 32-bit positions. It stops exactly at `count`. */
export function gather(type: Type, count: usize, out: usize, values: usize, positions: usize): void {
  forWidths<Gather>(type, count, out, values, positions);
}

/** Turns four values of each of four runs into four values of each of four lines, which lie `pitch` bytes apart. */
function turnSquare<T>(out: usize, pitch: usize, a: usize, b: usize, c: usize, d: usize): void {
  if (sizeof<T>() == 8) {
    inline.always(turnPairs(out, pitch, v128.load(a), v128.load(b), v128.load(c), v128.load(d)));
    out += 2 * pitch;
    inline.always(turnPairs(out, pitch, v128.load(a, 16), v128.load(b, 16), v128.load(c, 16), v128.load(d, 16)));
  } else if (sizeof<T>() == 4) {
    const early = v128.shuffle<i32>(v128.load(a), v128.load(b), 0, 4, 1, 5);
    const late = v128.shuffle<i32>(v128.load(a), v128.load(b), 2, 6, 3, 7);
    const otherEarly = v128.shuffle<i32>(v128.load(c), v128.load(d), 0, 4, 1, 5);
    const otherLate = v128.shuffle<i32>(v128.load(c), v128.load(d), 2, 6, 3, 7);
    v128.store(out, lowHalves(early, otherEarly));
    v128.store(out + pitch, highHalves(early, otherEarly));
    v128.store(out + 2 * pitch, lowHalves(late, otherLate));
    v128.store(out + 3 * pitch, highHalves(late, otherLate));
  } else {
    for (let at: usize = 0; at < 4 * sizeof<T>(); at += sizeof<T>(), out += pitch) {
      store<T>(out, load<T>(a + at));
      store<T>(out, load<T>(b + at), sizeof<T>());
      store<T>(out, load<T>(c + at), 2 * sizeof<T>());
      store<T>(out, load<T>(d + at), 3 * sizeof<T>());
    }
  }
}

function turnPairs(out: usize, pitch: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(out, lowHalves(a, b));
  v128.store(out, lowHalves(c, d), 16);
  v128.store(out + pitch, highHalves(a, b));
  v128.store(out + pitch, highHalves(c, d), 16);
}

/** This many runs are followed side by side, so that whole cache lines are both read and written. */
const BAND: usize = 16;

class Transpose {
  run<T>(lines: usize, out: usize, values: usize, positions: usize, length: usize): void {
    const pitch = length * sizeof<T>();
    for (let band: usize = 0; band < length; band += BAND) {
      const end = min(band + BAND, length);
      for (let line: usize = 0; line < lines; line += 4) {
        const from = values + line * sizeof<T>();
        let next = band;
        do {
          // The last square overlaps the one before it.
          const at = min(next, length - 4);
          const list = positions + 4 * at;
          const a = addressOf<T>(from, list);
          const b = addressOf<T>(from, list + 4);
          const c = addressOf<T>(from, list + 8);
          const d = addressOf<T>(from, list + 12);
          inline.always(turnSquare<T>(out + line * pitch + at * sizeof<T>(), pitch, a, b, c, d));
        } while ((next += 4) < end);
      }
    }
  }
}

/**
 * Writes lines of `length` values, at least 4. The first is what `gather` would pick, and each of the others lies one
 * value further on. The number of lines is rounded up to a multiple of 4.
 */
export function transpose(type: Type, lines: usize, out: usize, values: usize, positions: usize, length: usize): void {
  forWidths<Transpose>(type, lines, out, values, positions, length);
}
