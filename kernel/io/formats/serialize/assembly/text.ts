// Text, quoted and escaped. Value `row` lies between `base` plus entries `row` and `row + 1` of `offsets`.
import {
  APOSTROPHE,
  BACKSLASH,
  byteAt,
  code,
  CR,
  LF,
  putByte,
  putWord,
  QUOTE,
  SPACE,
  TAB,
  ZERO,
} from "../../../../compute/text/assembly/ascii";
import { isFormula } from "../../fields/assembly/formulas";
import { isMissingWord, isSuspect } from "../../fields/assembly/missing-words";
import { endCell, firstCell, isPresent, putMissing, rowCount } from "./cells";

/** A quote, the line breaks, and what a reader may take for a separator, each in the lane of its low four bits. */
const MARKS = memory.data<u8>([255, 0, 34, 0, 0, 0, 0, 0, 0, 9, 10, 59, 44, 13, 0, 0], 16);
/** Comparands that come from memory stay in registers. */
const COMPARANDS = memory.data<u8>([15, 124, 34, 92, 32]);

const BYTE_ORDER_MARK: u32 = 0xbfbbef;
const NO_BREAK_SPACE: u16 = 0xa0c2;

/** Whether text that has no mark in it would still be misread without quotes. */
function needsQuotes(start: usize, end: usize): bool {
  const isPadded = byteAt(start) == SPACE || byteAt(end - 1) == SPACE;
  if (load<u16>(start) == NO_BREAK_SPACE || load<u16>(end - 2) == NO_BREAK_SPACE) return true;
  if (start == end || isPadded || (load<u32>(start) & 0xffffff) == BYTE_ORDER_MARK) return true;
  return inline.always(isSuspect(start, <u32>(end - start))) && isMissingWord(start, <u32>(end - start));
}

/** For each set of eight lanes that hold quotes, the numbers of all eight, with those twice. */
const DOUBLED_LANES = memory.data(16 * 256, 16);
for (let quotes = 0; quotes < 256; quotes++) {
  for (let lane = 0, entry = DOUBLED_LANES + 16 * quotes; lane < 8; lane++) {
    store<u8>(entry++, lane);
    if ((quotes >> lane) & 1) store<u8>(entry++, lane);
  }
}

function putDoubled(target: usize, start: usize, quotes: u32): usize {
  v128.store(target, i8x16.swizzle(v128.load64_zero(start), v128.load(quotes << 4, DOUBLED_LANES)));
  return target + 8 + popcnt(quotes);
}

/** No branch asks where the text's own quotes are. */
function putQuoted(target: usize, start: usize, end: usize, isGuarded: bool): usize {
  const quote = v128.load8_splat(COMPARANDS, 2);
  target = putByte(target, QUOTE);
  if (isGuarded) target = putByte(target, APOSTROPHE);
  do {
    const inText = (1 << (<i32>min<usize>(end - start, 16))) - 1;
    const quotes = i8x16.bitmask(i8x16.eq(v128.load(start), quote)) & inText;
    target = inline.always(putDoubled(target, start, quotes & 255));
    target = inline.always(putDoubled(target, start + 8, quotes >> 8));
    start += 16;
  } while (start < end);
  return putByte(target - (start - end), QUOTE);
}

/** @param guards Whether a formula gets an apostrophe before it. */
export function formatCsvText(offsets: usize, base: usize, sep: u32, quotesAll: bool, guards: bool): void {
  const marks = v128.load(MARKS);
  const lowBits = v128.load8_splat(COMPARANDS);
  const bar = v128.load8_splat(COMPARANDS, 1);
  const separator = i8x16.splat(<i8>sep);
  let target = firstCell;
  for (let row = 0; row < rowCount; row++, offsets += 4) {
    if (inline.always(isPresent(row))) {
      const start = base + load<u32>(offsets);
      const length = <usize>(load<u32>(offsets, 4) - load<u32>(offsets));
      let plain: usize = 0;
      let found: i32;
      do {
        const bytes = v128.load(start + plain);
        v128.store(target + plain, bytes);
        const isMark = i8x16.eq(i8x16.swizzle(marks, v128.and(bytes, lowBits)), bytes);
        found = i8x16.bitmask(v128.or(isMark, v128.or(i8x16.eq(bytes, bar), i8x16.eq(bytes, separator))));
        plain += ctz(found | 0x10000);
      } while (found == 0 && plain < length);

      // Letters lie above all that a formula may begin with.
      const isGuarded = guards && byteAt(start) <= code("@") && isFormula(start, start + length);
      if (quotesAll || plain < length || isGuarded || inline.always(needsQuotes(start, start + length))) {
        target = inline.always(putQuoted(target, start, start + length, isGuarded));
      } else target += length;
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}

function putEscape(target: usize, byte: u32): usize {
  target = putByte(target, BACKSLASH);
  if (byte >= SPACE) return putByte(target, byte);
  if (byte == LF) return putByte(target, code("n"));
  if (byte == CR) return putByte(target, code("r"));
  if (byte == TAB) return putByte(target, code("t"));
  const low = byte & 15;
  return putByte(putByte(putWord(target, "u00"), ZERO + (byte >> 4)), low < 10 ? ZERO + low : code("a") + low - 10);
}

export function formatJsonText(offsets: usize, base: usize): void {
  const quote = v128.load8_splat(COMPARANDS, 2);
  const backslash = v128.load8_splat(COMPARANDS, 3);
  const space = v128.load8_splat(COMPARANDS, 4);
  let target = firstCell;
  for (let row = 0; row < rowCount; row++, offsets += 4) {
    if (inline.always(isPresent(row))) {
      const end = base + load<u32>(offsets, 4);
      target = putByte(target, QUOTE);
      for (let start = base + load<u32>(offsets); start < end;) {
        const bytes = v128.load(start);
        v128.store(target, bytes);
        const special = v128.or(v128.or(i8x16.eq(bytes, quote), i8x16.eq(bytes, backslash)), i8x16.lt_u(bytes, space));
        const plain = min(<usize>ctz(i8x16.bitmask(special) | 0x10000), end - start);
        target += plain;
        start += plain;
        if (plain < 16 && start < end) target = putEscape(target, byteAt(start++));
      }
      target = putByte(target, QUOTE);
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}
