// Folds to the position of an extreme. Their state has two parts: the extreme, and as an int64 the first position that
// has it, counted from the first value that the state took in. That is -1 where NaN is skipped and there is nothing else.
import { Fold, PART_BYTES, Values } from "./folds";
import { forFloats, forTypes, the, Type } from "../../elementwise/assembly/loops";
import { GreatestNumber, LeastNumber, Maximum, Minimum } from "../../elementwise/assembly/operators";

/** An extreme that does not skip NaN is NaN as soon as one value is. */
class NaNWins {
  @inline matches<T>(values: v128, extreme: v128): v128 {
    const isEqual = v128.eq<T>(values, extreme);
    return isFloat<T>() ? v128.or(isEqual, v128.ne<T>(values, values)) : isEqual;
  }
}

class NaNLoses {
  @inline matches<T>(values: v128, extreme: v128): v128 {
    return v128.eq<T>(values, extreme);
  }
}

const COUNTS = memory.data(16, 16);

class Locate<Op, Rule> {
  run<T>(count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
    the<Fold<Op, Values>>().run<T>(count, out, tile, depth, width);
    for (let i: usize = 0; i < count; tile += depth * width * sizeof<T>()) {
      for (let at: usize = 0; at < width * sizeof<T>(); at += sizeof<T>(), i++) {
        const extreme = out + i * sizeof<T>();
        if (width > 1 && at % 16 == 0) this.inColumns<T>(tile + at, depth, width * sizeof<T>(), v128.load(extreme));
        const position =
          width == 1
            ? this.inRow<T>(tile, depth, v128.load_splat<T>(extreme))
            : (load<u16>(COUNTS + (at % 16)) as usize);
        store<i64>(out + 8 * i, position < depth ? (position as i64) : -1, PART_BYTES);
      }
    }
  }

  @inline inRow<T>(row: usize, depth: usize, extreme: v128): usize {
    let at: usize = 0;
    do {
      const found = i8x16.bitmask(the<Rule>().matches<T>(v128.load(row + at), extreme));
      if (found) return (at + ctz(found)) / sizeof<T>();
    } while ((at += 16) < depth * sizeof<T>());
    return depth;
  }

  /** Counts the rows before the match in a vector of columns, in 16 bits. So a type must have as many. */
  @inline inColumns<T>(at: usize, depth: usize, rowBytes: usize, extremes: v128): void {
    let counts = i16x8.splat(0);
    let isBefore = i16x8.splat(-1);
    const end = at + depth * rowBytes;
    do {
      isBefore = v128.andnot(isBefore, the<Rule>().matches<T>(v128.load(at), extremes));
      counts = i16x8.sub(counts, isBefore);
    } while ((at += rowBytes) < end);
    v128.store(COUNTS, counts);
  }
}

/** How many values the earlier state of a merge took in. It does not fit the arguments that `forTypes` hands on. */
let earlierDepth: i64 = 0;

class Merge<Op, Rule> {
  run<T>(count: usize, out: usize, a: usize, b: usize, _c: usize): void {
    for (let i: usize = 0; i < count; i++) {
      const at = i * sizeof<T>();
      const earlier = v128.load_splat<T>(a + at);
      const extreme = the<Op>().lanes<T>(earlier, v128.load_splat<T>(b + at));
      const isEarlier = i64x2.extract_lane(the<Rule>().matches<T>(earlier, extreme), 0);
      const inLater = load<i64>(b + 8 * i, PART_BYTES);
      const later = (earlierDepth + inLater) | (inLater >> 63);
      store<T>(out + at, v128.extract_lane<T>(extreme, 0));
      store<i64>(out + 8 * i, (load<i64>(a + 8 * i, PART_BYTES) & isEarlier) | (later & ~isEarlier), PART_BYTES);
    }
  }
}

export function foldArgMin(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forTypes<Locate<Minimum, NaNWins>>(type, count, out, tile, depth, width);
}

export function mergeArgMin(type: Type, count: usize, out: usize, a: usize, b: usize, depthA: f64): void {
  earlierDepth = depthA as i64;
  forTypes<Merge<Minimum, NaNWins>>(type, count, out, a, b);
}

export function foldArgMax(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forTypes<Locate<Maximum, NaNWins>>(type, count, out, tile, depth, width);
}

export function mergeArgMax(type: Type, count: usize, out: usize, a: usize, b: usize, depthA: f64): void {
  earlierDepth = depthA as i64;
  forTypes<Merge<Maximum, NaNWins>>(type, count, out, a, b);
}

export function foldNanArgMin(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forFloats<Locate<LeastNumber, NaNLoses>>(type, count, out, tile, depth, width);
}

export function mergeNanArgMin(type: Type, count: usize, out: usize, a: usize, b: usize, depthA: f64): void {
  earlierDepth = depthA as i64;
  forFloats<Merge<LeastNumber, NaNLoses>>(type, count, out, a, b);
}

export function foldNanArgMax(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forFloats<Locate<GreatestNumber, NaNLoses>>(type, count, out, tile, depth, width);
}

export function mergeNanArgMax(type: Type, count: usize, out: usize, a: usize, b: usize, depthA: f64): void {
  earlierDepth = depthA as i64;
  forFloats<Merge<GreatestNumber, NaNLoses>>(type, count, out, a, b);
}
