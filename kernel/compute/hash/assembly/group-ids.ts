// Turns a span of a key column into ids. A missing value is a key like any other.
//
// Small integers, dictionary codes and tuples of small ids first try the table's direct index. Only the rows that miss
// it are hashed, so the index may cover any range, or none, without changing an id.
import { alloc, free } from "../../runtime/assembly/heap";
import { ABSENT, KeyTable, LONG_TEXT, lookUp, MISSING, TILE, WANTED } from "./key-table";
import { digest } from "./hash";
import { fillMissing, listMissing, listNegative } from "./ids";
import { int32At, isMissing } from "../../runtime/assembly/layout";

/** In the order of `KEY_KINDS` in kernels.ts. */
const enum Kind {
  Int32,
  Int64,
  Float64,
  Text,
  Dictionary,
}

const WIDEST_TUPLE_BITS: i32 = 21;
/** The slots of an index of integers: those that any may have, more for each key so far, and the most. */
const FREE_SLOTS: u64 = 1 << 17;
const SLOTS_A_KEY: u64 = 16;
const MOST_SLOTS: u64 = 1 << 22;

/** The rows that missed the direct index, and their ids. */
const ROWS = memory.data(TILE * 4 + 4, 16);
const FOUND = memory.data(TILE * 4, 16);
const PACKED = memory.data(TILE * 4, 16);
/** Sixteen bytes from `16 - n` keep the first n of a vector. */
const KEEP_FIRST = memory.data<i64>([-1, -1, 0, 0], 16);

/** `offsets` and `bytes` are the column's text, or its dictionary's. `values` are its numbers or codes. */
export function internColumn(
  table: KeyTable,
  kind: Kind,
  offsets: usize,
  bytes: usize,
  values: usize,
  validity: usize,
  length: i32,
  allIds: usize,
): void {
  for (let start = 0; start < length; start += TILE) {
    const count = min(TILE, length - start);
    const valid = validity == 0 ? 0 : validity + (start >> 3);
    const ids = allIds + (start << 2);
    if (kind == Kind.Int32) internIntegers<i32>(table, values + (start << 2), valid, count, ids);
    else if (kind == Kind.Int64) internIntegers<i64>(table, values + (start << 3), valid, count, ids);
    else if (kind == Kind.Float64) internFloats(table, values + (start << 3), valid, count, ids);
    else if (kind == Kind.Text) internText(table, offsets + (start << 2), bytes, valid, count, ids);
    else internDictionary(table, offsets, bytes, values + (start << 2), valid, count, ids);
  }
}

/** Must precede the codes of each new dictionary. */
export function useDictionary(table: KeyTable, entries: i32): void {
  moveIndex(table, 0, entries);
}

/**
 * Gives rows ids by the ids that they have in up to four other tables.
 * @param parts For each of those, the address of its ids and the table.
 */
export function internTuples(table: KeyTable, parts: usize, partCount: i32, length: i32, ids: usize): void {
  let bits = 0;
  let layout: i32 = 0;
  for (let part = 0; part < partCount; part++) {
    bits += widthOf(parts, part);
    layout = (layout << 6) | widthOf(parts, part);
  }
  // The widths only grow, so the index is cleared a few times at most.
  if (layout != table.cacheLayout) moveIndex(table, 0, bits <= WIDEST_TUPLE_BITS ? 1 << bits : 0);
  table.cacheLayout = layout;
  for (let start = 0; start < length; start += TILE) {
    internTileOfTuples(table, parts, partCount, start, min(TILE, length - start), ids + (start << 2));
  }
}

/** From now on, a new key's id is ABSENT. Integers that are close together are then never hashed again. */
export function sealKeyTable(table: KeyTable): void {
  table.isSealed = true;
  if (!table.hasIntegers) return;
  let least = i64.MAX_VALUE;
  let most = i64.MIN_VALUE;
  for (let key = table.keys; key < table.keys + (table.count << 4); key += 16) {
    if (load<u8>(key, 15) == MISSING) continue;
    least = min(least, load<i64>(key));
    most = max(most, load<i64>(key));
  }
  if (least > most || <u64>(most - least) >= widestIndex(table)) return;
  moveIndex(table, least, <i32>(most - least) + 1);
  for (let id = 0; id < table.count; id++) {
    const key = table.keys + (id << 4);
    if (load<u8>(key, 15) != MISSING) store<i32>(table.cache + ((<usize>(load<i64>(key) - least)) << 2), id);
  }
  table.isIndexWhole = true;
}

function widthOf(parts: usize, part: i32): i32 {
  return 32 - clz((load<KeyTable>(parts + (part << 3), 4).count - 1) | 1);
}

function internTileOfTuples(table: KeyTable, parts: usize, partCount: i32, start: i32, count: i32, ids: usize): void {
  memory.copy(PACKED, load<usize>(parts) + (start << 2), count << 2);
  for (let part = 1; part < partCount; part++) {
    const partIds = load<usize>(parts + (part << 3)) + (start << 2);
    const width = widthOf(parts, part);
    for (let at = 0; at < count << 2; at += 16) {
      v128.store(PACKED + at, v128.or(i32x4.shl(v128.load(PACKED + at), width), v128.load(partIds + at)));
    }
  }
  const misses = readIndex<i32>(table, PACKED, 0, count, ids);
  memory.fill(WANTED, 0, misses << 4);
  for (let part = 0; part < partCount; part++) {
    const partIds = load<usize>(parts + (part << 3)) + (start << 2);
    for (let at = 0; at < misses; at++)
      store<i32>(WANTED + (at << 4) + (part << 2), int32At(partIds, int32At(ROWS, at)));
  }
  settleMisses<i32>(table, PACKED, 0, misses, ids);
}

function internFloats(table: KeyTable, values: usize, validity: usize, count: i32, ids: usize): void {
  // Adding zero makes one key of 0 and -0.
  for (let row = 0; row < count; row++) wantWord(row, reinterpret<i64>(load<f64>(values + (row << 3)) + 0.0));
  wantMissing(validity, 0, count);
  lookUp(table, count, ids);
}

function internText(table: KeyTable, offsets: usize, bytes: usize, validity: usize, count: i32, ids: usize): void {
  let row = 0;
  do inline.always(wantText(row, offsets, bytes, row));
  while (++row < count);
  wantMissing(validity, 0, count);
  lookUp(table, count, ids);
}

function internDictionary(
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

function internIntegers<T>(table: KeyTable, values: usize, validity: usize, count: i32, ids: usize): void {
  const misses = readIndex<T>(table, values, validity, count, ids);
  table.hasIntegers = true;
  table.cacheDebt = max(table.cacheDebt - count, 0);
  if (misses > count >> 3 && table.cacheDebt == 0 && !table.isIndexWhole) aimIndex<T>(table, values, validity, count);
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
  table.cacheDebt = 16 * TILE;
  if (least > most || (<u64>(least - table.cacheBase) < span && <u64>(most - table.cacheBase) < span)) return;
  if (range >= widestIndex(table)) return;
  const margin = ((<i32>range) >> 3) + 64;
  moveIndex(table, least - margin, <i32>range + 2 * margin);
  table.cacheDebt = table.cacheSpan >> 2;
}

/** Clearing an index for a few keys that lie far apart would cost more than hashing them. */
function widestIndex(table: KeyTable): u64 {
  return min(<u64>table.count * SLOTS_A_KEY + FREE_SLOTS, MOST_SLOTS);
}

function moveIndex(table: KeyTable, base: i64, span: i32): void {
  if (span >= table.cacheCapacity) {
    table.cacheCapacity = max(span + 1, 2 * table.cacheCapacity);
    free(table.arena, table.cache);
    table.cache = alloc(table.arena, (<usize>table.cacheCapacity) << 2);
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
  if (span == 0) {
    for (let row = 0; row < count; row++) store<i32>(ROWS + (row << 2), row);
    return count;
  }
  let union = 0;
  const end = ids + (count << 2);
  let out = ids;
  for (; out + 16 <= end; out += 16, values += 4 * sizeof<T>()) {
    const a = inline.always(indexed<T>(cache, base, span, values, 0));
    const b = inline.always(indexed<T>(cache, base, span, values, 1));
    const c = inline.always(indexed<T>(cache, base, span, values, 2));
    const d = inline.always(indexed<T>(cache, base, span, values, 3));
    store<i32>(out, a);
    store<i32>(out, b, 4);
    store<i32>(out, c, 8);
    store<i32>(out, d, 12);
    union |= a | b | c | d;
  }
  for (; out < end; out += 4, values += sizeof<T>()) {
    store<i32>(out, inline.always(indexed<T>(cache, base, span, values, 0)));
    union |= load<i32>(out);
  }
  if (table.isIndexWhole) return validity == 0 ? 0 : listMissing(validity, count, ROWS);
  if (validity != 0) fillMissing(ids, validity, false, count, ABSENT, ids);
  else if (union >= 0) return 0;
  return listNegative(ids, count, ROWS);
}

function indexed<T>(cache: usize, base: i64, span: u64, values: usize, row: i32): i32 {
  return int32At(cache, <i32>min(<u64>(wordAt<T>(values, row) - base), span));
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
  const hash = inline.always(digest(text, length)) * 0x9e3779b97f4a7c15;
  store<u64>(WANTED + (at << 4), (hash >> 32) | ((<u64>length) << 32));
  store<u64>(WANTED + (at << 4), (<u64>text) | ((<u64>LONG_TEXT) << 56), 8);
}

/** Replaces the WANTED keys of missing rows. `rows` lists their rows, or is 0 if they are in order. */
function wantMissing(validity: usize, rows: usize, count: i32): void {
  if (validity == 0) return;
  for (let at = 0; at < count; at++) {
    if (isMissing(validity, rows != 0 ? int32At(rows, at) : at))
      v128.store(WANTED + (at << 4), i8x16.splat(<i8>MISSING));
  }
}
