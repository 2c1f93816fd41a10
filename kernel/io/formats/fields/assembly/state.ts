// A reader or writer of text keeps its settings in globals, so each has an instance of the module to itself.
import { alloc } from "../../../../compute/runtime/assembly/heap";

/** The arena that has the instance. Static data is common to all instances, so tables that differ are allocated. */
export let arena: i32 = 0;

/** For each first byte, a bit for every length (modulo 32) at which a field needs more than copying. */
export let suspects: usize = 0;

export const LISTED_FAULTS = 10;

/** The address and the fault of each of a window's first malformed rows. */
export let faults: usize = 0;

export function openInstance(owner: i32): void {
  arena = owner;
  suspects = alloc(arena, 256 * 4);
  faults = alloc(arena, 8 * LISTED_FAULTS);
}
