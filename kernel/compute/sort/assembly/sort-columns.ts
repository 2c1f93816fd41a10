// The columns that rows are ordered by, read as 64-bit words whose unsigned order is that of the values. A column's words
// are whether the value is missing, and then the number or each 7 bytes of the text.
import { at, int32At, isMissing, put } from "../../runtime/assembly/layout";
import { Kind, orderWordAt } from "./order-word";

@unmanaged
export class SortColumn {
  kind: Kind;
  validity: usize;
  values: usize;
  offsets: usize;
  /** -1 if the column descends, else 0. */
  flip: i32;
}

/** A word's depth is the bytes of text before it, or this. */
export const PRESENCE: i32 = -1;
const TEXT_STEP: i32 = 7;

export function columnAt(columns: usize, position: i32): SortColumn {
  return changetype<SortColumn>(columns + position * offsetof<SortColumn>());
}

/** Its last byte is how many bytes are left, up to one more than the word holds. */
function textWord(column: SortColumn, row: i32, depth: i32): u64 {
  const end = int32At(column.offsets, row + 1);
  const start = min(int32At(column.offsets, row) + depth, end);
  const left = min(end - start, TEXT_STEP + 1);
  const kept = ~(u64.MAX_VALUE >> (<u64>(8 * min(left, TEXT_STEP))));
  return (bswap(load<u64>(column.values + start)) & kept) | (<u64>left);
}

export function wordOf(column: SortColumn, row: i32, depth: i32): u64 {
  if (depth == PRESENCE) return u64(isMissing(column.validity, row));
  const word =
    column.kind == Kind.Text ? textWord(column, row, depth) : orderWordAt(column.kind, column.values + 8 * row);
  return word ^ (<u64>(<i64>column.flip));
}

/** Writes the `wordOf` each of `count` rows: those that are listed or, if `rows` is 0, those from `start` on. */
export function readWords(column: SortColumn, rows: usize, start: i32, count: i32, depth: i32, words: usize): void {
  const flip = <u64>(<i64>column.flip);
  if (depth == PRESENCE || column.kind == Kind.Text) {
    for (let i = 0; i < count; i++) {
      const row = rows ? int32At(rows, i) : start + i;
      if (depth == PRESENCE) put<u64>(words, i, u64(isMissing(column.validity, row)));
      else put<u64>(words, i, inline.always(textWord(column, row, depth)) ^ flip);
    }
    return;
  }
  let values = column.values;
  if (rows) for (let i = 0; i < count; i++) put<u64>(words, i, at<u64>(values, int32At(rows, i)));
  values = rows ? words : values + 8 * start;
  // This is `orderWord` for two numbers at a time.
  const flips = i64x2.splat(column.kind == Kind.Uint64 ? flip : flip ^ i64.MIN_VALUE);
  const isFloat = column.kind == Kind.Float64;
  const zeros = f64x2.splat(0);
  const end = words + 8 * count;
  do {
    let pair = v128.load(values);
    if (isFloat) {
      pair = f64x2.add(pair, zeros);
      pair = v128.xor(pair, i64x2.shr_u(f64x2.lt(pair, zeros), 1));
    }
    v128.store(words, v128.xor(pair, flips));
    values += 16;
  } while ((words += 16) < end);
}

/** Whether a value that has this word has another. */
export function goesOn(column: SortColumn, word: u64, depth: i32): bool {
  if (depth == PRESENCE) return word == 0;
  return column.kind == Kind.Text && (((<i32>word) ^ column.flip) & 0xff) > TEXT_STEP;
}

export function nextDepth(depth: i32): i32 {
  return depth == PRESENCE ? 0 : depth + TEXT_STEP;
}

/** How many leading bytes two texts have in common, if that is from `known` to `most`. Otherwise it is the nearer of those. */
export function sharedBytes(a: usize, b: usize, known: i32, most: i32): i32 {
  for (let byte = known; byte < most; byte += 8) {
    const differing = load<u64>(a + byte) ^ load<u64>(b + byte);
    if (differing != 0) return min(most, byte + ((<i32>ctz(differing)) >> 3));
  }
  return max(known, most);
}

export function textAt(column: SortColumn, row: i32): usize {
  return column.values + int32At(column.offsets, row);
}

export function textSize(column: SortColumn, row: i32): i32 {
  return int32At(column.offsets, row + 1) - int32At(column.offsets, row);
}
