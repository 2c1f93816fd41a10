// A node stands for a place in the records: the root, a field of another node, or its items. It has a slot for each
// value there. A field's slots are numbered as its parent's, and items are numbered in the order in which they come.
import { alloc, free } from "../../../../compute/runtime/assembly/heap";
import { byteAt } from "../../../../compute/text/assembly/ascii";
import { arena } from "../../fields/assembly/state";

/** The kinds of value, as in shapes.ts. A slot without any is a field that its object lacks. */
export const NULL: u32 = 1;
export const BOOL: u32 = 2;
export const NUMBER: u32 = 4;
export const STRING: u32 = 8;
export const LIST: u32 = 16;
export const OBJECT: u32 = 32;

/** The address before the value, the address after it, and its kind below the number of a list's first item. */
export const SLOT: usize = 12;

/** Where a blank slot starts and ends. The parsers may read some bytes before a value. */
export const NOWHERE: usize = 16;

export enum Mode {
  /** Its values are checked and passed over. */
  Ignored,
  /** It has slots, but what is inside its values has none. */
  Whole,
  /** Only the fields that it has nodes for have slots. */
  Closed,
  Open,
}

@unmanaged
export class Node {
  mode: Mode;
  slots: usize;
  capacity: i32;
  /** How many slots of this window are written. */
  length: i32;

  /** Records mostly repeat their fields, so each node remembers what came first inside it, and what came after it. */
  likelyFirst: Node | null;
  likelyNext: Node | null;
  /** Its name as a record had it, with the quotes. */
  rawKey: usize;
  rawKeyLength: usize;
  /** How many names the records had before they first had this one. */
  rank: i32;

  parent: Node | null;
  item: Node | null;
  lastField: Node | null;
  fieldBefore: Node | null;
  fieldCount: i32;
  /** Its length in four bytes, then its UTF-8. It is 0 for a node of items. */
  name: usize;
  nextInBucket: Node | null;
  /** The node that was made after it. */
  next: Node | null;
}

const BUCKETS = 1 << 14;
let buckets: usize = 0;

export let root = changetype<Node>(0);
export let nodeCount = 0;
let newest = changetype<Node>(0);

function makeNode(parent: Node | null): Node {
  const address = alloc(arena, offsetof<Node>());
  memory.fill(address, 0, offsetof<Node>());
  const node = changetype<Node>(address);
  node.parent = parent;
  node.mode = parent && parent.mode == Mode.Closed ? Mode.Ignored : Mode.Open;
  if (parent) newest.next = node;
  nodeCount++;
  return (newest = node);
}

export function makeRoot(): Node {
  buckets = alloc(arena, 4 * BUCKETS);
  memory.fill(buckets, 0, 4 * BUCKETS);
  nodeCount = 0;
  return (root = makeNode(null));
}

export function itemOf(list: Node): Node {
  if (!list.item) list.item = makeNode(list);
  return changetype<Node>(list.item);
}

function bucketOf(parent: Node, name: usize, length: usize): usize {
  let hash = changetype<u32>(parent);
  for (let at: usize = 0; at < length; at++) hash = (rotl(hash, 7) ^ byteAt(name + at)) * 0x9e3779b1;
  return buckets + ((hash >> 18) << 2);
}

export function findField(parent: Node, name: usize, length: usize): Node | null {
  let node = load<Node | null>(bucketOf(parent, name, length));
  while (node) {
    const isAlike = node.parent == parent && load<usize>(node.name) == length;
    if (isAlike && memory.compare(node.name + 4, name, length) == 0) break;
    node = node.nextInBucket;
  }
  return node;
}

/** Makes the node of a field that has none yet. */
export function fieldOf(parent: Node, name: usize, length: usize): Node {
  const node = makeNode(parent);
  node.name = alloc(arena, 4 + length);
  store<u32>(node.name, length);
  memory.copy(node.name + 4, name, length);
  const bucket = bucketOf(parent, name, length);
  node.nextInBucket = load<Node | null>(bucket);
  store<Node>(bucket, node);
  node.fieldBefore = parent.lastField;
  parent.lastField = node;
  parent.fieldCount++;
  return node;
}

/** Gives the node exactly so many slots, blank where it had none, and room for one more. */
export function resize(node: Node, length: i32): void {
  if (length < node.length) truncate(node, length);
  if (length >= node.capacity) {
    node.capacity = 2 * length + 1;
    const slots = alloc(arena, <usize>node.capacity * SLOT);
    memory.copy(slots, node.slots, <usize>node.length * SLOT);
    free(arena, node.slots);
    node.slots = slots;
  }
  for (let slot = node.slots + <usize>node.length * SLOT; slot < node.slots + <usize>length * SLOT; slot += SLOT) {
    writeSlot(slot, NOWHERE, NOWHERE, 0);
  }
  node.length = length;
}

export function writeSlot(slot: usize, start: usize, end: usize, kind: u32): void {
  store<u32>(slot, start - 1);
  store<u32>(slot, end, 4);
  store<u32>(slot, kind, 8);
}

/** Forgets the values from a slot on, and all that is inside them. */
export function truncate(node: Node, length: i32): void {
  if (node.length <= length) return;
  const item = node.item;
  for (let index = length; item && index < node.length; index++) {
    const kind = load<u32>(node.slots + <usize>index * SLOT, 8);
    if ((kind & LIST) == 0) continue;
    truncate(item, kind >> 8);
    break;
  }
  let field = node.lastField;
  while (field) {
    truncate(field, length);
    field = field.fieldBefore;
  }
  node.length = length;
}

export function setMode(node: Node, mode: Mode): void {
  node.mode = mode;
}

export function nextOf(node: Node): Node | null {
  return node.next;
}

export function parentOf(node: Node): Node | null {
  return node.parent;
}

export function nameOf(node: Node): usize {
  return node.name;
}

export function rankOf(node: Node): i32 {
  return node.rank;
}

export function slotsOf(node: Node): usize {
  return node.slots;
}

export function lengthOf(node: Node): i32 {
  return node.length;
}
