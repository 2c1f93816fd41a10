// Folds of a tile to `count` results of `depth` values each. In a tile of rows the values of one result lie side by
// side. In a tile of columns they lie `count` apart.
import { forFloats, forTypes, forWidths, STRIDE, the, Type } from "../../elementwise/assembly/loops";
import { Add, GreatestNumber, LeastNumber, Maximum, Minimum, Multiply } from "../../elementwise/assembly/operators";

/** As in runtime/tiles.ts. */
const TILE: usize = 4096;

/**
 * Moments have three parts, this many bytes apart: a pivot, which is one of the values; the mean's distance from the
 * pivot; and the sum of squared deviations. Measuring from a pivot keeps the digits of values that lie far from 0.
 */
export const PART_BYTES: usize = 8 * TILE + 2 * STRIDE;

// A reader loads a vector of values for the results at `out`, which is one result in a tile of rows.

export class Values {
  @inline read<_T>(at: usize, _out: usize, _isRow: bool): v128 {
    return v128.load(at);
  }
}

class ZeroForNaN {
  @inline read<T>(at: usize, _out: usize, _isRow: bool): v128 {
    const values = v128.load(at);
    return v128.and(values, v128.eq<T>(values, values));
  }
}

class OneUnlessNaN {
  @inline read<T>(at: usize, _out: usize, _isRow: bool): v128 {
    const values = v128.load(at);
    return v128.and(v128.splat<T>(1 as T), v128.eq<T>(values, values));
  }
}

function part(at: usize, isRow: bool): v128 {
  return isRow ? v128.load64_splat(at) : v128.load(at);
}

/** Of two float64, int64 or uint64 values. An integer goes in halves, so that only the distance is ever rounded. */
export function distancesFrom<S>(values: v128, pivots: v128): v128 {
  if (isFloat<S>()) return f64x2.sub(values, pivots);
  const highs = i32x4.shuffle(values, values, 1, 3, 1, 3);
  const uppers = isSigned<S>() ? f64x2.convert_low_i32x4_s(highs) : f64x2.convert_low_i32x4_u(highs);
  const lowers = f64x2.convert_low_i32x4_u(i32x4.shuffle(values, values, 0, 2, 0, 2));
  return f64x2.add(f64x2.sub(f64x2.mul(uppers, f64x2.splat(4294967296.0)), pivots), lowers);
}

class Distances<S> {
  @inline read<_T>(at: usize, out: usize, isRow: bool): v128 {
    return inline.always(distancesFrom<S>(v128.load(at), part(out - PART_BYTES, isRow)));
  }
}

class SquaredDeviations<S> {
  @inline read<T>(at: usize, out: usize, isRow: bool): v128 {
    const distances = the<Distances<S>>().read<T>(at, out - PART_BYTES, isRow);
    const deviation = f64x2.sub(distances, part(out - PART_BYTES, isRow));
    return f64x2.mul(deviation, deviation);
  }
}

export function acrossLanes<Op, T>(v: v128): T {
  v = the<Op>().lanes<T>(v, v128.shuffle<u64>(v, v, 1, 0));
  if (sizeof<T>() <= 4) v = the<Op>().lanes<T>(v, i64x2.shr_u(v, 32));
  if (sizeof<T>() <= 2) v = the<Op>().lanes<T>(v, i64x2.shr_u(v, 16));
  if (sizeof<T>() == 1) v = the<Op>().lanes<T>(v, i64x2.shr_u(v, 8));
  return v128.extract_lane<T>(v, 0);
}

export class Fold<Op, Reader> {
  run<T>(count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
    const end = out + count * sizeof<T>();
    if (inRows) {
      for (const bytes = depth * sizeof<T>(); out < end; out += sizeof<T>(), tile += bytes) {
        this.row<T>(out, tile, tile + bytes);
      }
    } else {
      for (; out < end; out += STRIDE, tile += STRIDE) this.columns<T>(out, tile, depth, count * sizeof<T>());
    }
  }

  @inline take<T>(total: v128, at: usize, out: usize, isRow: bool): v128 {
    return the<Op>().lanes<T>(total, the<Reader>().read<T>(at, out, isRow));
  }

  @inline row<T>(out: usize, at: usize, end: usize): void {
    let a = the<Op>().identity<T>(),
      b = a,
      c = a,
      d = a;
    for (; at + STRIDE <= end; at += STRIDE) {
      a = this.take<T>(a, at, out, true);
      b = this.take<T>(b, at + 16, out, true);
      c = this.take<T>(c, at + 32, out, true);
      d = this.take<T>(d, at + 48, out, true);
    }
    a = the<Op>().lanes<T>(the<Op>().lanes<T>(a, b), the<Op>().lanes<T>(c, d));
    for (; at < end; at += 16) {
      const isInside = i8x16.lt_s(
        i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
        i8x16.splat((end - at) as i8),
      );
      a = v128.bitselect(this.take<T>(a, at, out, true), a, isInside);
    }
    store<T>(out, acrossLanes<Op, T>(a));
  }

  @inline columns<T>(out: usize, at: usize, depth: usize, rowBytes: usize): void {
    let a = the<Op>().identity<T>(),
      b = a,
      c = a,
      d = a;
    for (const end = at + depth * rowBytes; at < end; at += rowBytes) {
      a = this.take<T>(a, at, out, false);
      b = this.take<T>(b, at + 16, out + 16, false);
      c = this.take<T>(c, at + 32, out + 32, false);
      d = this.take<T>(d, at + 48, out + 48, false);
    }
    v128.store(out, a);
    v128.store(out, b, 16);
    v128.store(out, c, 32);
    v128.store(out, d, 48);
  }
}

export function foldSum(type: Type, count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
  forWidths<Fold<Add, Values>>(type, count, out, tile, depth, inRows);
}

export function foldNanSum(type: Type, count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
  forFloats<Fold<Add, ZeroForNaN>>(type, count, out, tile, depth, inRows);
}

export function foldCount(type: Type, count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
  forFloats<Fold<Add, OneUnlessNaN>>(type, count, out, tile, depth, inRows);
}

export function foldProd(type: Type, count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
  forWidths<Fold<Multiply, Values>>(type, count, out, tile, depth, inRows);
}

export function foldMin(type: Type, count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
  forTypes<Fold<Minimum, Values>>(type, count, out, tile, depth, inRows);
}

export function foldMax(type: Type, count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
  forTypes<Fold<Maximum, Values>>(type, count, out, tile, depth, inRows);
}

export function foldNanMin(type: Type, count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
  forFloats<Fold<LeastNumber, Values>>(type, count, out, tile, depth, inRows);
}

export function foldNanMax(type: Type, count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
  forFloats<Fold<GreatestNumber, Values>>(type, count, out, tile, depth, inRows);
}

function momentsOf<S>(count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
  const step = inRows ? 8 * depth : 8;
  if (isFloat<S>() && !inRows) memory.copy(out, tile, 8 * count);
  else for (let i: usize = 0; i < count; i++) store<f64>(out + 8 * i, load<S>(tile + i * step) as f64);
  const means = out + PART_BYTES;
  the<Fold<Add, Distances<S>>>().run<f64>(count, means, tile, depth, inRows);
  const share = f64x2.splat(1 / (depth as f64));
  for (let at = means; at < means + 8 * count; at += 16) v128.store(at, f64x2.mul(v128.load(at), share));
  the<Fold<Add, SquaredDeviations<S>>>().run<f64>(count, means + PART_BYTES, tile, depth, inRows);
}

/** The values are float64, int64 or uint64, and the state is float64. */
export function foldMoments(type: Type, count: usize, out: usize, tile: usize, depth: usize, inRows: usize): void {
  if (type == Type.Int64) momentsOf<i64>(count, out, tile, depth, inRows);
  else if (type == Type.Uint64) momentsOf<u64>(count, out, tile, depth, inRows);
  else momentsOf<f64>(count, out, tile, depth, inRows);
}

/** Chan's update, from the moments of `depthA` and of `depthB` values. */
export function mergeMoments(
  _type: Type,
  count: usize,
  out: usize,
  a: usize,
  b: usize,
  depthA: f64,
  depthB: f64,
): void {
  const share = f64x2.splat(depthB / (depthA + depthB));
  const weight = f64x2.mul(share, f64x2.splat(depthA));
  for (const end = out + 8 * count; out < end; out += 16, a += 16, b += 16) {
    const mean = v128.load(a, PART_BYTES);
    const gap = f64x2.add(f64x2.sub(v128.load(b), v128.load(a)), f64x2.sub(v128.load(b, PART_BYTES), mean));
    const squares = f64x2.add(v128.load(a, 2 * PART_BYTES), v128.load(b, 2 * PART_BYTES));
    v128.store(out, v128.load(a));
    v128.store(out, f64x2.add(mean, f64x2.mul(gap, share)), PART_BYTES);
    v128.store(out, f64x2.add(squares, f64x2.mul(f64x2.mul(gap, gap), weight)), 2 * PART_BYTES);
  }
}
