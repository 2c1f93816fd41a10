// Sine, cosine and tangent. An angle is reduced by whole quarter turns, and the Taylor series are taken at the rest.
import { all, cubic, join, lostIn, lowHalves, plus, ROUNDER, signOf, times } from "./lanes";
import { forFloats, Guarded, the, Type } from "./loops";

/** A quarter turn in four parts. The first three have 33 bits, so their products with up to 2^20 are exact. */
const QUARTER_1: f64 = 1.5707963267341256;
const QUARTER_2: f64 = 6.077100506303966e-11;
const QUARTER_3: f64 = 2.0222662487111665e-21;
const QUARTER_4: f64 = 8.4784276603689e-32;

/** A larger angle is reduced singly, with as many bits of pi as it takes. */
const LARGEST_ANGLE: f64 = 1.6e6;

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
    return the<Ratio>().one(x as f64) as T;
  }
}

class Sine {
  @inline of<T>(x: v128, quarters: v128, sine: v128, sineRest: v128, cosine: v128, cosineRest: v128): v128 {
    const value = v128.bitselect(v128.add<T>(cosine, cosineRest), v128.add<T>(sine, sineRest), isOdd<T>(quarters));
    return v128.xor(value, v128.xor(bitAsSign<T>(quarters, 1), signOf<T>(x)));
  }

  @inline one(x: f64): f64 {
    return Math.sin(x);
  }
}

class Cosine {
  @inline of<T>(_x: v128, quarters: v128, sine: v128, sineRest: v128, cosine: v128, cosineRest: v128): v128 {
    const onward = i32x4.add(quarters, i32x4.splat(1));
    return the<Sine>().of<T>(all<T>(0), onward, sine, sineRest, cosine, cosineRest);
  }

  @inline one(x: f64): f64 {
    return Math.cos(x);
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

  @inline one(x: f64): f64 {
    return Math.tan(x);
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
