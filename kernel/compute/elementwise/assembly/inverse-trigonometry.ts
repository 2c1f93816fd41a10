// Angles from ratios. Each is a multiple of an eighth of a turn, plus or minus an odd series in a value of at most 1/2.
import { all, join, lostIn, plus, signOf, times } from "./lanes";
import { forFloats, Guarded, the, Type, Unary } from "./loops";

// With z = x^2, these are the polynomials that match (f(x) / x - 1) / z at the Chebyshev points of 0 to 1/4.
const ARCSINE = memory.data<f64>([
  0.16666666666666669, 0.07499999999998433, 0.04464285714635543, 0.030381944138531247, 0.02237217294214989,
  0.017352392720869973, 0.013971212973552933, 0.011479177415184906, 0.01032281435018578, 0.005457506718640358,
  0.017400879442694025, -0.014851887071247204, 0.028757851367421566,
]);
const SHORT_ARCSINE = memory.data<f32>([
  0.166666663, 0.0750009454, 0.0445994015, 0.0311006627, 0.0171492384, 0.0336908472,
]);
const ARCTANGENT = memory.data<f64>([
  -0.3333333333333333, 0.19999999999999488, -0.14285714285599188, 0.11111111100917376, -0.09090908620322523,
  0.07692294712540285, -0.06666435677235948, 0.05879578429582425, -0.05240099507994713, 0.046280248685701526,
  -0.03806653672057364, 0.025006503566489483, -0.009215792047089841,
]);
const SHORT_ARCTANGENT = memory.data<f32>([
  -0.333333329, 0.199998752, -0.142798011, 0.110068807, -0.0823550576, 0.0422568596,
]);

function coefficient<T>(table: usize, at: usize): v128 {
  return v128.load_splat<T>(table + at * sizeof<T>());
}

function twoTerms<T>(table: usize, at: usize, z: v128): v128 {
  return join<T>(coefficient<T>(table, at), coefficient<T>(table, at + 1), z);
}

function fourTerms<T>(table: usize, at: usize, z: v128, z2: v128): v128 {
  return join<T>(twoTerms<T>(table, at, z), twoTerms<T>(table, at + 2, z), z2);
}

class Series {
  /** f(x) - x, where z is x^2. */
  @inline static rest<T>(table: usize, x: v128, z: v128): v128 {
    const z2 = v128.mul<T>(z, z);
    const z4 = v128.mul<T>(z2, z2);
    let higher = twoTerms<T>(table, 4, z);
    if (sizeof<T>() == 8) {
      const highest = join<T>(fourTerms<T>(table, 8, z, z2), coefficient<T>(table, 12), z4);
      higher = join<T>(fourTerms<T>(table, 4, z, z2), highest, z4);
    }
    return v128.mul<T>(join<T>(fourTerms<T>(table, 0, z, z2), higher, z4), v128.mul<T>(x, z));
  }
}

/** An eighth of a turn in two parts. The first is so short that its product with a count of eighths is exact. */
const EIGHTH_HIGH: f64 = 0.785398006439209;
const EIGHTH_LOW: f64 = 1.5695823932524066e-7;

function angleOf<T>(eighths: v128, large: v128, small: v128): v128 {
  const whole = times<T>(eighths, EIGHTH_HIGH);
  const sum = v128.add<T>(whole, large);
  return v128.add<T>(sum, v128.add<T>(lostIn<T>(sum, whole, large), v128.add<T>(small, times<T>(eighths, EIGHTH_LOW))));
}

/** Beyond 1/2, arcsin x is a quarter turn less twice the arcsine of sqrt((1 - x) / 2). */
class FromSine<Angle> {
  @inline lanes<T>(x: v128): v128 {
    const size = v128.abs<T>(x);
    const isLarge = v128.gt<T>(size, all<T>(0.5));
    const z = v128.bitselect(plus<T>(times<T>(size, -0.5), 0.5), v128.mul<T>(x, x), isLarge);
    const large = v128.bitselect(times<T>(v128.sqrt<T>(z), -2), size, isLarge);
    const small = Series.rest<T>(sizeof<T>() == 8 ? ARCSINE : SHORT_ARCSINE, large, z);
    return the<Angle>().of<T>(signOf<T>(x), v128.and(all<T>(2), isLarge), large, small);
  }
}

class Arcsine {
  @inline of<T>(sign: v128, eighths: v128, large: v128, small: v128): v128 {
    return v128.or(angleOf<T>(eighths, large, small), sign);
  }
}

class Arccosine {
  @inline of<T>(sign: v128, eighths: v128, large: v128, small: v128): v128 {
    const flip = v128.neg<T>(sign);
    return angleOf<T>(plus<T>(v128.xor(eighths, flip), 2), v128.xor(large, flip), v128.xor(small, flip));
  }
}

/** The point is mirrored into the first eighth of a turn. Above a slope of 1/2, its angle is measured from the diagonal. */
class Arctangent {
  @inline isUsual<T>(y: v128, x: v128): v128 {
    const sum = v128.add<T>(v128.abs<T>(y), v128.abs<T>(x));
    return v128.and(v128.gt<T>(sum, all<T>(0)), v128.lt<T>(sum, all<T>(Infinity)));
  }

  @inline lanes<T>(y: v128, x: v128): v128 {
    const rise = v128.pmin<T>(v128.abs<T>(y), v128.abs<T>(x));
    const run = v128.pmax<T>(v128.abs<T>(y), v128.abs<T>(x));
    const isNearDiagonal = v128.gt<T>(v128.add<T>(rise, rise), run);
    const slope = v128.div<T>(
      v128.sub<T>(rise, v128.and(run, isNearDiagonal)),
      v128.add<T>(run, v128.and(rise, isNearDiagonal)),
    );
    const isSteep = v128.gt<T>(v128.abs<T>(y), v128.abs<T>(x));
    const flip = signOf<T>(v128.xor(isSteep, x));
    const axis = v128.bitselect(all<T>(2), v128.and(all<T>(4), v128.lt<T>(x, all<T>(0))), isSteep);
    const eighths = v128.add<T>(axis, v128.xor(v128.and(all<T>(1), isNearDiagonal), flip));
    const large = v128.xor(slope, flip);
    const small = Series.rest<T>(sizeof<T>() == 8 ? ARCTANGENT : SHORT_ARCTANGENT, large, v128.mul<T>(slope, slope));
    return v128.or(angleOf<T>(eighths, large, small), signOf<T>(y));
  }

  @inline one<T>(y: T, x: T): T {
    return Math.atan2(y, x) as T;
  }
}

export function arcsin(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Unary<FromSine<Arcsine>>>(type, count, out, a, 0);
}

export function arccos(type: Type, count: usize, out: usize, a: usize): void {
  forFloats<Unary<FromSine<Arccosine>>>(type, count, out, a, 0);
}

export function arctan2(type: Type, count: usize, out: usize, a: usize, b: usize): void {
  forFloats<Guarded<Arctangent>>(type, count, out, a, b);
}
