// Checks a value against JSON's grammar, and notes where it and its parts lie in the slots of their nodes. Each `read`
// function returns the address after what it read, or 0 after a fault.
import { alloc } from "../../../../compute/runtime/assembly/heap";
import { byteAt, code, QUOTE } from "../../../../compute/text/assembly/ascii";
import { arena } from "../../fields/assembly/state";
import {
  BOOL,
  fieldOf,
  findField,
  itemOf,
  LIST,
  Mode,
  Node,
  nodeCount,
  NOWHERE,
  NULL,
  NUMBER,
  OBJECT,
  resize,
  root,
  SLOT,
  STRING,
  writeSlot,
} from "./nodes";
import { copyUnescaped } from "./text";
import { fail, Fault, skipNumber, skipSpace, skipText, skipWord } from "./tokens";

// ../shapes.ts and ../faults.ts state these limits too.
const DEEPEST = 64;
const MOST_NODES = 100_000;
const MOST_NESTED_FIELDS = 1000;
const MOST_SLOTS = 10_000_000;

/** The slots that the window's columns will have, those of absent fields included. */
export let slotCount = 0;

let nameCount = 0;
let scratch: usize = 0;
let scratchSize: usize = 0;

export function beginWindow(): void {
  slotCount = 0;
}

export function forgetScratch(): void {
  scratchSize = 0;
}

function hasKeyAt(field: Node, at: usize): bool {
  const length = field.rawKeyLength;
  const rawKey = field.rawKey;
  let same: usize = 0;
  let unequal: i32;
  do {
    unequal = i8x16.bitmask(i8x16.eq(v128.load(rawKey + same), v128.load(at + same))) ^ 0xffff;
    same += ctz(unequal | 0x10000);
  } while (unequal == 0 && same < length);
  return same >= length;
}

/** The node for the name between two addresses. A new one stands for a blank in each of the `index` objects before. */
function fieldNamed(node: Node, index: i32, start: usize, end: usize): Node | null {
  if (end - start > scratchSize) scratch = alloc(arena, (scratchSize = 2 * (end - start)));
  const length = copyUnescaped(scratch, start + 1, end - 1) - scratch;
  let field = findField(node, scratch, length);
  if (!field) {
    if (node != root && node.fieldCount > MOST_NESTED_FIELDS) node.mode = Mode.Whole;
    if (node.mode == Mode.Whole || nodeCount > (node.mode == Mode.Closed ? MOST_NESTED_FIELDS : MOST_NODES + 1))
      return null;
    field = fieldOf(node, scratch, length);
    if (node.mode == Mode.Open) slotCount += index + 1;
  }
  if (field.rawKey == 0) {
    field.rawKey = alloc(arena, (field.rawKeyLength = end - start));
    memory.copy(field.rawKey, start, end - start);
    field.rank = nameCount++;
  }
  return field;
}

/** @param node Is null if nothing inside the object is wanted. */
function readObject(at: usize, node: Node | null, index: i32, depth: i32): usize {
  if (node) slotCount += node.mode == Mode.Open ? node.fieldCount : 1;
  at = inline.always(skipSpace(at + 1));
  if (byteAt(at) == code("}")) return at + 1;
  let before: Node | null = null;
  let field = node ? node.likelyFirst : null;
  while (true) {
    if (field && inline.always(hasKeyAt(field, at))) at += field.rawKeyLength;
    else {
      const name = at;
      if (byteAt(name) != QUOTE) return fail(name, Fault.NoName);
      if (!(at = inline.always(skipText(name)))) return 0;
      if (node && byteAt(skipSpace(at)) == code(":")) {
        field = fieldNamed(node, index, name, at);
        if (nodeCount > MOST_NODES + 1) return fail(name, Fault.TooManyFields);
        if (slotCount > MOST_SLOTS) return fail(name, Fault.TooManyValues);
        if (before) before.likelyNext = field;
        else node.likelyFirst = field;
      }
    }
    at = inline.always(skipSpace(at));
    if (byteAt(at) != code(":")) return fail(at, Fault.NoColon);
    at = inline.always(skipSpace(at + 1));
    const wanted = field && field.mode != Mode.Ignored ? field : null;
    if (!(at = inline.always(readValue(at, wanted, index, depth)))) return 0;
    at = inline.always(skipSpace(at));
    if (byteAt(at) != code(",")) return byteAt(at) == code("}") ? at + 1 : fail(at, Fault.NoComma);
    at = inline.always(skipSpace(at + 1));
    before = field;
    if (field) field = field.likelyNext;
  }
}

function readList(at: usize, item: Node | null, depth: i32): usize {
  at = inline.always(skipSpace(at + 1));
  if (byteAt(at) == code("]")) return at + 1;
  while (true) {
    if (item && ++slotCount > MOST_SLOTS) return fail(at, Fault.TooManyValues);
    const index = item ? item.length : 0;
    if (!(at = inline.always(readValue(at, item, index, depth)))) return 0;
    at = inline.always(skipSpace(at));
    if (byteAt(at) != code(",")) return byteAt(at) == code("]") ? at + 1 : fail(at, Fault.NoComma);
    at = inline.always(skipSpace(at + 1));
  }
}

/** A name that an object has twice takes its slot again, so its last value counts. */
function takeSlot(node: Node, index: i32): usize {
  if (index != node.length || index >= node.capacity) resize(node, index);
  node.length = index + 1;
  return node.slots + <usize>index * SLOT;
}

/** The slot is written first, so that what is inside can be forgotten after a fault. */
export function readNested(start: usize, node: Node | null, index: i32, depth: i32): usize {
  if (depth > DEEPEST) return fail(start, Fault.TooDeep);
  const isList = byteAt(start) == code("[");
  if (!node) return isList ? readList(start, null, depth + 1) : readObject(start, null, 0, depth + 1);

  const slot = takeSlot(node, index);
  const inside: Node | null = node.mode == Mode.Whole ? null : node;
  const item: Node | null = inside && isList ? itemOf(inside) : null;
  writeSlot(slot, start, start, isList ? LIST | ((item ? item.length : 0) << 8) : OBJECT);
  const end = isList ? readList(start, item, depth + 1) : readObject(start, inside, index, depth + 1);
  store<u32>(slot, end, 4);
  return end;
}

function readValue(start: usize, node: Node | null, index: i32, depth: i32): usize {
  const first = byteAt(start);
  let end: usize;
  let kind = STRING;
  if (first == QUOTE) end = inline.always(skipText(start));
  else if (first <= code("I")) {
    kind = NUMBER;
    end = inline.always(skipNumber(start));
  } else if ((first | 32) == code("{")) return readNested(start, node, index, depth);
  else if (first == code("t") || first == code("f")) {
    kind = BOOL;
    end = skipWord(start, first == code("t") ? "true" : "false");
  } else {
    // Python writes NaN for a missing number.
    if (node) writeSlot(takeSlot(node, index), NOWHERE, NOWHERE, NULL);
    return skipWord(start, first == code("N") ? "NaN" : "null");
  }
  if (node) writeSlot(inline.always(takeSlot(node, index)), start, end, kind);
  return end;
}
