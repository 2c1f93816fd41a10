// Text that a reader could take for a value of another type. The writer quotes it, so that it reads back as text.
import { byteAt, code, isDigit, spellsWhole, TAB } from "./bytes";

/** How the words that values have begin: the months, `true`, `false`, `infinity` and `UTC`, each with a space. */
const PREFIXES = memory.data<u32>(
  [
    0x206e616a, 0x20626566, 0x2072616d, 0x20727061, 0x2079616d, 0x206e756a, 0x206c756a, 0x20677561, 0x20706573,
    0x2074636f, 0x20766f6e, 0x20636564, 0x20757274, 0x206c6166, 0x20666e69, 0x20637475,
  ],
  16,
);

/** The bytes of the no-break spaces and of the long minus. */
const WIDE_MARKS = memory.data<u8>([0xc2, 0xa0, 0xe2, 0x80, 0xaf, 0x88, 0x92, 0x92]);

function isLetter(byte: u32): bool {
  return (byte | 32) - code("a") < 26;
}

function isMark(byte: u32): bool {
  if (byte >= 0x80) return v128.any_true(i8x16.eq(v128.load64_splat(WIDE_MARKS), i8x16.splat(<i8>byte)));
  return byte - code("+") < 5 || byte == code(":") || byte == code(" ") || byte == TAB;
}

function hasValuePrefix(word: usize): bool {
  const prefix = i32x4.splat((load<u32>(word) & 0xffffff) | 0x20202020);
  const first = v128.or(i32x4.eq(v128.load(PREFIXES), prefix), i32x4.eq(v128.load(PREFIXES, 16), prefix));
  const second = v128.or(i32x4.eq(v128.load(PREFIXES, 32), prefix), i32x4.eq(v128.load(PREFIXES, 48), prefix));
  return v128.any_true(v128.or(first, second));
}

function isWholeValue(start: usize, end: usize): bool {
  const isBoolean = spellsWhole(start, end, "true") || spellsWhole(start, end, "false");
  return isBoolean || spellsWhole(start, end, "inf") || spellsWhole(start, end, "infinity");
}

/** It errs towards yes: after a digit, any one or two letters may be such as the `e`, `T`, `Z` and `pm` of values. */
function hasOnlyPartsOfValues(start: usize, end: usize): bool {
  let hasValue = false;
  for (let at = start; at < end;) {
    const part = at;
    while (at < end && isLetter(byteAt(at))) at++;
    if (at == part) {
      if (isDigit(byteAt(at))) hasValue = true;
      else if (!isMark(byteAt(at))) return false;
      at++;
    } else if (isWholeValue(part, at)) hasValue = true;
    else if (at - part < 3 ? !hasValue : !hasValuePrefix(part)) return false;
  }
  return hasValue;
}

/** Whether the text may be a number, a boolean or a time. Most is told from those by its first letters. */
export function isLookalike(start: usize, end: usize): bool {
  if (inline.always(isLetter(byteAt(start))) && !inline.always(hasValuePrefix(start))) return false;
  return hasOnlyPartsOfValues(start, end);
}
