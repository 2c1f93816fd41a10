// What every module exports for `Machine`: a bump allocator that is emptied between uses.

/** A vector load may begin at any byte of an allocation, so each ends in slack. */
const SLACK: usize = 64;

export function alloc(bytes: usize): usize {
  return heap.alloc(bytes + SLACK);
}

export function reset(): void {
  heap.reset();
}
