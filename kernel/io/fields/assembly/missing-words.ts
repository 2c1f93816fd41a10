// The words, such as NA, that stand for a missing value.
import { byteAt, isContinuation, isDigit, QUOTE, SPACE } from "./bytes";

/** For each first byte, a bit for every length (modulo 32) at which a field needs more than copying. */
const SUSPECTS = memory.data(256 * 4);

/** Each missing-value word, after its length in one byte. A length of 0 ends them. */
let words: usize = 0;
/** Whether a word such as -999 looks like a number, so that no number may be taken at sight. */
export let hasNumericWord = false;

export function setMissingWords(at: usize): void {
  words = at;
  hasNumericWord = false;
  for (let byte: u32 = 0; byte < 256; byte++) {
    const isAlwaysSuspect = byte == QUOTE || byte == SPACE || isContinuation(byte);
    store<u32>(SUSPECTS + (byte << 2), isAlwaysSuspect ? -1 : 1);
  }
  for (; byteAt(at) != 0; at += byteAt(at) + 1) {
    const lengths = SUSPECTS + (byteAt(at + 1) << 2);
    store<u32>(lengths, load<u32>(lengths) | (1 << byteAt(at)));
    if (isDigit(byteAt(at + byteAt(at)))) hasNumericWord = true;
  }
}

export function isSuspect(start: usize, length: u32): bool {
  return ((load<u32>(byteAt(start) << 2, SUSPECTS) >> length) & 1) != 0;
}

export function isMissingWord(start: usize, length: u32): bool {
  if (!inline.always(isSuspect(start, length))) return false;
  for (let at = words; byteAt(at) != 0; at += byteAt(at) + 1) {
    if (byteAt(at) == length && memory.compare(at + 1, start, length) == 0) return true;
  }
  return false;
}
