// Compares rows with their neighbours, or with a few borders.
import { alloc } from "../../runtime/assembly/heap";
import { at, isMissing, put } from "../../runtime/assembly/layout";
import { Kind } from "./order-word";
import {
  columnAt,
  goesOn,
  nextDepth,
  PRESENCE,
  readWords,
  sharedBytes,
  SortColumn,
  textAt,
  textSize,
  wordOf,
} from "./sort-columns";

const MOST_CELL_BITS: i32 = 16;
const STRIP: i32 = 1024;
const WORDS = memory.data(8 * STRIP, 16);

/** Sets the flag of each row that differs from the one before it in some column, and leaves the others. */
export function markChanges(columns: usize, columnCount: i32, count: i32, flags: usize): void {
  for (let position = 0; position < columnCount; position++) {
    const column = columnAt(columns, position);
    if (column.kind <= Kind.Uint64 && column.validity == 0) markIntegers(column.values, count, flags);
    else
      for (let row = 1; row < count; row++)
        put<u8>(flags, row, at<u8>(flags, row) | u8(inline.always(isChange(column, row))));
  }
}

function markIntegers(values: usize, count: i32, flags: usize): void {
  for (let row = 1; row < count; row++) {
    put<u8>(flags, row, at<u8>(flags, row) | u8(at<u64>(values, row) != at<u64>(values, row - 1)));
  }
}

function isChange(column: SortColumn, row: i32): bool {
  const missing = i32(isMissing(column.validity, row)) + i32(isMissing(column.validity, row - 1));
  if (missing > 0) return missing == 1;
  if (column.kind == Kind.Float64) return at<f64>(column.values, row) != at<f64>(column.values, row - 1);
  if (column.kind != Kind.Text) return at<u64>(column.values, row) != at<u64>(column.values, row - 1);
  const size = textSize(column, row);
  if (size != textSize(column, row - 1)) return true;
  return sharedBytes(textAt(column, row), textAt(column, row - 1), 0, size) < size;
}

/** Writes the first word of `count` rows from `start` on, or the greatest word for one that is missing. */
function readLeadingWords(column: SortColumn, start: i32, count: i32, words: usize): void {
  readWords(column, 0, start, count, 0, words);
  if (column.validity == 0) return;
  for (let i = 0; i < count; i++) put<u64>(words, i, at<u64>(words, i) | -u64(isMissing(column.validity, start + i)));
}

/** Whether rows that have the same leading word are equal, unless that is the greatest word. */
function hasOneWord(columns: usize, columnCount: i32): bool {
  return columnCount == 1 && columnAt(columns, 0).kind != Kind.Text;
}

/**
 * Finds each row's place among `borderCount` rows that are in order: twice the number of borders that come before it, plus
 * one if it equals the next. The span of the borders' leading words is cut into cells, so most rows are compared with none.
 */
export function locateRows(
  arena: i32,
  columns: usize,
  borders: usize,
  columnCount: i32,
  count: i32,
  borderCount: i32,
  places: usize,
): void {
  const borderWords = alloc(arena, 8 * borderCount);
  readLeadingWords(columnAt(borders, 0), 0, borderCount, borderWords);
  let last = max(borderCount - 1, 0);
  while (last > 0 && at<u64>(borderWords, last) == u64.MAX_VALUE) last--;
  const least = at<u64>(borderWords, 0);
  const span = at<u64>(borderWords, last) - least;
  const shift = max<i64>(64 - clz(span) - min(32 - clz(count / 8 + 1), MOST_CELL_BITS), 0);
  // The first border of each cell. Words outside the span go to the cell at its nearer end.
  const cells = <i32>(span >> shift) + 1;
  const firsts = alloc(arena, 4 * cells + 4);
  for (let cell = 0, border = 0; cell < cells; cell++) {
    while (border < last && (at<u64>(borderWords, border) - least) >> shift < <u64>cell) border++;
    put<i32>(firsts, cell, border);
  }
  put<i32>(firsts, cells, borderCount);

  const isOneWord = hasOneWord(columns, columnCount);
  for (let start = 0; start < count; start += STRIP, places += 4 * STRIP) {
    const length = min(STRIP, count - start);
    readLeadingWords(columnAt(columns, 0), start, length, WORDS);
    for (let i = 0; i < length; i++) {
      const word = at<u64>(WORDS, i);
      const cell = firsts + 4 * <usize>(min(max(word, least) - least, span) >> shift);
      let low = load<i32>(cell);
      let isEqual = 0;
      for (let high = load<i32>(cell, 4); low < high;) {
        const middle = (low + high) >> 1;
        let order = i32(word > at<u64>(borderWords, middle)) - i32(word < at<u64>(borderWords, middle));
        if (order == 0 && !(isOneWord && word != u64.MAX_VALUE))
          order = compareRows(columns, start + i, borders, middle, columnCount);
        low = select(middle + 1, low, order > 0);
        high = select(high, middle, order > 0);
        isEqual |= i32(order == 0);
      }
      put<i32>(places, i, 2 * low + isEqual);
    }
  }
}

/** Lists the rows that come before the one row of `border`, or if `orEqual` do not come after it. Returns their number. */
export function listBefore(
  columns: usize,
  border: usize,
  columnCount: i32,
  count: i32,
  orEqual: i32,
  rows: usize,
): i32 {
  readLeadingWords(columnAt(border, 0), 0, 1, WORDS);
  const limit = at<u64>(WORDS, 0);
  const isOneWord = hasOneWord(columns, columnCount) && limit != u64.MAX_VALUE;
  let found = 0;
  for (let start = 0; start < count; start += STRIP) {
    const length = min(STRIP, count - start);
    readLeadingWords(columnAt(columns, 0), start, length, WORDS);
    for (let i = 0; i < length; i++) {
      if (at<u64>(WORDS, i) > limit) continue;
      const order =
        at<u64>(WORDS, i) < limit ? -1 : isOneWord ? 0 : compareRows(columns, start + i, border, 0, columnCount);
      if (order < orEqual) put<i32>(rows, found++, start + i);
    }
  }
  return found;
}

function compareRows(lefts: usize, leftRow: i32, rights: usize, rightRow: i32, columnCount: i32): i32 {
  for (let position = 0; position < columnCount; position++) {
    const left = columnAt(lefts, position);
    const right = columnAt(rights, position);
    for (let depth = PRESENCE; ; depth = nextDepth(depth)) {
      if (depth == 0 && left.kind == Kind.Text) {
        const most = min(textSize(left, leftRow), textSize(right, rightRow));
        depth = sharedBytes(textAt(left, leftRow), textAt(right, rightRow), 0, most);
      }
      const word = wordOf(left, leftRow, depth);
      const other = wordOf(right, rightRow, depth);
      if (word != other) return word < other ? -1 : 1;
      if (!goesOn(left, word, depth)) break;
    }
  }
  return 0;
}
