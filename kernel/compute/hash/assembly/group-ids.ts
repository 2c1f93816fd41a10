// Turns a span of a key column into ids. A missing value is a key like any other.
//
// Dictionary codes and tuples of small ids first try the table's direct index, and only the rows that miss it are hashed.
// Integers are not hashed at all while they ascend, or lie so close together that the index has every key. Otherwise
// each run of equal ones is hashed once.
import { alloc, free } from "../../runtime/assembly/heap";
import { append, KeyTable, LONG_TEXT, lookUp, MISSING, reserveKeys, TILE, WANTED } from "./key-table";
import { digest } from "./hash";
import { fillMissing, listNegative } from "./ids";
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
  if (layout != table.indexLayout) moveIndex(table, 0, bits <= WIDEST_TUPLE_BITS ? 1 << bits : 0);
  table.indexLayout = layout;
  for (let start = 0; start < length; start += TILE) {
    internTileOfTuples(table, parts, partCount, start, min(TILE, length - start), ids + (start << 2));
  }
}

/** From now on, a new key's id is ABSENT. */
export function sealKeyTable(table: KeyTable): void {
  table.isSealed = true;
  table.isAscending = false;
  if (table.hasIntegers) aimIndex<i64>(table, 0, 0, 0);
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
  settleMisses(table, PACKED, 0, misses, ids);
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
  settleMisses(table, codes, validity, misses, ids);
}

function internIntegers<T>(table: KeyTable, values: usize, validity: usize, count: i32, ids: usize): void {
  table.hasIntegers = true;
  if (table.indexSpan == 0 && !table.isAscending && !table.isSealed && table.count >= table.nextTrial) {
    aimIndex<T>(table, values, validity, count);
  }
  if (table.indexSpan > 0 && internDense<T>(table, values, validity, count, ids)) return;
  if (validity == 0) return internRuns<T>(table, values, count, ids);
  table.isAscending = false;
  for (let row = 0; row < count; row++) wantWord(row, wordAt<T>(values, row));
  wantMissing(validity, 0, count);
  lookUp(table, count, ids);
}

/** The index has every key, so a value that it lacks is new. Returns false if the keys have come to lie too far apart. */
function internDense<T>(table: KeyTable, values: usize, validity: usize, count: i32, ids: usize): bool {
  const misses = readIndex<T>(table, values, validity, count, ids);
  reserveKeys(table, misses);
  for (let miss = 0; miss < misses; miss++) {
    const row = int32At(ROWS, miss);
    if (isMissing(validity, row)) {
      if (table.missingId < 0) table.missingId = append(table, i8x16.splat(<i8>MISSING));
      store<i32>(ids + (row << 2), table.missingId);
      continue;
    }
    const word = wordAt<T>(values, row);
    if (<u64>(word - table.indexBase) >= <u64>table.indexSpan && !aimIndex<T>(table, values, validity, count))
      return false;
    const slot = table.index + ((<usize>(word - table.indexBase)) << 2);
    if (load<i32>(slot) < 0) store<i32>(slot, inline.always(append(table, i64x2(word, 0))));
    store<i32>(ids + (row << 2), load<i32>(slot));
  }
  return true;
}

function internRuns<T>(table: KeyTable, values: usize, count: i32, ids: usize): void {
  const first = wordAt<T>(values, 0);
  let before = first;
  let run = 0;
  let falls = 0;
  let row = 0;
  do {
    const word = wordAt<T>(values, row);
    run += i32(word != before);
    falls |= i32(word < before);
    before = word;
    inline.always(wantWord(run, word));
    store<i32>(ids + (row << 2), run);
  } while (++row < count);

  const last = load<i64>(table.keys + ((table.count - 1) << 4));
  if (falls || (table.count > 0 && first < last)) table.isAscending = false;
  if (table.isAscending) {
    const start = table.count - i32(table.count > 0 && first == last);
    reserveKeys(table, run + 1);
    memory.copy(table.keys + (start << 4), WANTED, (run + 1) << 4);
    table.count = start + run + 1;
    for (let at = ids; at < ids + (count << 2); at += 16) v128.store(at, i32x4.add(v128.load(at), i32x4.splat(start)));
  } else if (run + 1 == count) lookUp(table, count, ids);
  else {
    lookUp(table, run + 1, FOUND);
    for (row = 0; row < count; row++) store<i32>(ids + (row << 2), int32At(FOUND, int32At(ids, row)));
  }
}

/** Makes an index of all the keys, with room for these values, or else has none. Says which. */
function aimIndex<T>(table: KeyTable, values: usize, validity: usize, count: i32): bool {
  let least = i64.MAX_VALUE;
  let most = i64.MIN_VALUE;
  for (let row = -table.count; row < count; row++) {
    const key = table.keys + (~row << 4);
    if (row < 0 ? load<u8>(key, 15) == MISSING : isMissing(validity, row)) continue;
    const word = row < 0 ? load<i64>(key) : wordAt<T>(values, row);
    least = min(least, word);
    most = max(most, word);
  }
  table.indexSpan = 0;
  table.nextTrial = 2 * table.count + 1;
  if (least > most || <u64>(most - least) >= widestIndex(table)) return false;
  // The margins make the index grow by a share of itself, so that keys that drift move it a few times only.
  const margin = table.isSealed ? 1 : ((<i32>(most - least)) >> 2) + 64;
  moveIndex(table, least - margin, <i32>(most - least) + 2 * margin);
  for (let id = 0; id < table.count; id++) {
    const key = table.keys + (id << 4);
    if (load<u8>(key, 15) == MISSING) table.missingId = id;
    else store<i32>(table.index + ((<usize>(load<i64>(key) - table.indexBase)) << 2), id);
  }
  return true;
}

/** Clearing an index for a few keys that lie far apart would cost more than hashing them. */
function widestIndex(table: KeyTable): u64 {
  return min(<u64>table.count * SLOTS_A_KEY + FREE_SLOTS, MOST_SLOTS);
}

function moveIndex(table: KeyTable, base: i64, span: i32): void {
  if (span >= table.indexCapacity) {
    table.indexCapacity = max(span + 1, 2 * table.indexCapacity);
    free(table.arena, table.index);
    table.index = alloc(table.arena, (<usize>table.indexCapacity) << 2);
  }
  // One more slot stands for every value outside the range, and stays ABSENT.
  memory.fill(table.index, 0xff, (<usize>span + 1) << 2);
  table.indexBase = base;
  table.indexSpan = span;
}

/** Fills `ids` from the direct index, lists the other rows in ROWS, and returns their number. */
function readIndex<T>(table: KeyTable, values: usize, validity: usize, count: i32, ids: usize): i32 {
  const index = table.index;
  const base = table.indexBase;
  const span = <u64>table.indexSpan;
  if (span == 0) {
    for (let row = 0; row < count; row++) store<i32>(ROWS + (row << 2), row);
    return count;
  }
  let union = 0;
  const end = ids + (count << 2);
  let out = ids;
  for (; out + 16 <= end; out += 16, values += 4 * sizeof<T>()) {
    const a = inline.always(indexed<T>(index, base, span, values, 0));
    const b = inline.always(indexed<T>(index, base, span, values, 1));
    const c = inline.always(indexed<T>(index, base, span, values, 2));
    const d = inline.always(indexed<T>(index, base, span, values, 3));
    store<i32>(out, a);
    store<i32>(out, b, 4);
    store<i32>(out, c, 8);
    store<i32>(out, d, 12);
    union |= a | b | c | d;
  }
  for (; out < end; out += 4, values += sizeof<T>()) {
    store<i32>(out, inline.always(indexed<T>(index, base, span, values, 0)));
    union |= load<i32>(out);
  }
  if (validity != 0) fillMissing(ids, validity, false, count, table.missingId, ids);
  const isSettled = (table.isSealed && table.hasIntegers) || (validity == 0 && union >= 0);
  return isSettled ? 0 : listNegative(ids, count, ROWS);
}

function indexed<T>(index: usize, base: i64, span: u64, values: usize, row: i32): i32 {
  return int32At(index, <i32>min(<u64>(wordAt<T>(values, row) - base), span));
}

/** Looks up the WANTED keys of ROWS, and notes their ids in the direct index. */
function settleMisses(table: KeyTable, codes: usize, validity: usize, misses: i32, ids: usize): void {
  wantMissing(validity, ROWS, misses);
  lookUp(table, misses, FOUND);
  for (let at = 0; at < misses; at++) {
    const row = int32At(ROWS, at);
    const id = int32At(FOUND, at);
    const code = <u32>int32At(codes, row);
    store<i32>(ids + (row << 2), id);
    if (isMissing(validity, row)) table.missingId = id;
    else if (code < <u32>table.indexSpan) store<i32>(table.index + (code << 2), id);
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
