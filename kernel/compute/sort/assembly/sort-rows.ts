// A stable sort of row numbers by several columns, missing values last.
//
// Rows are sorted by one 64-bit word at a time: whether the value is missing, then the number or each 7 bytes of text.
// Only runs that are still tied go on to the next word.
import { alloc } from "../../runtime/assembly/heap";
import { int32At, isMissing } from "../../runtime/assembly/layout";
import { Kind, orderWordAt } from "./order-word";

@unmanaged
class SortColumn {
  kind: Kind;
  validity: usize;
  values: usize;
  offsets: usize;
  /** -1 if the column descends, else 0. */
  flip: i32;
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
const WIDEST_DIGIT: i32 = 12;
const LEADING_DIGITS: i32 = 3;
const COUNTS = memory.data(4 << WIDEST_DIGIT, 16);

let runs: usize = 0;
let runCount = 0;

function pushRun(start: i32, end: i32, column: i32, depth: i32): void {
  const run = changetype<Run>(runs + runCount++ * offsetof<Run>());
  run.start = start;
  run.end = end;
  run.column = column;
  run.depth = depth;
}

/** Writes `count` row numbers in the order of the `SortColumn`s at `columns`. */
export function sortRows(arena: i32, columns: usize, columnCount: i32, count: i32, rows: usize): void {
  const words = alloc(arena, (<usize>count) << 3);
  const spareRows = alloc(arena, (<usize>count) << 2);
  const spareWords = alloc(arena, (<usize>count) << 3);
  // Pending runs do not overlap, and each has two rows at least.
  runs = alloc(arena, (<usize>(count >> 1) + 1) * offsetof<Run>());
  runCount = 0;
  for (let row = 0; row < count; row++) store<i32>(rows + (row << 2), row);
  if (count > 1 && columnCount > 0) pushRun(0, count, 0, PRESENCE);

  while (runCount > 0) {
    const run = changetype<Run>(runs + --runCount * offsetof<Run>());
    const start = run.start;
    const length = run.end - start;
    const position = run.column;
    const column = columnAt(columns, position);
    const runRows = rows + (start << 2);
    let depth = column.validity == 0 ? max(run.depth, 0) : run.depth;
    if (depth != PRESENCE && column.kind == Kind.Text) depth = sharedPrefix(column, runRows, length, depth);
    for (let at = 0; at < length; at++)
      store<u64>(words + (at << 3), inline.always(wordOf(column, int32At(runRows, at), depth)));
    sortWords(words, runRows, spareWords, spareRows, length);

    for (let first = 0, next = 1; first < length; first = next++) {
      const word = load<u64>(words + (first << 3));
      while (next < length && load<u64>(words + (next << 3)) == word) next++;
      if (next - first == 1) continue;
      if (goesOn(column, word, depth)) {
        pushRun(start + first, start + next, position, depth == PRESENCE ? 0 : depth + TEXT_STEP);
      } else if (position + 1 < columnCount) pushRun(start + first, start + next, position + 1, PRESENCE);
    }
  }
}

export function isIdentity(rows: usize, count: i32): bool {
  for (let row = 0; row < count; row++) if (int32At(rows, row) != row) return false;
  return true;
}

/** Sets the flag of each row that differs from the one before it in some column, and leaves the others. */
export function markChanges(columns: usize, columnCount: i32, count: i32, flags: usize): void {
  for (let position = 0; position < columnCount; position++) {
    const column = columnAt(columns, position);
    for (let row = 1; row < count; row++) {
      store<u8>(flags + row, load<u8>(flags + row) | u8(inline.always(isChange(column, row))));
    }
  }
}

function isChange(column: SortColumn, row: i32): bool {
  const missing = i32(isMissing(column.validity, row)) + i32(isMissing(column.validity, row - 1));
  if (missing > 0) return missing == 1;
  if (column.kind != Kind.Text) {
    const value = column.values + (row << 3);
    return column.kind == Kind.Float64
      ? load<f64>(value) != load<f64>(value - 8)
      : load<u64>(value) != load<u64>(value - 8);
  }
  const start = int32At(column.offsets, row);
  const size = start - int32At(column.offsets, row - 1);
  if (int32At(column.offsets, row + 1) - start != size) return true;
  for (let byte = 0; byte < size; byte += 8) {
    const differing = load<u64>(column.values + start + byte) ^ load<u64>(column.values + start - size + byte);
    if (differing != 0) return byte + ((<i32>ctz(differing)) >> 3) < size;
  }
  return false;
}

/**
 * Finds each row's place among `borderCount` rows that are in order: twice the number of borders that come before it, plus
 * one if it equals the next.
 */
export function locateRows(
  columns: usize,
  borders: usize,
  columnCount: i32,
  count: i32,
  borderCount: i32,
  borderWordAts: usize,
  places: usize,
): void {
  if (count == 0) return;
  for (let at = 0; at < borderCount; at++) store<u64>(borderWordAts + (at << 3), leadingWord(columnAt(borders, 0), at));
  store<u64>(borderWordAts + (borderCount << 3), u64.MAX_VALUE);
  const isOneWord = columnCount == 1 && columnAt(columns, 0).kind != Kind.Text;
  // The words that lie strictly between the same borders as the first row. Rows that come in order need no search.
  let usual = 0;
  while (load<u64>(borderWordAts + (usual << 3)) < leadingWord(columnAt(columns, 0), 0)) usual++;
  const above = usual > 0 ? load<u64>(borderWordAts + ((usual - 1) << 3)) : 0;
  const below = load<u64>(borderWordAts + (usual << 3));
  const isInOrder = isBetween(leadingWord(columnAt(columns, 0), count >> 1), above, below);
  for (let row = 0; row < count; row++) {
    const word = inline.always(leadingWord(columnAt(columns, 0), row));
    if (isInOrder && inline.always(isBetween(word, above, below))) {
      store<i32>(places + (row << 2), 2 * usual);
      continue;
    }
    let low = 0;
    for (let left = borderCount + 1; left > 1; left -= left >> 1) {
      low += (left >> 1) & -i32(load<u64>(borderWordAts + ((low + (left >> 1) - 1) << 3)) < word);
    }
    let isEqual = 0;
    // Only a tie in the first word needs whole rows to be compared.
    for (let high = borderCount; low < high && load<u64>(borderWordAts + (low << 3)) == word;) {
      const middle = (low + high) >> 1;
      const isPast = load<u64>(borderWordAts + (middle << 3)) > word;
      const isTied = isOneWord && word != u64.MAX_VALUE;
      const order = isPast ? -1 : isTied ? 0 : compareRows(columns, row, borders, middle, columnCount);
      if (order > 0) low = middle + 1;
      else high = middle;
      isEqual |= i32(order == 0);
    }
    store<i32>(places + (row << 2), 2 * low + isEqual);
  }
}

/** Overwrites the places with the rows whose place is 0, and returns their number. */
export function listZeros(places: usize, count: i32): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    const place = int32At(places, row);
    store<i32>(places + (found << 2), row);
    found += i32(place == 0);
  }
  return found;
}

function columnAt(columns: usize, position: i32): SortColumn {
  return changetype<SortColumn>(columns + position * offsetof<SortColumn>());
}

function isBetween(word: u64, above: u64, below: u64): bool {
  return word > above && word < below;
}

function leadingWord(column: SortColumn, row: i32): u64 {
  return isMissing(column.validity, row) ? u64.MAX_VALUE : inline.always(wordOf(column, row, 0));
}

function compareRows(lefts: usize, leftRow: i32, rights: usize, rightRow: i32, columnCount: i32): i32 {
  for (let position = 0; position < columnCount; position++) {
    const left = columnAt(lefts, position);
    const right = columnAt(rights, position);
    for (let depth = PRESENCE; ; depth = depth == PRESENCE ? 0 : depth + TEXT_STEP) {
      const word = wordOf(left, leftRow, depth);
      const other = wordOf(right, rightRow, depth);
      if (word != other) return word < other ? -1 : 1;
      if (!goesOn(left, word, depth)) break;
    }
  }
  return 0;
}

/** Whether values that tie in this word have another. */
function goesOn(column: SortColumn, word: u64, depth: i32): bool {
  if (depth == PRESENCE) return word == 0;
  return column.kind == Kind.Text && (((<i32>word) ^ column.flip) & 0xff) > TEXT_STEP;
}

/** How many leading bytes the rows' text has in common, given that it has `known`. */
function sharedPrefix(column: SortColumn, rows: usize, length: i32, known: i32): i32 {
  const first = column.values + int32At(column.offsets, int32At(rows, 0));
  let shared = i32.MAX_VALUE;
  for (let at = 0; at < length && shared > known; at++) {
    const start = int32At(column.offsets, int32At(rows, at));
    shared = min(shared, int32At(column.offsets, int32At(rows, at) + 1) - start);
    for (let byte = known; byte < shared; byte += 8) {
      const differing = load<u64>(first + byte) ^ load<u64>(column.values + start + byte);
      if (differing != 0) shared = min(shared, byte + ((<i32>ctz(differing)) >> 3));
    }
  }
  return shared;
}

/** A word whose unsigned order is the order of the values. */
function wordOf(column: SortColumn, row: i32, depth: i32): u64 {
  if (depth == PRESENCE) return u64(isMissing(column.validity, row));
  return inline.always(ascendingWord(column, row, depth)) ^ (<u64>(<i64>column.flip));
}

function ascendingWord(column: SortColumn, row: i32, depth: i32): u64 {
  if (column.kind == Kind.Text) {
    const start = int32At(column.offsets, row) + depth;
    const left = min(int32At(column.offsets, row + 1) - start, TEXT_STEP + 1);
    const kept = ~(u64.MAX_VALUE >> (<u64>(8 * min(left, TEXT_STEP))));
    return (bswap(load<u64>(column.values + start)) & kept) | (<u64>left);
  }
  return orderWordAt(column.kind, column.values + (row << 3));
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

function digitBitsFor(length: i32): i32 {
  return min(32 - clz(length), WIDEST_DIGIT);
}

/** The highest few digits tell nearly all words apart, so only those that they leave tied are sorted by the rest. */
function sortWords(words: usize, rows: usize, spareWords: usize, spareRows: usize, length: i32): void {
  if (length <= LONGEST_INSERTION_SORT) return insertionSort(words, rows, length);
  let varying: u64 = 0;
  let falls = 0;
  for (let at = 1; at < length; at++) {
    const word = load<u64>(words + (at << 3));
    varying |= word ^ load<u64>(words);
    falls |= i32(word < load<u64>(words + ((at - 1) << 3)));
  }
  if (falls == 0) return;
  let leading = varying;
  while (<i32>popcnt(leading) > LEADING_DIGITS * digitBitsFor(length)) leading &= leading - 1;
  radixSort(words, rows, spareWords, spareRows, length, leading);
  if (leading == varying) return;
  for (let first = 0, next = 1; first < length; first = next++) {
    const word = load<u64>(words + (first << 3));
    while (next < length && ((load<u64>(words + (next << 3)) ^ word) & leading) == 0) next++;
    if (next - first > 1) sortWords(words + (first << 3), rows + (first << 2), spareWords, spareRows, next - first);
  }
}

/** Sorts by the `varying` bits, lowest first. A digit is two runs of them, since text has few in a byte. */
function radixSort(words: usize, rows: usize, spareWords: usize, spareRows: usize, length: i32, varying: u64): void {
  const digitBits = digitBitsFor(length);
  let isInSpare = false;
  while (varying != 0) {
    const low = lowestRun(varying, digitBits);
    const high = lowestRun(varying ^ low, digitBits - <i32>popcnt(low));
    varying ^= low | high;
    if (isInSpare) distribute(spareWords, spareRows, words, rows, length, low, high);
    else distribute(words, rows, spareWords, spareRows, length, low, high);
    isInSpare = !isInSpare;
  }
  if (!isInSpare) return;
  memory.copy(words, spareWords, (<usize>length) << 3);
  memory.copy(rows, spareRows, (<usize>length) << 2);
}

/** The lowest run of set bits, cut to `most` of them. */
function lowestRun(bits: u64, most: i32): u64 {
  const shift = ctz(bits);
  return (((<u64>1) << min(ctz(~(bits >> shift)), <u64>most)) - 1) << shift;
}

function distribute(words: usize, rows: usize, toWords: usize, toRows: usize, length: i32, low: u64, high: u64): void {
  const lowShift = ctz(low);
  const highShift = ctz(high) - popcnt(low);
  const digits = 1 << (<i32>popcnt(low | high));
  memory.fill(COUNTS, 0, digits << 2);
  for (let at = 0; at < length; at++) {
    const word = load<u64>(words + (at << 3));
    const counter = COUNTS + ((<usize>(((word & low) >> lowShift) | ((word & high) >> highShift))) << 2);
    store<i32>(counter, load<i32>(counter) + 1);
  }
  for (let digit = 0, start = 0; digit < digits; digit++) {
    const count = int32At(COUNTS, digit);
    store<i32>(COUNTS + (digit << 2), start);
    start += count;
  }
  for (let at = 0; at < length; at++) {
    const word = load<u64>(words + (at << 3));
    const counter = COUNTS + ((<usize>(((word & low) >> lowShift) | ((word & high) >> highShift))) << 2);
    const place = load<i32>(counter);
    store<i32>(counter, place + 1);
    store<u64>(toWords + (place << 3), word);
    store<i32>(toRows + (place << 2), int32At(rows, at));
  }
}
