// JSON's grammar below objects and arrays. Each `skip` function returns the address after its token, or 0 after a fault.
// Text is followed by zeros, which no token may hold, so none of them needs to know where it ends.
import {
  BACKSLASH,
  byteAt,
  code,
  CR,
  isDigit,
  LF,
  MINUS,
  PLUS,
  POINT,
  QUOTE,
  SPACE,
  TAB,
  ZERO,
} from "../../../../compute/text/assembly/ascii";

/** ../faults.ts has a message for each. The limits come last. */
export enum Fault {
  NoRecord,
  NoValue,
  NoName,
  NoColon,
  NoComma,
  OpenText,
  BadEscape,
  BadNumber,
  Trailing,
  Cut,
  TooDeep,
  TooManyFields,
  TooManyValues,
}

export let fault = Fault.NoRecord;
export let faultAt: usize = 0;

export function fail(at: usize, kind: Fault): usize {
  fault = kind;
  faultAt = at;
  return 0;
}

const BLANKS: u64 = (1 << SPACE) | (1 << TAB);
const BREAKS: u64 = (1 << LF) | (1 << CR);

/** A bit for each byte that may stand between the tokens of a record. */
let spaces = BLANKS;

export function allowBreaks(allows: bool): void {
  spaces = allows ? BLANKS | BREAKS : BLANKS;
}

export function skipSpace(at: usize): usize {
  while (byteAt(at) <= SPACE && ((spaces >> byteAt(at)) & 1) != 0) at++;
  return at;
}

/** Comparands that come from memory stay in registers. */
const COMPARANDS = memory.data<u8>([34, 92, 32, 48, 10]);

/** The value of four hexadecimal digits, or -1. */
export function hexAt(at: usize): i32 {
  let value = 0;
  for (const end = at + 4; at < end; at++) {
    const letter = (byteAt(at) | 32) - code("a");
    if (!isDigit(byteAt(at)) && letter > 5) return -1;
    value = 16 * value + <i32>(letter > 5 ? byteAt(at) - ZERO : letter + 10);
  }
  return value;
}

/** The byte that a backslash and this letter stand for, or 0. */
export function unescaped(letter: u32): u32 {
  if (letter == QUOTE || letter == BACKSLASH || letter == code("/")) return letter;
  if (letter == code("n")) return LF;
  if (letter == code("r")) return CR;
  if (letter == code("t")) return TAB;
  if (letter == code("b")) return 8;
  return letter == code("f") ? 12 : 0;
}

/** Finds the next quote, backslash or control character. */
function skipPlain(at: usize): usize {
  const quote = v128.load8_splat(COMPARANDS);
  const backslash = v128.load8_splat(COMPARANDS, 1);
  const space = v128.load8_splat(COMPARANDS, 2);
  let found: i32;
  do {
    const bytes = v128.load(at);
    found = i8x16.bitmask(
      v128.or(v128.or(i8x16.eq(bytes, quote), i8x16.eq(bytes, backslash)), i8x16.lt_u(bytes, space)),
    );
    at += 16;
  } while (found == 0);
  return at - 16 + ctz(found);
}

function skipEscapedText(at: usize): usize {
  while (byteAt(at) == BACKSLASH) {
    const isCode = byteAt(at + 1) == code("u");
    if (isCode ? hexAt(at + 2) < 0 : unescaped(byteAt(at + 1)) == 0) return fail(at, Fault.BadEscape);
    at = inline.always(skipPlain(at + (isCode ? 6 : 2)));
  }
  return byteAt(at) == QUOTE ? at + 1 : fail(at, Fault.OpenText);
}

export function skipText(open: usize): usize {
  const at = inline.always(skipPlain(open + 1));
  return byteAt(at) == QUOTE ? at + 1 : skipEscapedText(at);
}

function skipDigits(at: usize): usize {
  const zero = v128.load8_splat(COMPARANDS, 3);
  const ten = v128.load8_splat(COMPARANDS, 4);
  let found: i32;
  do {
    found = i8x16.bitmask(i8x16.ge_u(i8x16.sub(v128.load(at), zero), ten));
    at += 16;
  } while (found == 0);
  return at - 16 + ctz(found);
}

export function skipWord(at: usize, word: string): usize {
  for (let index = 0; index < word.length; index++) {
    if (<i32>byteAt(at + index) != word.charCodeAt(index)) return fail(at, Fault.NoValue);
  }
  return at + word.length;
}

function skipExponent(letter: usize): usize {
  let at = letter + 1;
  if (byteAt(at) == MINUS || byteAt(at) == PLUS) at++;
  return isDigit(byteAt(at)) ? skipDigits(at) : fail(letter, Fault.BadNumber);
}

/** Python writes Infinity, so that is a number too. */
export function skipNumber(start: usize): usize {
  let first = start;
  if (byteAt(start) == MINUS) first++;
  let at = inline.always(skipDigits(first));
  if (at == first) return skipWord(first, "Infinity");
  if (byteAt(first) == ZERO && at > first + 1) return fail(start, Fault.BadNumber);
  if (byteAt(at) == POINT) {
    if (!isDigit(byteAt(at + 1))) return fail(at, Fault.BadNumber);
    at = inline.always(skipDigits(at + 1));
  }
  return (byteAt(at) | 32) == code("e") ? skipExponent(at) : at;
}
