// Lists the address of every separator and line break outside quotes, 64 bytes a step.
import { byteAt, isBreak } from "../../../../compute/text/assembly/ascii";
import { NO_BYTE, quoteMark, separator } from "./dialect";

/** How many of the listed bytes are line breaks. */
export let breakCount: u32 = 0;
export let hasDoubledQuotes = false;
export let hasQuotedSeparators = false;

/** Comparands that come from memory stay in registers, where V8 would build a constant anew at every use. */
const COMPARANDS = memory.data<u8>([10, 13, 34]);

function bitsOf(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = <u32>(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16));
  const high = <u32>(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16));
  return (<u64>low) | ((<u64>high) << 32);
}

function either(bytes: v128, first: v128, second: v128): v128 {
  return v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, second));
}

function anyOf(bytes: v128, first: v128, second: v128, third: v128): v128 {
  return v128.or(inline.always(either(bytes, first, second)), i8x16.eq(bytes, third));
}

/** A bit for each of 64 bytes that is one of the three. The compiler merges those that are the same. */
function matches(at: usize, first: v128, second: v128, third: v128): u64 {
  const a = inline.always(anyOf(v128.load(at), first, second, third));
  const b = inline.always(anyOf(v128.load(at, 16), first, second, third));
  const c = inline.always(anyOf(v128.load(at, 32), first, second, third));
  const d = inline.always(anyOf(v128.load(at, 48), first, second, third));
  return inline.always(bitsOf(a, b, c, d));
}

/** Writes four addresses, wanted or not, and returns the bits that are left. */
function appendFour(list: usize, base: usize, bits: u64): u64 {
  store<u32>(list, base + <u32>ctz(bits));
  bits &= bits - 1;
  store<u32>(list, base + <u32>ctz(bits), 4);
  bits &= bits - 1;
  store<u32>(list, base + <u32>ctz(bits), 8);
  bits &= bits - 1;
  store<u32>(list, base + <u32>ctz(bits), 12);
  return bits & (bits - 1);
}

/** Writing too many addresses is cheaper than a branch for each. The next step overwrites the excess. */
function append(list: usize, base: usize, bits: u64): usize {
  const end = list + ((<usize>popcnt(bits)) << 2);
  bits = inline.always(appendFour(list, base, bits));
  bits = inline.always(appendFour(list + 16, base, bits));
  if (bits != 0) {
    bits = inline.always(appendFour(list + 32, base, bits));
    for (list += 48; bits != 0; list += 16) bits = inline.always(appendFour(list, base, bits));
  }
  return end;
}

/**
 * Returns the end of the list, or 0 if a quote stands where it neither opens nor closes a field.
 * The byte before `start` is a line break, and 64 zeros follow `end`.
 */
export function listSeparators(start: usize, end: usize, list: usize): usize {
  const sep = i8x16.splat(<i8>separator);
  const lf = v128.load8_splat(COMPARANDS);
  const cr = v128.load8_splat(COMPARANDS, 1);
  const quote = v128.load8_splat(COMPARANDS, 2);
  let at = start;
  breakCount = 0;
  hasDoubledQuotes = hasQuotedSeparators = false;
  while (at < end) {
    // A lane counts up to four breaks a step, so it is emptied before it can overflow.
    const pause = min(end, at + 63 * 64);
    let counts = i8x16.splat(0);
    for (; at < pause; at += 64) {
      const a = v128.load(at);
      const b = v128.load(at, 16);
      const c = v128.load(at, 32);
      const d = v128.load(at, 48);
      const quotes = v128.or(v128.or(i8x16.eq(a, quote), i8x16.eq(b, quote)), inline.always(either(quote, c, d)));
      if (v128.any_true(quotes)) break;
      const breaksA = inline.always(either(a, lf, cr));
      const breaksB = inline.always(either(b, lf, cr));
      const breaksC = inline.always(either(c, lf, cr));
      const breaksD = inline.always(either(d, lf, cr));
      counts = i8x16.sub(counts, i8x16.add(i8x16.add(breaksA, breaksB), i8x16.add(breaksC, breaksD)));
      const endsA = v128.or(breaksA, i8x16.eq(a, sep));
      const endsB = v128.or(breaksB, i8x16.eq(b, sep));
      const endsC = v128.or(breaksC, i8x16.eq(c, sep));
      const endsD = v128.or(breaksD, i8x16.eq(d, sep));
      const ends = inline.always(bitsOf(endsA, endsB, endsC, endsD));
      list = inline.always(append(list, at, ends));
    }
    breakCount += sumOfLanes(counts);
    if (at < pause) return quoteMark == NO_BYTE ? 0 : listAmongQuotes(at, end, list);
  }
  return list;
}

function sumOfLanes(bytes: v128): u32 {
  const sums = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(bytes));
  const halves = i64x2.extract_lane(sums, 0) + i64x2.extract_lane(sums, 1);
  return <u32>(halves + (halves >> 32));
}

/** Sets each bit that has an odd number of set bits at or below it. A `u32` must have only its low 16 set. */
export function parities<Bits extends number>(bits: Bits): Bits {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  if (sizeof<Bits>() < 8) return bits;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

function listAmongQuotes(start: usize, end: usize, list: usize): usize {
  const sep = i8x16.splat(<i8>separator);
  const lf = v128.load8_splat(COMPARANDS);
  const cr = v128.load8_splat(COMPARANDS, 1);
  const quote = v128.load8_splat(COMPARANDS, 2);
  let breaks: u64 = 0;
  let doubled: u64 = 0;
  let quotedSeparators: u64 = 0;
  // What the last byte of the step before was.
  let wasInside: u64 = 0;
  let wasCloser: u64 = 0;
  let wasMark = <u64>(byteAt(start - 1) == separator || isBreak(byteAt(start - 1)));
  for (let at = start; at < end; at += 64) {
    // Two masks tell three kinds of byte apart, since only a quote is in both.
    const quotesOrSeparators = inline.always(matches(at, quote, sep, sep));
    const quotesOrLineEnds = inline.always(matches(at, quote, lf, cr));
    const quotes = quotesOrSeparators & quotesOrLineEnds;
    const marks = quotesOrSeparators | quotesOrLineEnds;
    const inside = inline.always(parities<u64>(quotes)) ^ wasInside;
    const closers = quotes & ~inside;
    const afterClosers = (closers << 1) | wasCloser;
    const strays = (quotes & inside & ~((marks << 1) | wasMark)) | (afterClosers & ~marks);
    if (strays != 0 && at + <usize>ctz(strays) < end) return 0;
    wasInside = <u64>((<i64>inside) >> 63);
    wasCloser = closers >> 63;
    wasMark = marks >> 63;
    doubled |= afterClosers & quotes;
    quotedSeparators |= quotesOrSeparators & inside & ~quotes;
    const ends = marks & ~(inside | quotes);
    breaks += popcnt(ends & quotesOrLineEnds);
    list = inline.always(append(list, at, ends));
  }
  hasDoubledQuotes = doubled != 0;
  hasQuotedSeparators = quotedSeparators != 0;
  breakCount += <u32>breaks;
  return list;
}
