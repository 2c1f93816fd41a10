// The malformed rows of a window.
import { faults, LISTED_FAULTS } from "./state";

export let badCount: i32 = 0;

export function clearFaults(): void {
  badCount = 0;
}

export function noteFault(at: usize, fault: i32): void {
  if (badCount < LISTED_FAULTS) {
    store<u32>(faults + (badCount << 3), at);
    store<i32>(faults + (badCount << 3), fault, 4);
  }
  badCount++;
}

/** Notes a fault that cannot be skipped, in place of all others. */
export function noteFatalFault(at: usize, fault: i32): void {
  clearFaults();
  noteFault(at, fault);
}
