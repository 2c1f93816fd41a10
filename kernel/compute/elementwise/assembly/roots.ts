// The cube root and the hypotenuse, in float64.
import { all, join, linear, signOf, times, toFloats, toIntegers } from "./lanes";
import { Guarded, the, Type } from "./loops";

/** Whether no step of the work on a value can overflow or lose digits to underflow. */
function isModerate(x: v128): v128 {
  return v128.and(f64x2.gt(x, f64x2.splat(1e-290)), f64x2.lt(x, f64x2.splat(1e290)));
}

/** Two thirds of the exponent's bias in a high word, less what centres the error of the first guess. */
const GUESS_BIAS: f64 = (682 - 0.0333) * 1048576;

class CubeRoot {
  @inline isUsual<_T>(x: v128, _y: v128): v128 {
    return isModerate(f64x2.abs(x));
  }

  /** A third of the bits is within 4%. One of Halley's steps gives 15 bits, and a series in what is left gives the rest. */
  @inline lanes<T>(value: v128, _y: v128): v128 {
    const x = f64x2.abs(value);
    const guess = i64x2.shl(toIntegers(linear<T>(toFloats(i64x2.shr_u(x, 32)), GUESS_BIAS, 1.0 / 3)), 32);
    const near = f64x2.mul(f64x2.mul(guess, guess), guess);
    const step = f64x2.div(f64x2.add(near, times<T>(x, 2)), f64x2.add(times<T>(near, 2), x));
    // With 17 bits, its cube is exact.
    const root = v128.and(f64x2.mul(guess, step), i64x2.splat(i64(-1) << 36));
    const cube = f64x2.mul(f64x2.mul(root, root), root);
    const excess = f64x2.div(f64x2.sub(x, cube), cube);
    const series = join<T>(all<T>(1.0 / 3), linear<T>(excess, -1.0 / 9, 5.0 / 81), excess);
    return v128.or(join<T>(root, f64x2.mul(root, excess), series), signOf<T>(value));
  }

  @inline one<T>(x: T, _y: T): T {
    return Math.cbrt(x) as T;
  }
}

function sumOfSquares(a: v128, b: v128): v128 {
  return join<f64>(f64x2.mul(a, a), b, b);
}

class Hypotenuse {
  @inline isUsual<_T>(a: v128, b: v128): v128 {
    return isModerate(sumOfSquares(a, b));
  }

  @inline lanes<_T>(a: v128, b: v128): v128 {
    return f64x2.sqrt(sumOfSquares(a, b));
  }

  @inline one<T>(a: T, b: T): T {
    return Math.hypot(a, b) as T;
  }
}

export function cbrt(_type: Type, count: usize, out: usize, a: usize): void {
  the<Guarded<CubeRoot>>().run<f64>(count, out, a, a, 0);
}

export function hypot(_type: Type, count: usize, out: usize, a: usize, b: usize): void {
  the<Guarded<Hypotenuse>>().run<f64>(count, out, a, b, 0);
}
