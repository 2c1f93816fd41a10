// A stable sort of row numbers by several columns, missing values last.
//
// Rows are sorted by one 64-bit word at a time: whether the value is missing, then the number or each 7 bytes of text.
// Only runs that are still tied go on to the next word.
import { alloc } from "../heap";
import { int32At, isMissing } from "./layout";

const enum Kind {
  Int64,
  Uint64,
  Float64,
  Text,
}

@unmanaged
class SortColumn {
  kind: Kind;
  validity: usize;
  values: usize;
  offsets: usize;
}

/** A tied run, and the word that comes next for it. */
@unmanaged
class Run {
  start: i32;
  end: i32;
  column: i32;
  /** The bytes of text that are known to be equal, or PRESENCE. */
  depth: i32;
}

const PRESENCE: i32 = -1;
const TEXT_STEP: i32 = 7;
const LONGEST_INSERTION_SORT: i32 = 48;
const COUNTS = memory.data(256 * 4, 16);

let runs: usize = 0;
let runCount = 0;

function pushRun(start: i32, end: i32, column: i32, depth: i32): void {
  const run = changetype<Run>(runs + runCount++ * offsetof<Run>());
  run.start = start;
  run.end = end;
  run.column = column;
  run.depth = depth;
}

/** Returns the address of `count` row numbers in ascending order of the `SortColumn`s at `columns`. */
export function sortRows(columns: usize, columnCount: i32, count: i32): usize {
  const rows = alloc((<usize>count) << 2);
  const words = alloc((<usize>count) << 3);
  const spareRows = alloc((<usize>count) << 2);
  const spareWords = alloc((<usize>count) << 3);
  // Pending runs do not overlap, and each has two rows at least.
  runs = alloc((<usize>(count >> 1) + 1) * offsetof<Run>());
  runCount = 0;
  for (let row = 0; row < count; row++) store<i32>(rows + (row << 2), row);
  if (count > 1 && columnCount > 0) pushRun(0, count, 0, PRESENCE);

  while (runCount > 0) {
    const run = changetype<Run>(runs + --runCount * offsetof<Run>());
    const start = run.start;
    const length = run.end - start;
    const position = run.column;
    const column = changetype<SortColumn>(columns + position * offsetof<SortColumn>());
    const depth = column.validity == 0 ? max(run.depth, 0) : run.depth;
    const runRows = rows + (start << 2);
    for (let at = 0; at < length; at++)
      store<u64>(words + (at << 3), inline.always(wordOf(column, int32At(runRows, at), depth)));
    if (length <= LONGEST_INSERTION_SORT) insertionSort(words, runRows, length);
    else radixSort(words, runRows, spareWords, spareRows, length);

    for (let first = 0, next = 1; first < length; first = next++) {
      const word = load<u64>(words + (first << 3));
      while (next < length && load<u64>(words + (next << 3)) == word) next++;
      if (next - first == 1) continue;
      if (depth == PRESENCE && word == 0) pushRun(start + first, start + next, position, 0);
      else if (depth != PRESENCE && column.kind == Kind.Text && <i32>(word & 0xff) > TEXT_STEP) {
        pushRun(start + first, start + next, position, depth + TEXT_STEP);
      } else if (position + 1 < columnCount) pushRun(start + first, start + next, position + 1, PRESENCE);
    }
  }
  return rows;
}

/** A word whose unsigned order is the order of the values. */
function wordOf(column: SortColumn, row: i32, depth: i32): u64 {
  if (depth == PRESENCE) return u64(isMissing(column.validity, row));
  if (column.kind == Kind.Text) {
    const start = int32At(column.offsets, row) + depth;
    const left = min(int32At(column.offsets, row + 1) - start, TEXT_STEP + 1);
    const kept = ~(u64.MAX_VALUE >> (<u64>(8 * min(left, TEXT_STEP))));
    return (bswap(load<u64>(column.values + start)) & kept) | (<u64>left);
  }
  const value = column.values + (row << 3);
  if (column.kind == Kind.Uint64) return load<u64>(value);
  if (column.kind == Kind.Int64) return <u64>(load<i64>(value) ^ i64.MIN_VALUE);
  const bits = reinterpret<i64>(load<f64>(value) + 0.0);
  return <u64>(bits ^ ((bits >> 63) | i64.MIN_VALUE));
}

function insertionSort(words: usize, rows: usize, length: i32): void {
  for (let next = 1; next < length; next++) {
    const word = load<u64>(words + (next << 3));
    const row = int32At(rows, next);
    let at = next;
    for (; at > 0 && load<u64>(words + ((at - 1) << 3)) > word; at--) {
      store<u64>(words + (at << 3), load<u64>(words + ((at - 1) << 3)));
      store<i32>(rows + (at << 2), int32At(rows, at - 1));
    }
    store<u64>(words + (at << 3), word);
    store<i32>(rows + (at << 2), row);
  }
}

/** Least significant byte first, skipping the bytes in which all words agree. */
function radixSort(words: usize, rows: usize, spareWords: usize, spareRows: usize, length: i32): void {
  let varying: u64 = 0;
  for (let at = 1; at < length; at++) varying |= load<u64>(words + (at << 3)) ^ load<u64>(words);
  let isInSpare = false;
  for (let byte = 0; byte < 8; byte++) {
    if (((varying >> (<u64>(8 * byte))) & 0xff) == 0) continue;
    if (isInSpare) distribute(spareWords, spareRows, words, rows, length, byte);
    else distribute(words, rows, spareWords, spareRows, length, byte);
    isInSpare = !isInSpare;
  }
  if (!isInSpare) return;
  memory.copy(words, spareWords, (<usize>length) << 3);
  memory.copy(rows, spareRows, (<usize>length) << 2);
}

function distribute(words: usize, rows: usize, toWords: usize, toRows: usize, length: i32, byte: i32): void {
  memory.fill(COUNTS, 0, 256 * 4);
  for (let at = 0; at < length; at++) {
    const counter = COUNTS + ((<usize>load<u8>(words + (at << 3) + byte)) << 2);
    store<i32>(counter, load<i32>(counter) + 1);
  }
  for (let digit = 0, start = 0; digit < 256; digit++) {
    const count = int32At(COUNTS, digit);
    store<i32>(COUNTS + (digit << 2), start);
    start += count;
  }
  for (let at = 0; at < length; at++) {
    const counter = COUNTS + ((<usize>load<u8>(words + (at << 3) + byte)) << 2);
    const place = load<i32>(counter);
    store<i32>(counter, place + 1);
    store<u64>(toWords + (place << 3), load<u64>(words + (at << 3)));
    store<i32>(toRows + (place << 2), int32At(rows, at));
  }
}
