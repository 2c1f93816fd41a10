// Turns a span of a key column into ids. A missing value is a key like any other.
//
// Small integers, dictionary codes and tuples of small ids first try the table's direct index. Only the rows that miss
// it are hashed, so the index may cover any range, or none, without changing an id.
import { alloc } from "../heap";
import { ABSENT, FOUND, KeyTable, LONG_TEXT, lookUp, MISSING, SPAN, WANTED, WANTED_TEXTS } from "./key-table";
import { int32At, isMissing } from "./layout";

const WIDEST_INDEX_BITS: i32 = 20;

/** The rows that missed the direct index. */
const ROWS = memory.data(SPAN * 4 + 4, 16);
const PACKED = memory.data(SPAN * 4, 16);
/** Sixteen bytes from `16 - n` keep the first n of a vector. */
const KEEP_FIRST = memory.data<i64>([-1, -1, 0, 0], 16);

export function codeInt32(table: KeyTable, values: usize, validity: usize, count: i32, ids: usize): void {
  codeIntegers<i32>(table, values, validity, count, ids);
}

export function codeInt64(table: KeyTable, values: usize, validity: usize, count: i32, ids: usize): void {
  codeIntegers<i64>(table, values, validity, count, ids);
}

export function codeFloat64(table: KeyTable, values: usize, validity: usize, count: i32, ids: usize): void {
  // Adding zero makes one key of 0 and -0.
  for (let row = 0; row < count; row++) wantWord(row, reinterpret<i64>(load<f64>(values + (row << 3)) + 0.0));
  wantMissing(validity, 0, count);
  lookUp(table, count, ids);
}

export function codeText(table: KeyTable, offsets: usize, bytes: usize, validity: usize, count: i32, ids: usize): void {
  for (let row = 0; row < count; row++) inline.always(wantText(row, offsets, bytes, row));
  wantMissing(validity, 0, count);
  lookUp(table, count, ids);
}

/** Must precede the codes of each new dictionary. */
export function useDictionary(table: KeyTable, entries: i32): void {
  moveIndex(table, 0, entries);
}

export function codeDictionary(
  table: KeyTable,
  offsets: usize,
  bytes: usize,
  codes: usize,
  validity: usize,
  count: i32,
  ids: usize,
): void {
  const misses = readIndex<i32>(table, codes, validity, count, ids);
  for (let at = 0; at < misses; at++) {
    const row = int32At(ROWS, at);
    if (!isMissing(validity, row)) wantText(at, offsets, bytes, int32At(codes, row));
  }
  settleMisses<i32>(table, codes, validity, misses, ids);
}

/**
 * Codes rows by the ids that they have in up to four other tables.
 * @param parts For each of those, the address of its ids and the table.
 */
export function codeTuples(table: KeyTable, parts: usize, partCount: i32, count: i32, ids: usize): void {
  let bits = 0;
  let layout: i32 = 0;
  memory.fill(PACKED, 0, count << 2);
  for (let part = 0; part < partCount; part++) {
    const width = 32 - clz((load<KeyTable>(parts + (part << 3), 4).count - 1) | 1);
    const partIds = load<usize>(parts + (part << 3));
    for (let at = 0; at < count << 2; at += 16) {
      v128.store(PACKED + at, v128.or(i32x4.shl(v128.load(PACKED + at), width), v128.load(partIds + at)));
    }
    bits += width;
    layout = (layout << 6) | width;
  }
  // The widths only grow, so the index is cleared a few times at most.
  if (layout != table.cacheLayout) moveIndex(table, 0, bits <= WIDEST_INDEX_BITS ? 1 << bits : 0);
  table.cacheLayout = layout;

  const misses = readIndex<i32>(table, PACKED, 0, count, ids);
  memory.fill(WANTED, 0, misses << 4);
  for (let part = 0; part < partCount; part++) {
    const partIds = load<usize>(parts + (part << 3));
    for (let at = 0; at < misses; at++)
      store<i32>(WANTED + (at << 4) + (part << 2), int32At(partIds, int32At(ROWS, at)));
  }
  settleMisses<i32>(table, PACKED, 0, misses, ids);
}

function codeIntegers<T>(table: KeyTable, values: usize, validity: usize, count: i32, ids: usize): void {
  const misses = readIndex<T>(table, values, validity, count, ids);
  table.cacheDebt = max(table.cacheDebt - count, 0);
  if (misses > count >> 3 && table.cacheDebt == 0) aimIndex<T>(table, values, validity, count);
  for (let at = 0; at < misses; at++) wantWord(at, wordAt<T>(values, int32At(ROWS, at)));
  settleMisses<T>(table, values, validity, misses, ids);
}

/** Centres the index on these values if they are close together. Clearing it is paid off by the rows that follow. */
function aimIndex<T>(table: KeyTable, values: usize, validity: usize, count: i32): void {
  let least = i64.MAX_VALUE;
  let most = i64.MIN_VALUE;
  for (let row = 0; row < count; row++) {
    if (isMissing(validity, row)) continue;
    least = min(least, wordAt<T>(values, row));
    most = max(most, wordAt<T>(values, row));
  }
  const span = <u64>table.cacheSpan;
  const range = <u64>(most - least);
  table.cacheDebt = 8 * SPAN;
  if (least > most || (<u64>(least - table.cacheBase) < span && <u64>(most - table.cacheBase) < span)) return;
  if (range >= (<u64>1) << (<u64>WIDEST_INDEX_BITS)) return;
  const margin = ((<i32>range) >> 3) + 64;
  moveIndex(table, least - margin, <i32>range + 2 * margin);
  table.cacheDebt = table.cacheSpan >> 2;
}

function moveIndex(table: KeyTable, base: i64, span: i32): void {
  if (span >= table.cacheRoom) {
    table.cacheRoom = max(span + 1, 2 * table.cacheRoom);
    table.cache = alloc((<usize>table.cacheRoom) << 2);
  }
  // One more slot stands for every value outside the range, and stays ABSENT.
  memory.fill(table.cache, 0xff, (<usize>span + 1) << 2);
  table.cacheBase = base;
  table.cacheSpan = span;
}

/** Fills `ids` from the direct index, lists the other rows in ROWS, and returns their number. */
function readIndex<T>(table: KeyTable, values: usize, validity: usize, count: i32, ids: usize): i32 {
  const cache = table.cache;
  const base = table.cacheBase;
  const span = <u64>table.cacheSpan;
  let union = 0;
  if (span == 0) memory.fill(ids, <u8>(union = ABSENT), count << 2);
  else {
    for (let row = 0; row < count; row++) {
      const id = int32At(cache, <i32>min(<u64>(wordAt<T>(values, row) - base), span));
      store<i32>(ids + (row << 2), id);
      union |= id;
    }
  }
  if (union >= 0 && validity == 0) return 0;
  let misses = 0;
  for (let row = 0; row < count; row++) {
    store<i32>(ROWS + (misses << 2), row);
    misses += i32(int32At(ids, row) < 0) | i32(isMissing(validity, row));
  }
  return misses;
}

/** Looks up the WANTED keys of ROWS, and notes their ids in the direct index. */
function settleMisses<T>(table: KeyTable, values: usize, validity: usize, misses: i32, ids: usize): void {
  wantMissing(validity, ROWS, misses);
  lookUp(table, misses, FOUND);
  for (let at = 0; at < misses; at++) {
    const row = int32At(ROWS, at);
    const id = int32At(FOUND, at);
    store<i32>(ids + (row << 2), id);
    const place = <u64>(wordAt<T>(values, row) - table.cacheBase);
    if (place < <u64>table.cacheSpan && !isMissing(validity, row)) store<i32>(table.cache + ((<usize>place) << 2), id);
  }
}

function wordAt<T>(values: usize, row: i32): i64 {
  return <i64>load<T>(values + ((<usize>row) << alignof<T>()));
}

function wantWord(at: i32, word: i64): void {
  store<i64>(WANTED + (at << 4), word);
  store<i64>(WANTED + (at << 4), 0, 8);
}

function wantText(at: i32, offsets: usize, bytes: usize, row: i32): void {
  const start = int32At(offsets, row);
  const length = int32At(offsets, row + 1) - start;
  if (length > 15) wantLongText(at, bytes + start, length);
  else {
    const text = v128.and(v128.load(bytes + start), v128.load(KEEP_FIRST + 16 - length));
    v128.store(WANTED + (at << 4), i8x16.replace_lane(text, 15, <i8>length));
  }
}

function wantLongText(at: i32, text: usize, length: i32): void {
  let hash = load<u64>(text + length - 8);
  for (let byte = 0; byte < length - 8; byte += 8) {
    hash *= 0x9e3779b97f4a7c15;
    hash ^= (hash >> 29) ^ load<u64>(text + byte);
  }
  store<u64>(WANTED + (at << 4), hash);
  store<u64>(WANTED + (at << 4), (<u64>length) | ((<u64>LONG_TEXT) << 56), 8);
  store<usize>(WANTED_TEXTS + (at << 2), text);
}

/** Replaces the WANTED keys of missing rows. `rows` lists their rows, or is 0 if they are in order. */
function wantMissing(validity: usize, rows: usize, count: i32): void {
  if (validity == 0) return;
  for (let at = 0; at < count; at++) {
    if (isMissing(validity, rows != 0 ? int32At(rows, at) : at))
      v128.store(WANTED + (at << 4), i8x16.splat(<i8>MISSING));
  }
}

/** Lists the rows at which the ids from `next` on first appear, and returns their number. */
export function listFirstRows(ids: usize, count: i32, next: i32, rows: usize): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    store<i32>(rows + (found << 2), row);
    found += i32(int32At(ids, row) == next + found);
  }
  return found;
}
