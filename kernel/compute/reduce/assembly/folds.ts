// Folds of a tile to `count` results of `depth` values each, which lie `width` apart. So a tile is rows if the width is
// 1, and else slabs of so many columns.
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

/** A long row is folded in pieces of so many bytes. */
const PIECE: usize = 2048;

/** Columns take in so many rows at a time, from equally many stretches of their slab. */
const STRETCHES: usize = 6;

/** An order of `count` things that goes through its four quarters side by side. A core reads four streams faster than one. */
function interleaved(turn: usize, count: usize): usize {
  return turn < (count & ~3) ? (turn & 3) * (count >> 2) + (turn >> 2) : turn;
}

export class Fold<Op, Reader> {
  run<T>(count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
    const rowBytes = width * sizeof<T>();
    const bytes = depth * rowBytes;
    if (width == 1) {
      for (let turn: usize = 0; turn < count; turn++) {
        const row = interleaved(turn, count);
        this.row<T>(out + row * rowBytes, tile + row * bytes, bytes);
      }
    } else {
      for (const end = out + count * sizeof<T>(); out < end; out += rowBytes, tile += bytes) {
        this.slab<T>(out, tile, depth, rowBytes);
      }
    }
  }

  @inline take<T>(total: v128, at: usize, out: usize, isRow: bool): v128 {
    return the<Op>().lanes<T>(total, the<Reader>().read<T>(at, out, isRow));
  }

  @inline row<T>(out: usize, start: usize, bytes: usize): void {
    const strides = bytes & ~(STRIDE - 1);
    const end = start + bytes;
    let total = the<Op>().identity<T>();
    for (let turn: usize = 0, pieces = (strides + PIECE - 1) / PIECE; turn < pieces; turn++) {
      let at = start + PIECE * interleaved(turn, pieces);
      let a = the<Op>().identity<T>(),
        b = a,
        c = a,
        d = a;
      const last = min(at + PIECE, end) - STRIDE;
      do {
        a = this.take<T>(a, at, out, true);
        b = this.take<T>(b, at + 16, out, true);
        c = this.take<T>(c, at + 32, out, true);
        d = this.take<T>(d, at + 48, out, true);
      } while ((at += STRIDE) <= last);
      total = the<Op>().lanes<T>(total, the<Op>().lanes<T>(the<Op>().lanes<T>(a, b), the<Op>().lanes<T>(c, d)));
    }
    for (let at = start + strides; at < end; at += 16) {
      const isInside = i8x16.lt_s(
        i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
        i8x16.splat((end - at) as i8),
      );
      total = v128.bitselect(this.take<T>(total, at, out, true), total, isInside);
    }
    store<T>(out, acrossLanes<Op, T>(total));
  }

  @inline slab<T>(out: usize, start: usize, depth: usize, rowBytes: usize): void {
    const padded = (rowBytes + STRIDE - 1) & ~(STRIDE - 1);
    for (let to = out; to < out + padded; to += 16) v128.store(to, the<Op>().identity<T>());
    const end = start + depth * rowBytes;
    const step = ((depth + STRETCHES - 1) / STRETCHES) * rowBytes;
    for (let row = start; row < start + step; row += rowBytes) {
      for (let at: usize = 0; at < rowBytes; at += STRIDE) this.columns<T>(out + at, row + at, end, step);
    }
  }

  @inline columns<T>(out: usize, at: usize, end: usize, step: usize): void {
    let a = v128.load(out),
      b = v128.load(out, 16),
      c = v128.load(out, 32),
      d = v128.load(out, 48);
    do {
      a = this.take<T>(a, at, out, false);
      b = this.take<T>(b, at + 16, out + 16, false);
      c = this.take<T>(c, at + 32, out + 32, false);
      d = this.take<T>(d, at + 48, out + 48, false);
    } while ((at += step) < end);
    v128.store(out, a);
    v128.store(out, b, 16);
    v128.store(out, c, 32);
    v128.store(out, d, 48);
  }
}

export function foldSum(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forWidths<Fold<Add, Values>>(type, count, out, tile, depth, width);
}

export function foldNanSum(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forFloats<Fold<Add, ZeroForNaN>>(type, count, out, tile, depth, width);
}

export function foldCount(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forFloats<Fold<Add, OneUnlessNaN>>(type, count, out, tile, depth, width);
}

export function foldProd(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forWidths<Fold<Multiply, Values>>(type, count, out, tile, depth, width);
}

export function foldMin(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forTypes<Fold<Minimum, Values>>(type, count, out, tile, depth, width);
}

export function foldMax(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forTypes<Fold<Maximum, Values>>(type, count, out, tile, depth, width);
}

export function foldNanMin(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forFloats<Fold<LeastNumber, Values>>(type, count, out, tile, depth, width);
}

export function foldNanMax(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  forFloats<Fold<GreatestNumber, Values>>(type, count, out, tile, depth, width);
}

function momentsOf<S>(count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  for (let first: usize = 0; first < count; first += width) {
    const slab = tile + 8 * first * depth;
    for (let i: usize = 0; i < width; i++) store<f64>(out + 8 * (first + i), load<S>(slab + 8 * i) as f64);
  }
  const means = out + PART_BYTES;
  the<Fold<Add, Distances<S>>>().run<f64>(count, means, tile, depth, width);
  const share = f64x2.splat(1 / (depth as f64));
  for (let at = means; at < means + 8 * count; at += 16) v128.store(at, f64x2.mul(v128.load(at), share));
  the<Fold<Add, SquaredDeviations<S>>>().run<f64>(count, means + PART_BYTES, tile, depth, width);
}

/** The values are float64, int64 or uint64, and the state is float64. */
export function foldMoments(type: Type, count: usize, out: usize, tile: usize, depth: usize, width: usize): void {
  if (type == Type.Int64) momentsOf<i64>(count, out, tile, depth, width);
  else if (type == Type.Uint64) momentsOf<u64>(count, out, tile, depth, width);
  else momentsOf<f64>(count, out, tile, depth, width);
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
