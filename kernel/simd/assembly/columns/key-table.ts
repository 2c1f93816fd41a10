// Gives each distinct key an id, counting from 0 in order of first appearance.
//
// Every key is 16 bytes: a number, up to four ids, text of up to 15 bytes with its length last, or the hash and length of
// longer text. A span of keys is looked up in separate passes with no branch, so that their cache misses overlap.
import { alloc } from "../heap";
import { int32At } from "./layout";
import { compareBytes } from "./text";

/** The most rows of one call. */
export const SPAN: i32 = 4096;
export const ABSENT: i32 = -1;

/** The last byte of a key that is no value of its own. */
export const LONG_TEXT: u8 = 0xff;
export const MISSING: u8 = 0xfe;
const NO_KEY: u8 = 0xfd;

/** The keys to look up, and for long text where its bytes are. */
export const WANTED = memory.data(SPAN * 16, 16);
export const WANTED_TEXTS = memory.data(SPAN * 4, 16);
/** Their ids. */
export const FOUND = memory.data(SPAN * 4, 16);
const MISSES = memory.data(SPAN * 4 + 4, 16);

/** While the slots fit the cache anyway, few are used, since each collision costs a mispredicted branch. */
const MOST_SPARSE_SLOTS: i32 = 1 << 19;

@unmanaged
export class KeyTable {
  count: i32;
  capacity: i32;
  isSealed: bool;
  /** Open addressing: an id or ABSENT each. */
  slots: usize;
  slotBits: i32;
  /** By id, with a key that matches nothing at ABSENT. */
  keys: usize;
  texts: usize;
  /** A direct index in front of the table, for keys in `cacheBase` to `cacheBase + cacheSpan`. */
  cache: usize;
  cacheBase: i64;
  cacheSpan: i32;
  cacheRoom: i32;
  /** Rows to go before the index may move again. */
  cacheDebt: i32;
  /** For tuples: the width of each id in the index's keys. */
  cacheLayout: i32;
}

export function newKeyTable(): KeyTable {
  const table = changetype<KeyTable>(alloc(offsetof<KeyTable>()));
  memory.fill(changetype<usize>(table), 0, offsetof<KeyTable>());
  grow(table);
  return table;
}

export function countKeys(table: KeyTable): i32 {
  return table.count;
}

/** From now on, a new key's id is ABSENT. */
export function sealKeyTable(table: KeyTable): void {
  table.isSealed = true;
}

function slotOf(key: usize, slotBits: i32): i32 {
  let mixed = load<u64>(key) * 0x9e3779b97f4a7c15 + load<u64>(key, 8) * 0xc2b2ae3d27d4eb4f;
  mixed ^= mixed >> 32;
  return <i32>((mixed * 0xd6e8feb86659fd93) >> (<u64>(64 - slotBits)));
}

function grow(table: KeyTable): void {
  const slotBits = max(table.slotBits + (table.slotBits < 18 ? 2 : 1), 12);
  const slotCount = 1 << slotBits;
  const capacity = slotCount <= MOST_SPARSE_SLOTS ? slotCount >> 2 : slotCount >> 1;
  const keys = alloc((<usize>capacity + 1) << 4) + 16;
  memory.fill(keys - 16, NO_KEY, 16);
  memory.copy(keys, table.keys, (<usize>table.count) << 4);
  const texts = alloc((<usize>capacity) << 2);
  memory.copy(texts, table.texts, (<usize>table.count) << 2);
  const slots = alloc((<usize>slotCount) << 2);
  memory.fill(slots, 0xff, (<usize>slotCount) << 2);
  for (let id = 0; id < table.count; id++) {
    let slot = slotOf(keys + ((<usize>id) << 4), slotBits);
    while (int32At(slots, slot) != ABSENT) slot = (slot + 1) & (slotCount - 1);
    store<i32>(slots + ((<usize>slot) << 2), id);
  }
  table.capacity = capacity;
  table.slots = slots;
  table.slotBits = slotBits;
  table.keys = keys;
  table.texts = texts;
}

/** Writes to `ids` the ids of the first `count` WANTED keys. */
export function lookUp(table: KeyTable, count: i32, ids: usize): void {
  const slots = table.slots;
  const slotBits = table.slotBits;
  const keys = table.keys;
  for (let at = 0; at < count; at++) store<i32>(ids + (at << 2), int32At(slots, slotOf(WANTED + (at << 4), slotBits)));
  let misses = 0;
  for (let at = 0; at < count; at++) {
    const wanted = WANTED + (at << 4);
    const differs = v128.any_true(v128.xor(v128.load(wanted), v128.load(keys + (int32At(ids, at) << 4))));
    store<i32>(MISSES + (misses << 2), at);
    misses += i32(differs) | i32(load<u8>(wanted, 15) == LONG_TEXT);
  }
  for (let miss = 0; miss < misses; miss++) {
    const at = int32At(MISSES, miss);
    store<i32>(ids + (at << 2), inline.always(probe(table, WANTED + (at << 4), <usize>int32At(WANTED_TEXTS, at))));
  }
}

function probe(table: KeyTable, wanted: usize, text: usize): i32 {
  if (table.count == table.capacity) grow(table);
  const key = v128.load(wanted);
  const textLength = load<u8>(wanted, 15) == LONG_TEXT ? load<i32>(wanted, 8) : 0;
  let slot = slotOf(wanted, table.slotBits);
  for (let id = int32At(table.slots, slot); id != ABSENT; id = int32At(table.slots, slot)) {
    const isSame = !v128.any_true(v128.xor(key, v128.load(table.keys + (id << 4))));
    if (isSame && (textLength == 0 || compareBytes(text, <usize>int32At(table.texts, id), textLength) == 0)) return id;
    slot = (slot + 1) & ((1 << table.slotBits) - 1);
  }
  if (table.isSealed) return ABSENT;
  const id = table.count++;
  store<i32>(table.slots + (slot << 2), id);
  v128.store(table.keys + (id << 4), key);
  if (textLength > 0) store<usize>(table.texts + (id << 2), keep(text, textLength));
  return id;
}

function keep(text: usize, length: i32): usize {
  // The slack lets a vector load begin at any byte of the text.
  const copy = heap.alloc(length + 16);
  memory.copy(copy, text, length);
  return copy;
}
