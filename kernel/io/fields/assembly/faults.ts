// The malformed rows of a window.

const LISTED = 10;
const FAULTS = memory.data(8 * LISTED);

export let badCount: i32 = 0;

/** The address and the fault of each of the first ten. */
export function faultList(): usize {
  return FAULTS;
}

export function clearFaults(): void {
  badCount = 0;
}

export function noteFault(at: usize, fault: i32): void {
  if (badCount < LISTED) {
    store<u32>(FAULTS + (badCount << 3), at);
    store<i32>(FAULTS + (badCount << 3), fault, 4);
  }
  badCount++;
}

/** Notes a fault that cannot be skipped, in place of all others. */
export function noteFatalFault(at: usize, fault: i32): void {
  clearFaults();
  noteFault(at, fault);
}
