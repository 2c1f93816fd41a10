// Gives each distinct key an id, counting from 0 in order of first appearance.
//
// Every key is 16 bytes: a number, up to four ids, text of up to 15 bytes with its length last, or the hash, length and
// address of longer text. A tile of keys is looked up in separate passes with no branch, so that their cache misses
// overlap. A slot holds an id under some bits of its key's hash, so slots can be dense and other keys are seldom read.
import { alloc, free } from "../../runtime/assembly/heap";
import { int32At } from "../../runtime/assembly/layout";
import { compareBytes } from "../../text/assembly/compare";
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

const FEWEST_SLOT_BITS: i32 = 12;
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
  /** By id, with a key that matches nothing at ABSENT. */
  keys: usize;
  /** A direct index in front of the table, for keys in `cacheBase` to `cacheBase + cacheSpan`. */
  cache: usize;
  cacheBase: i64;
  cacheSpan: i32;
  cacheCapacity: i32;
  /** Rows to go before the index may move again. */
  cacheDebt: i32;
  /** Whether the keys are integers, and whether the index has every one that there will be. */
  hasIntegers: bool;
  isIndexWhole: bool;
  /** For tuples: the width of each id in the index's keys. */
  cacheLayout: i32;
  /** The unused part of the page to which long texts are copied. */
  textNext: usize;
  textLeft: usize;
}

/** @param expected How many keys it holds before it must grow. */
export function newKeyTable(arena: i32, expected: i32): KeyTable {
  const table = changetype<KeyTable>(alloc(arena, offsetof<KeyTable>()));
  memory.fill(changetype<usize>(table), 0, offsetof<KeyTable>());
  table.arena = arena;
  resize(table, max(33 - clz(expected), FEWEST_SLOT_BITS));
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

function resize(table: KeyTable, slotBits: i32): void {
  const slotCount = 1 << slotBits;
  const keys = alloc(table.arena, (<usize>(slotCount >> 1) + 1) << 4) + 16;
  memory.fill(keys - 16, NO_KEY, 16);
  memory.copy(keys, table.keys, (<usize>table.count) << 4);
  free(table.arena, table.keys - 16);
  free(table.arena, table.slots);
  // A vector that begins at the last slot reads three more.
  const slots = alloc(table.arena, (<usize>slotCount + 3) << 2);
  memory.fill(slots, 0, (<usize>slotCount + 3) << 2);
  for (let id = 0; id < table.count; id++) {
    const hash = inline.always(hashOf(keys + ((<usize>id) << 4)));
    let slot = hash >> (32 - slotBits);
    while (int32At(slots, slot) != 0) slot = (slot + 1) & (slotCount - 1);
    store<u32>(slots + ((<usize>slot) << 2), (hash << slotBits) + id + 1);
  }
  table.capacity = slotCount >> 1;
  table.slots = slots;
  table.slotBits = slotBits;
  table.keys = keys;
}

/** Writes to `ids` the ids of the first `count` WANTED keys. */
export function lookUp(table: KeyTable, count: i32, ids: usize): void {
  if (count == 0) return;
  let at = 0;
  do store<u32>(HASHES + (at << 2), inline.always(hashOf(WANTED + (at << 4))));
  while (++at < count);
  guessIds(table.slots, table.slotBits, count, ids);
  const misses = listWrongGuesses(table.keys, count, ids);
  if (!table.isSealed && table.count + misses > table.capacity) {
    resize(table, table.slotBits + (table.slotBits < 18 ? 2 : 1));
  }
  for (let miss = 0; miss < misses; miss++) {
    at = int32At(MISSES, miss);
    store<i32>(ids + (at << 2), inline.always(probe(table, WANTED + (at << 4), int32At(HASHES, at))));
  }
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

function probe(table: KeyTable, wanted: usize, hash: u32): i32 {
  const slots = table.slots;
  const slotBits = table.slotBits;
  const tag = hash << slotBits;
  let slot = hash >> (32 - slotBits);
  for (let entry = <u32>int32At(slots, slot); entry != 0; entry = int32At(slots, slot)) {
    const id = (entry ^ tag) - 1;
    if ((entry ^ tag) >> slotBits == 0 && isSame(wanted, table.keys + (id << 4))) return id;
    slot = (slot + 1) & ((1 << slotBits) - 1);
  }
  if (table.isSealed) return ABSENT;
  const id = table.count++;
  const key = table.keys + (id << 4);
  store<u32>(slots + (slot << 2), tag + id + 1);
  v128.store(key, v128.load(wanted));
  if (inline.always(isLong(wanted))) keepText(table, key);
  return id;
}

function isSame(wanted: usize, key: usize): bool {
  if (load<u64>(wanted) != load<u64>(key)) return false;
  if (!inline.always(isLong(wanted))) return load<u64>(wanted, 8) == load<u64>(key, 8);
  return (
    inline.always(isLong(key)) && compareBytes(load<usize>(wanted, 8), load<usize>(key, 8), load<i32>(key, 4)) == 0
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
