// Arithmetic on the unscaled digits of decimals, in 128 bits. An operand's `size` is 8 or 16 bytes a value, low word first,
// and its `step` is that, or 0 for a constant.
import { isMissing } from "../../runtime/assembly/layout";

/** In the order of `DIGIT_OPS` in arithmetic.ts. */
const enum Op {
  Add,
  Sub,
  Mul,
  Abs,
  Sign,
  FloorDiv,
  Mod,
  ExactDiv,
  RoundedDiv,
}

function highWord(value: usize, size: usize): i64 {
  return load<i64>(value + size - 8) >> (size == 8 ? 63 : 0);
}

/** A result of 8 bytes is written the same way. The next result, or the padding, then covers its high word. */
function put(out: usize, low: u64, high: i64): void {
  store<u64>(out, low);
  store<i64>(out, high, 8);
}

function negate(out: usize): void {
  put(out, 0 - load<u64>(out), ~load<i64>(out, 8) + i64(load<u64>(out) == 0));
}

function upperHalfOfProduct(a: u64, b: u64): u64 {
  const middle = (a >> 32) * <u64>(<u32>b) + ((<u64>(<u32>a) * <u64>(<u32>b)) >> 32);
  const other = <u64>(<u32>a) * (b >> 32) + <u64>(<u32>middle);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
}

function multiply(out: usize, a: u64, aHigh: i64, b: u64, bHigh: i64): bool {
  const x = aHigh < 0 ? 0 - a : a;
  const y = bHigh < 0 ? 0 - b : b;
  const xHigh = <u64>(aHigh < 0 ? ~aHigh + i64(a == 0) : aHigh);
  const yHigh = <u64>(bHigh < 0 ? ~bHigh + i64(b == 0) : bHigh);
  if (xHigh != 0 && yHigh != 0) return false;
  const short = xHigh == 0 ? x : y;
  const crossed = short * (xHigh | yHigh);
  const high = crossed + upperHalfOfProduct(x, y);
  if (upperHalfOfProduct(short, xHigh | yHigh) != 0 || high < crossed || <i64>high < 0) return false;
  put(out, x * y, high);
  if ((aHigh ^ bHigh) < 0) negate(out);
  return true;
}

/** Only operands of 64 bits are divided here. The divisor of a rounded division is positive. */
function divide(op: Op, out: usize, a: i64, aHigh: i64, b: i64, bHigh: i64): bool {
  if (aHigh != a >> 63 || bHigh != b >> 63 || b == 0 || a == i64.MIN_VALUE) return false;
  let result = a / b;
  const rest = a - result * b;
  const isBelow = rest != 0 && (rest ^ b) < 0;
  if (op == Op.FloorDiv) result -= i64(isBelow);
  else if (op == Op.Mod) result = isBelow ? rest + b : rest;
  else if (op == Op.RoundedDiv && abs(rest) + (result & 1) > b - abs(rest)) result += a < 0 ? -1 : 1;
  put(out, result, result >> 63);
  return op != Op.ExactDiv || rest == 0;
}

/** Says whether the result is right. A sum that wraps around has more than 38 digits, which the caller sees. */
function compute(op: Op, out: usize, a: u64, aHigh: i64, b: u64, bHigh: i64): bool {
  if (op == Op.Add) put(out, a + b, aHigh + bHigh + i64(a + b < a));
  else if (op == Op.Sub) put(out, a - b, aHigh - bHigh - i64(a < b));
  else if (op == Op.Mul) return multiply(out, a, aHigh, b, bHigh);
  else if (op == Op.Abs) {
    put(out, a, aHigh);
    if (aHigh < 0) negate(out);
  } else if (op == Op.Sign) {
    const sign = aHigh == bHigh ? i64(a > b) - i64(a < b) : i64(aHigh > bHigh) - i64(aHigh < bHigh);
    put(out, sign, sign >> 63);
  } else return divide(op, out, a, aHigh, b, bHigh);
  return true;
}

function isBelow(value: usize, limit: u64, limitHigh: u64): bool {
  const sign = load<i64>(value, 8) >> 63;
  const low = (load<u64>(value) ^ sign) - sign;
  const high = <u64>((load<i64>(value, 8) ^ sign) + i64(sign != 0 && low == 0));
  return high < limitHigh || (high == limitHigh && low < limit);
}

/** Says whether every present row has its result, with a magnitude below the limit. There is at least one row. */
export function computeDigits(
  op: Op,
  count: i32,
  validity: usize,
  limit: u64,
  limitHigh: u64,
  out: usize,
  outSize: usize,
  a: usize,
  aSize: usize,
  aStep: usize,
  b: usize,
  bSize: usize,
  bStep: usize,
): bool {
  let row = 0;
  do {
    const isRight = inline.always(compute(op, out, load<u64>(a), highWord(a, aSize), load<u64>(b), highWord(b, bSize)));
    if (!(isRight && inline.always(isBelow(out, limit, limitHigh))) && !isMissing(validity, row)) return false;
    out += outSize;
    a += aStep;
    b += bStep;
  } while (++row < count);
  return true;
}

/** Has a bit set at or above each magnitude's highest, and the top bit if a value needs more than 64. */
function spreadOf(value: usize, size: usize): u64 {
  const low = load<i64>(value);
  const spread = low ^ (low >> 63);
  return size == 8 ? spread : spread | (i64(load<i64>(value, 8) != low >> 63) << 63);
}

function multiplyAll(
  end: usize,
  out: usize,
  a: usize,
  aSize: usize,
  aStep: usize,
  b: usize,
  bSize: usize,
  bStep: usize,
): bool {
  let aSpread: u64 = 0;
  let bSpread: u64 = 0;
  do {
    aSpread |= inline.always(spreadOf(a, aSize));
    bSpread |= inline.always(spreadOf(b, bSize));
    const product = load<i64>(a) * load<i64>(b);
    inline.always(put(out, product, product >> 63));
    a += aStep;
    b += bStep;
  } while ((out += 16) < end);
  return clz(aSpread) + clz(bSpread) > 65;
}

/** Multiplies in 64 bits into results of 16 bytes, and says whether no product can have wrapped. There is at least one row. */
export function multiplyShortDigits(
  count: i32,
  out: usize,
  a: usize,
  aSize: usize,
  aStep: usize,
  b: usize,
  bSize: usize,
  bStep: usize,
): bool {
  const end = out + (count << 4);
  if (aSize < bSize) return multiplyShortDigits(count, out, b, bSize, bStep, a, aSize, aStep);
  if (aSize == 8) return inline.always(multiplyAll(end, out, a, 8, aStep, b, 8, bStep));
  if (bSize == 8) return inline.always(multiplyAll(end, out, a, 16, aStep, b, 8, bStep));
  return inline.always(multiplyAll(end, out, a, 16, aStep, b, 16, bStep));
}

/** Divides digits that a float64 holds exactly, which rounds only once. The others give NaN. Returns whether any does. */
export function digitsToFloats(count: i32, out: usize, values: usize, size: usize, divisor: f64): bool {
  let hasNaN = false;
  for (let row = 0; row < count; row++, values += size) {
    const isExact = inline.always(spreadOf(values, size)) >> 53 == 0;
    store<f64>(out + (row << 3), isExact ? <f64>load<i64>(values) / divisor : NaN);
    if (!isExact) hasNaN = true;
  }
  return hasNaN;
}

/** Gives decimals of 4, 8, 16 or 32 bytes a size of 8 or 16, and says whether all that are present fit. */
export function resizeDigits(
  count: i32,
  validity: usize,
  out: usize,
  outSize: usize,
  values: usize,
  size: usize,
): bool {
  for (let row = 0; row < count; row++, values += size, out += outSize) {
    const low = size == 4 ? <i64>load<i32>(values) : load<i64>(values);
    const high = size > 8 ? load<i64>(values, 8) : low >> 63;
    inline.always(put(out, low, high));
    let lost = outSize == 8 ? high ^ (low >> 63) : 0;
    if (size > 16) lost |= (load<i64>(values, 16) ^ (high >> 63)) | (load<i64>(values, 24) ^ (high >> 63));
    if (lost != 0 && !isMissing(validity, row)) return false;
  }
  return true;
}
