// Sine, cosine and tangent. An angle is reduced by whole quarter turns, and the Taylor series are taken at the rest.
import { highProduct } from "./generators";
import { all, cubic, join, leading, lostIn, lowHalves, plus, ROUNDER, signOf, times } from "./lanes";
import { forFloats, Guarded, the, Type } from "./loops";

/** A quarter turn in four parts. The first three have 33 bits, so their products with up to 2^20 are exact. */
const QUARTER_1: f64 = 1.5707963267341256;
const QUARTER_2: f64 = 6.077100506303966e-11;
const QUARTER_3: f64 = 2.0222662487111665e-21;
const QUARTER_4: f64 = 8.4784276603689e-32;

/** A larger angle is reduced singly, with as many bits of pi as it takes. */
const LARGEST_ANGLE: f64 = 1.6e6;

/** The binary digits of 2 / pi, from 64 places before the point. */
const DIGITS = memory.data<u64>([
  0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
  0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
  0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
  0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
  0xf0cfbc209af4361d,
]);

function digitsFrom(place: i32): u64 {
  const at = DIGITS + 8 * (place >> 6);
  const shift = (place & 63) as u64;
  return (load<u64>(at) << shift) | ((load<u64>(at, 8) >> 1) >> (63 - shift));
}

/** Has the nearest number of quarter turns in its low bits. */
function quartersIn(x: v128): v128 {
  return plus<f64>(times<f64>(x, 2 / Math.PI), ROUNDER);
}

/** What is left of an angle, as precisely as a float32 needs. */
function shortRest(x: v128, quarters: v128): v128 {
  const k = plus<f64>(quarters, -ROUNDER);
  return f32x4.demote_f64x2_zero(
    f64x2.sub(f64x2.sub(x, times<f64>(k, QUARTER_1)), times<f64>(k, QUARTER_2 + QUARTER_3)),
  );
}

function piece(bits: i64, exponent: i64): v128 {
  return f64x2.splat((bits as f64) * reinterpret<f64>((1023 + exponent) << 52));
}

/** Moves a bit of each count of quarter turns to the sign's place. */
function bitAsSign<T>(quarters: v128, bit: i32): v128 {
  return signOf<T>(sizeof<T>() == 4 ? i32x4.shl(quarters, 31 - bit) : i64x2.shl(quarters, 63 - bit));
}

function isOdd<T>(quarters: v128): v128 {
  if (sizeof<T>() == 4) return i32x4.shr_s(i32x4.shl(quarters, 31), 31);
  return i64x2.neg(v128.and(quarters, i64x2.splat(1)));
}

/** `Ratio` is given the sine and the cosine of the reduced angle, each as a large and a small part. */
class Circular<Ratio> {
  @inline isUsual<T>(x: v128, _y: v128): v128 {
    return v128.lt<T>(v128.abs<T>(x), all<T>(LARGEST_ANGLE));
  }

  @inline lanes<T>(x: v128, _y: v128): v128 {
    const angle = v128.abs<T>(x);
    if (sizeof<T>() == 4) {
      const low = f64x2.promote_low_f32x4(angle);
      const high = f64x2.promote_low_f32x4(v128.shuffle<i64>(angle, angle, 1, 1));
      const r = lowHalves(shortRest(low, quartersIn(low)), shortRest(high, quartersIn(high)));
      return this.reduced<T>(x, v128.shuffle<i32>(quartersIn(low), quartersIn(high), 0, 2, 4, 6), r, all<T>(0));
    }
    const quarters = quartersIn(angle);
    const k = plus<f64>(quarters, -ROUNDER);
    const first = f64x2.sub(angle, times<f64>(k, QUARTER_1));
    const second = f64x2.add(first, times<f64>(k, -QUARTER_2));
    const r = f64x2.add(second, times<f64>(k, -QUARTER_3));
    const lost = f64x2.add(
      lostIn<f64>(second, first, times<f64>(k, -QUARTER_2)),
      lostIn<f64>(r, second, times<f64>(k, -QUARTER_3)),
    );
    return this.reduced<T>(x, quarters, r, f64x2.sub(lost, times<f64>(k, QUARTER_4)));
  }

  /** The reduced angle is `r + small`. */
  @inline reduced<T>(x: v128, quarters: v128, r: v128, small: v128): v128 {
    const z = v128.mul<T>(r, r);
    const z2 = v128.mul<T>(z, z);
    let odd = cubic<T>(z, z2, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880);
    let even = cubic<T>(z, z2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800);
    if (sizeof<T>() == 8) {
      const z4 = v128.mul<T>(z2, z2);
      odd = join<T>(
        odd,
        cubic<T>(z, z2, -1.0 / 39916800, 1.0 / 6227020800.0, -1.0 / 1307674368e3, 1.0 / 355687428096e3),
        z4,
      );
      even = join<T>(
        even,
        cubic<T>(z, z2, 1.0 / 479001600, -1.0 / 87178291200.0, 1.0 / 20922789888e3, -1.0 / 6402373705728e3),
        z4,
      );
    }
    const half = times<T>(z, -0.5);
    const cosine = plus<T>(half, 1);
    let sineRest = v128.mul<T>(odd, v128.mul<T>(z, r));
    let cosineRest = join<T>(lostIn<T>(cosine, all<T>(1), half), even, z2);
    if (sizeof<T>() == 8) {
      sineRest = join<T>(sineRest, small, cosine);
      cosineRest = v128.sub<T>(cosineRest, v128.mul<T>(small, r));
    }
    return the<Ratio>().of<T>(x, quarters, r, sineRest, cosine, cosineRest);
  }

  @inline one<T>(x: T, _y: T): T {
    return isFinite<T>(x) && abs<T>(x) >= (LARGEST_ANGLE as T) ? (this.large(x as f64) as T) : (NaN as T);
  }

  /** Multiplies by just those digits of 2 / pi that give the last two bits of the quarter turns, and 126 bits after them. */
  large(x: f64): f64 {
    const bits = reinterpret<u64>(abs(x));
    const mantissa = (bits & 0xfffffffffffff) | 0x10000000000000;
    const place = ((bits >> 52) as i32) - 1075 + 62;
    const middle = mantissa * digitsFrom(place + 64);
    const low = middle + highProduct(mantissa, digitsFrom(place + 128));
    const high = mantissa * digitsFrom(place) + highProduct(mantissa, digitsFrom(place + 64)) + u64(low < middle);
    const quarters = (high + (u64(1) << 61)) >> 62;
    const rest = (high - (quarters << 62)) as i64;

    const first = piece(rest >> 32, -30);
    const second = f64x2.add(first, piece(rest & 0xffffffff, -62));
    const third = f64x2.add(second, piece(low >> 32, -94));
    const lost = f64x2.add(
      lostIn<f64>(second, first, piece(rest & 0xffffffff, -62)),
      lostIn<f64>(third, second, piece(low >> 32, -94)),
    );
    const head = leading(third);
    const tail = f64x2.add(f64x2.sub(third, head), f64x2.add(lost, piece(low & 0xffffffff, -126)));

    const quarterHead = leading(f64x2.splat(QUARTER_1));
    const quarterTail = plus<f64>(f64x2.sub(f64x2.splat(QUARTER_1), quarterHead), QUARTER_2 + QUARTER_3);
    const exact = f64x2.mul(head, quarterHead);
    const small = join<f64>(times<f64>(tail, Math.PI / 2), head, quarterTail);
    const r = f64x2.add(exact, small);
    return f64x2.extract_lane(
      this.reduced<f64>(f64x2.splat(x), i64x2.splat(quarters), r, lostIn<f64>(r, exact, small)),
      0,
    );
  }
}

class Sine {
  @inline of<T>(x: v128, quarters: v128, sine: v128, sineRest: v128, cosine: v128, cosineRest: v128): v128 {
    const value = v128.bitselect(v128.add<T>(cosine, cosineRest), v128.add<T>(sine, sineRest), isOdd<T>(quarters));
    return v128.xor(value, v128.xor(bitAsSign<T>(quarters, 1), signOf<T>(x)));
  }
}

class Cosine {
  @inline of<T>(_x: v128, quarters: v128, sine: v128, sineRest: v128, cosine: v128, cosineRest: v128): v128 {
    const onward = i32x4.add(quarters, i32x4.splat(1));
    return the<Sine>().of<T>(all<T>(0), onward, sine, sineRest, cosine, cosineRest);
  }
}

class Tangent {
  @inline of<T>(x: v128, quarters: v128, sine: v128, sineRest: v128, cosine: v128, cosineRest: v128): v128 {
    const s = v128.add<T>(sine, sineRest);
    const c = v128.add<T>(cosine, cosineRest);
    const sLost = lostIn<T>(s, sine, sineRest);
    const cLost = lostIn<T>(c, cosine, cosineRest);
    const isTurned = isOdd<T>(quarters);
    const divisor = v128.bitselect(s, c, isTurned);
    const quotient = v128.div<T>(v128.bitselect(c, s, isTurned), divisor);
    const lost = v128.sub<T>(
      v128.bitselect(cLost, sLost, isTurned),
      v128.mul<T>(quotient, v128.bitselect(sLost, cLost, isTurned)),
    );
    const value = v128.add<T>(quotient, v128.div<T>(lost, divisor));
    return v128.xor(value, v128.xor(bitAsSign<T>(quarters, 0), signOf<T>(x)));
  }
}

export function sin(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Guarded<Circular<Sine>>>(type, count, out, a, a);
}

export function cos(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Guarded<Circular<Cosine>>>(type, count, out, a, a);
}

export function tan(_type: Type, count: usize, out: usize, a: usize): void {
  the<Guarded<Circular<Tangent>>>().run<f64>(count, out, a, a, 0);
}
