// Readies a node's slots to be read as a column.
import { markMissing, rowCount, values } from "../../fields/assembly/fields";
import { LIST, Node, NULL, resize, SLOT } from "./nodes";

/** How many of the slots that `settle` saw are null or absent. */
export let blankCount: i32 = 0;

/** Gives the node a slot for each of its column's rows, and returns the kinds of their values. */
export function settle(node: Node, rows: i32): u32 {
  resize(node, rows);
  let kinds: u32 = 0;
  let blanks = 0;
  for (let slot = node.slots, end = slot + <usize>rows * SLOT; slot < end; slot += SLOT) {
    const kind = <u32>load<u8>(slot, 8);
    kinds |= kind;
    blanks += <i32>(kind <= NULL);
  }
  blankCount = blanks;
  return kinds;
}

/** Marks the missing rows of a column of lists or objects, and writes the lists' offsets as its values. */
export function writeStructure(node: Node): void {
  const item = node.item;
  let offset = item ? item.length : 0;
  store<i32>(values + (rowCount << 2), offset);
  for (let row = rowCount - 1; row >= 0; row--) {
    const kind = load<u32>(node.slots + <usize>row * SLOT, 8);
    if (kind <= NULL) markMissing(row);
    if (kind & LIST) offset = kind >> 8;
    store<i32>(values + (row << 2), offset);
  }
}
