// A stable sort of row numbers by several columns, missing values last.
//
// Each row gets a normalized key of one integer: as many of the bits that vary among the rows as fit, and then its own
// number. Those are sorted as any values are, and only the runs that are still tied go on to the bits that did not fit.
import { alloc } from "../../runtime/assembly/heap";
import { at, int32At, put } from "../../runtime/assembly/layout";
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
} from "./sort-columns";
import { sortRanks } from "./sort-values";

/** Tied rows, and the word that comes next for them. */
@unmanaged
class Run {
  start: i32;
  end: i32;
  column: i32;
  depth: i32;
}

/** With so many bits more than it takes to count the rows, few stay tied by chance. */
const SPARE_BITS: i32 = 6;

function bitsIn(word: u64): i32 {
  return 64 - <i32>clz(word);
}

/** Writes `count` row numbers in the order of the `SortColumn`s at `columns`. */
export function sortRows(arena: i32, columns: usize, columnCount: i32, count: i32, rows: usize): void {
  for (let row = 0; row < count; row++) put<i32>(rows, row, row);
  if (count < 2 || columnCount == 0) return;
  const keys = alloc(arena, (<usize>count) << 3);
  const spare = alloc(arena, (<usize>count) << 3);
  // Pending runs do not overlap, and each has two rows at least.
  const runs = alloc(arena, <usize>(count >> 1) * offsetof<Run>());
  const rowBits = bitsIn(count);
  let pending = pushRun(runs, 0, count, 0, PRESENCE);
  while (pending > runs) {
    const run = changetype<Run>((pending -= offsetof<Run>()));
    const start = run.start;
    const length = run.end - start;
    const own = rows + 4 * start;
    packKeys(columns, columnCount, run, own, rowBits, keys, spare);
    sortRanks<i64>(length, keys, spare, 0, length);
    const rowMask = <i32>(((<u32>1) << rowBits) - 1);
    for (let i = 0; i < length; i++) put<i32>(own, i, (<i32>at<i64>(keys, i)) & rowMask);

    const column = run.column;
    const depth = run.depth;
    for (let first = 0, next = 1; column < columnCount && next < length; first = next++) {
      while (next < length && (at<i64>(keys, next) ^ at<i64>(keys, first)) <= rowMask) next++;
      if (next - first > 1) pending = pushRun(pending, start + first, start + next, column, depth);
    }
  }
}

/** Returns the place for the next. */
function pushRun(place: usize, start: i32, end: i32, column: i32, depth: i32): usize {
  const run = changetype<Run>(place);
  run.start = start;
  run.end = end;
  run.column = column;
  run.depth = depth;
  return place + offsetof<Run>();
}

/** Writes the keys of a run's rows, and moves the run on to the first word that they do not hold whole. */
function packKeys(
  columns: usize,
  columnCount: i32,
  run: Run,
  rows: usize,
  rowBits: i32,
  keys: usize,
  words: usize,
): void {
  const count = run.end - run.start;
  for (let i = 0; i < count; i++) put<i64>(keys, i, int32At(rows, i));
  const areAdjacent = int32At(rows, count - 1) - int32At(rows, 0) == count - 1;
  // The bits of the keys below this one are not taken yet. The sign never is.
  let top = 63;
  while (run.column < columnCount && 63 - top < bitsIn(count) + SPARE_BITS) {
    const column = columnAt(columns, run.column);
    if (column.validity == 0) run.depth = max(run.depth, 0);
    const isText = column.kind == Kind.Text && run.depth != PRESENCE;
    if (isText) run.depth = sharedPrefix(column, rows, count, run.depth);
    readWords(column, areAdjacent ? 0 : rows, int32At(rows, 0), count, run.depth, words);

    // Numbers count from their least. Text has few bits in each byte that vary, and the others are left out.
    let least = isText ? 0 : at<u64>(words, 0);
    let varying: u64 = 0;
    let hasMore = false;
    if (isText) {
      for (let i = 1; i < count; i++) varying |= at<u64>(words, i) ^ at<u64>(words, 0);
      for (let i = 0; i < count && !hasMore; i++) hasMore = goesOn(column, at<u64>(words, i), run.depth);
    } else {
      let greatest = least;
      for (let i = 1; i < count; i++) {
        least = min(least, at<u64>(words, i));
        greatest = max(greatest, at<u64>(words, i));
      }
      if (greatest > least) varying = u64.MAX_VALUE >> clz(greatest - least);
      hasMore = goesOn(column, least, run.depth);
    }
    // What lies under a missing value must not be compared, so such rows are parted from the others first.
    const isMixed = run.depth == PRESENCE && varying != 0;

    while (varying != 0) {
      if (top == rowBits) return;
      const width = min(<i32>clz(~(varying << clz(varying))), top - rowBits);
      const from = bitsIn(varying) - width;
      addBits(keys, words, count, least, from, width, (top -= width));
      varying &= ((<u64>1) << from) - 1;
    }
    if (isMixed) return;
    run.column += i32(!hasMore);
    run.depth = hasMore ? nextDepth(run.depth) : PRESENCE;
  }
}

/** Copies `width` bits of each word less `least`, from bit `from` up, to bit `to` of its key. */
function addBits(keys: usize, words: usize, count: i32, least: u64, from: i32, width: i32, to: i32): void {
  const leasts = i64x2.splat(least);
  const mask = i64x2.splat(((<u64>1) << width) - 1);
  for (const end = keys + 8 * count; keys < end; keys += 16, words += 16) {
    const bits = v128.and(i64x2.shr_u(i64x2.sub(v128.load(words), leasts), from), mask);
    v128.store(keys, v128.or(v128.load(keys), i64x2.shl(bits, to)));
  }
}

/** How many leading bytes the rows' text has in common, or `known` if that is more. */
function sharedPrefix(column: SortColumn, rows: usize, count: i32, known: i32): i32 {
  const first = textAt(column, int32At(rows, 0));
  let shared = textSize(column, int32At(rows, 0));
  for (let i = 1; i < count && shared > known; i++) {
    const row = int32At(rows, i);
    shared = sharedBytes(first, textAt(column, row), known, min(shared, textSize(column, row)));
  }
  return max(shared, known);
}

export function isIdentity(rows: usize, count: i32): bool {
  for (let row = 0; row < count; row++) if (int32At(rows, row) != row) return false;
  return true;
}
