// Gives each distinct key an id, counting from 0 in order of first appearance.
//
// Every key is 16 bytes: a number, up to four ids, text of up to 15 bytes with its length last, or the hash, length and
// address of longer text. A tile of keys is looked up in separate passes with no branch, so that their cache misses
// overlap. A slot holds an id under some bits of its key's hash, so slots can be dense and other keys are seldom read.
// Keys that are known to be new may be appended with no slot. They get theirs before the next look-up, if one ever comes.
import { alloc, free } from "../../runtime/assembly/heap";
import { int32At } from "../../runtime/assembly/layout";
import { isSame } from "../../text/assembly/bytes";
import { spread } from "./hash";

/** The most keys of one look-up. */
export const TILE: i32 = 2048;
export const ABSENT: i32 = -1;

/** The last byte of a key that is no value of its own. */
export const LONG_TEXT: u8 = 0xff;
export const MISSING: u8 = 0xfe;
const NO_KEY: u8 = 0xfd;

/** The keys to look up. */
export const WANTED = memory.data(TILE * 16, 16);
const HASHES = memory.data(TILE * 4, 16);
const MISSES = memory.data(TILE * 4 + 4, 16);

/** A table of fewer keys grows fourfold. */
const QUICK_GROWTH: i32 = 1 << 17;
const TEXT_PAGE: usize = 64 * 1024;

@unmanaged
export class KeyTable {
  arena: i32;
  count: i32;
  capacity: i32;
  isSealed: bool;
  /** Open addressing. A slot is 0, or the hash shifted left by `slotBits`, plus the id plus one. */
  slots: usize;
  slotBits: i32;
  /** The ids below this have a slot. */
  hashed: i32;
  /** By id, with a key that matches nothing at ABSENT. */
  keys: usize;
  missingId: i32;
  /** A direct index in front of the table, for keys in `indexBase` to `indexBase + indexSpan`. */
  index: usize;
  indexBase: i64;
  indexSpan: i32;
  indexCapacity: i32;
  /** For integers: whether each key has been above those before it, and at what count to try for an index again. */
  hasIntegers: bool;
  isAscending: bool;
  nextTrial: i32;
  /** For tuples: the width of each id in the index's keys. */
  indexLayout: i32;
  /** The unused part of the page to which long texts are copied. */
  textNext: usize;
  textLeft: usize;
}

/** @param expected How many keys it holds before it must grow. */
export function newKeyTable(arena: i32, expected: i32): KeyTable {
  const table = changetype<KeyTable>(alloc(arena, offsetof<KeyTable>()));
  memory.fill(changetype<usize>(table), 0, offsetof<KeyTable>());
  table.arena = arena;
  table.missingId = ABSENT;
  table.isAscending = true;
  reserveKeys(table, max(expected, TILE));
  return table;
}

export function countKeys(table: KeyTable): i32 {
  return table.count;
}

function isLong(key: usize): bool {
  return load<u8>(key, 15) == LONG_TEXT;
}

function hashOf(key: usize): u32 {
  const rest = select<u64>(0, load<u64>(key, 8), inline.always(isLong(key)));
  return <u32>(inline.always(spread(load<u64>(key) + rest * 0xc2b2ae3d27d4eb4f)) >> 32);
}

export function reserveKeys(table: KeyTable, more: i32): void {
  if (table.count + more <= table.capacity) return;
  const wanted = max(table.count + more, table.capacity << (table.capacity < QUICK_GROWTH ? 2 : 1));
  table.capacity = 1 << (32 - clz(wanted - 1));
  const keys = alloc(table.arena, (<usize>table.capacity + 1) << 4) + 16;
  memory.fill(keys - 16, NO_KEY, 16);
  memory.copy(keys, table.keys, (<usize>table.count) << 4);
  free(table.arena, table.keys - 16);
  table.keys = keys;
}

/** Gives every key a slot, in a table that is at most half full when the keys are at their capacity. */
function fillSlots(table: KeyTable): void {
  const slotBits = ctz(table.capacity) + 1;
  if (slotBits != table.slotBits) {
    free(table.arena, table.slots);
    // A vector that begins at the last slot reads three more.
    table.slots = alloc(table.arena, ((<usize>4) << slotBits) + 12);
    memory.fill(table.slots, 0, ((<usize>4) << slotBits) + 12);
    table.slotBits = slotBits;
    table.hashed = 0;
  }
  const slots = table.slots;
  const keys = table.keys;
  for (let id = table.hashed; id < table.count; id++) {
    const hash = inline.always(hashOf(keys + ((<usize>id) << 4)));
    let slot = hash >> (32 - slotBits);
    while (int32At(slots, slot) != 0) slot = (slot + 1) & ((1 << slotBits) - 1);
    store<u32>(slots + ((<usize>slot) << 2), (hash << slotBits) + id + 1);
  }
  table.hashed = table.count;
}

/** Writes to `ids` the ids of the first `count` WANTED keys. */
export function lookUp(table: KeyTable, count: i32, ids: usize): void {
  if (count == 0) return;
  fillSlots(table);
  let at = 0;
  do store<u32>(HASHES + (at << 2), inline.always(hashOf(WANTED + (at << 4))));
  while (++at < count);
  guessIds(table.slots, table.slotBits, count, ids);
  let misses = listWrongGuesses(table.keys, count, ids);
  if (misses > 0 && table.textNext != 0) misses = confirmLongTexts(table.keys, misses, ids);
  if (misses == 0) return;
  if (!table.isSealed) {
    reserveKeys(table, misses);
    fillSlots(table);
  }
  settle(table, misses, ids);
  table.hashed = table.count;
}

/** Takes the id of a slot with the right hash bits, among the first four that the key may be in. */
function guessIds(slots: usize, slotBits: i32, count: i32, ids: usize): void {
  const shift = 32 - slotBits;
  let at = 0;
  do {
    const hash = load<u32>(HASHES + (at << 2));
    let four = v128.xor(v128.load(slots + ((hash >> shift) << 2)), i32x4.splat(hash << slotBits));
    four = i32x4.min_u(four, i32x4.shuffle(four, four, 2, 3, 0, 1));
    const least = <u32>i32x4.extract_lane(i32x4.min_u(four, i32x4.shuffle(four, four, 1, 0, 3, 2)), 0);
    store<i32>(ids + (at << 2), (least & -u32(least >> slotBits == 0)) - 1);
  } while (++at < count);
}

function listWrongGuesses(keys: usize, count: i32, ids: usize): i32 {
  let misses = 0;
  let at = 0;
  do {
    const guessed = v128.load(keys + (int32At(ids, at) << 4));
    store<i32>(MISSES + (misses << 2), at);
    misses += i32(v128.any_true(v128.xor(v128.load(WANTED + (at << 4)), guessed)));
  } while (++at < count);
  return misses;
}

/** A key of long text has an address of its own, so it never equals its guess. Leaves in MISSES those whose text differs. */
function confirmLongTexts(keys: usize, misses: i32, ids: usize): i32 {
  // WebAssembly has no prefetch. These loads do not wait for each other, and bring the texts into the cache.
  let touched = 0;
  for (let miss = 0; miss < misses; miss++) {
    const key = keys + (int32At(ids, int32At(MISSES, miss)) << 4);
    const keep = -usize(inline.always(isLong(key)));
    const text = load<usize>(key, 8) & keep;
    touched ^= load<u8>(text) ^ load<u8>(text + (load<usize>(key, 4) & keep));
  }
  store<i32>(MISSES + 4 * TILE, touched);
  let left = 0;
  for (let miss = 0; miss < misses; miss++) {
    const at = int32At(MISSES, miss);
    store<i32>(MISSES + (left << 2), at);
    left += i32(!inline.always(isSameKey(WANTED + (at << 4), keys + (int32At(ids, at) << 4))));
  }
  return left;
}

/** Finds or adds the keys in MISSES. Most are new, and their first four slots show that and have room for them. */
function settle(table: KeyTable, misses: i32, ids: usize): void {
  const slots = table.slots;
  const slotBits = table.slotBits;
  const last: u32 = (1 << slotBits) - 1;
  let miss = 0;
  do {
    const at = int32At(MISSES, miss);
    const wanted = WANTED + (at << 4);
    const hash = load<u32>(HASHES + (at << 2));
    const tag = hash << slotBits;
    const home = hash >> (32 - slotBits);
    const four = v128.load(slots + (home << 2));
    const alike = i32x4.eq(i32x4.shr_u(v128.xor(four, i32x4.splat(tag)), slotBits), i32x4.splat(0));
    let slot = home + ctz(i32x4.bitmask(v128.or(alike, i32x4.eq(four, i32x4.splat(0)))) | 16);
    let id = ABSENT;
    if (slot > last) slot = home;
    for (let entry = <u32>int32At(slots, slot); entry != 0; entry = int32At(slots, (slot = (slot + 1) & last))) {
      if ((entry ^ tag) >> slotBits != 0 || !isSameKey(wanted, table.keys + (((entry ^ tag) - 1) << 4))) continue;
      id = (entry ^ tag) - 1;
      break;
    }
    if (id == ABSENT && !table.isSealed) {
      id = inline.always(append(table, v128.load(wanted)));
      store<u32>(slots + (slot << 2), tag + id + 1);
      if (inline.always(isLong(wanted))) keepText(table, table.keys + (id << 4));
    }
    store<i32>(ids + (at << 2), id);
  } while (++miss < misses);
}

/** Returns the new key's id. There is room for it. */
export function append(table: KeyTable, key: v128): i32 {
  v128.store(table.keys + (table.count << 4), key);
  return table.count++;
}

function isSameKey(wanted: usize, key: usize): bool {
  if (load<u64>(wanted) != load<u64>(key)) return false;
  if (!inline.always(isLong(wanted))) return load<u64>(wanted, 8) == load<u64>(key, 8);
  return (
    inline.always(isLong(key)) &&
    inline.always(isSame(load<usize>(wanted, 8), load<usize>(key, 8), load<usize>(key, 4)))
  );
}

/** Points a key of long text at a copy that lasts. */
function keepText(table: KeyTable, key: usize): void {
  const length = load<usize>(key, 4);
  if (length > table.textLeft) {
    table.textLeft = length > TEXT_PAGE / 8 ? length : TEXT_PAGE;
    table.textNext = alloc(table.arena, table.textLeft);
  }
  const copy = table.textNext;
  table.textNext += length;
  table.textLeft -= length;
  memory.copy(copy, load<usize>(key, 8), length);
  store<usize>(key, copy, 8);
}
