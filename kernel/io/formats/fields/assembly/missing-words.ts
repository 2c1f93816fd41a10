// The words, such as NA, that stand for a missing value.
import { byteAt, isContinuation, isDigit, QUOTE, SPACE } from "../../../../compute/text/assembly/ascii";
import { suspects } from "./state";

/** Each missing-value word, after its length in one byte. A length of 0 ends them. */
let words: usize = 0;
/** Where the words begin that may also be names, as NA is Namibia's. */
let names: usize = 0;
/** Whether a word such as -999 looks like a number, so that no number may be taken at sight. */
export let hasNumericWord = false;

/** Whether only what needs quotes has them, so that they make text of a missing-value word. */
export let quotesMarkText = false;

export function setMissingWords(at: usize, firstName: usize): void {
  words = at;
  names = firstName;
  hasNumericWord = false;
  for (let byte: u32 = 0; byte < 256; byte++) {
    const isAlwaysSuspect = byte == QUOTE || byte == SPACE || isContinuation(byte);
    store<u32>(suspects + (byte << 2), isAlwaysSuspect ? -1 : 1);
  }
  for (; byteAt(at) != 0; at += byteAt(at) + 1) {
    const lengths = suspects + (byteAt(at + 1) << 2);
    store<u32>(lengths, load<u32>(lengths) | (1 << byteAt(at)));
    if (isDigit(byteAt(at + byteAt(at)))) hasNumericWord = true;
  }
}

export function isSuspect(start: usize, length: u32): bool {
  return ((load<u32>(suspects + (byteAt(start) << 2)) >> length) & 1) != 0;
}

/** Returns the word's address in the list, or 0. */
function findWord(start: usize, length: u32): usize {
  for (let at = words; byteAt(at) != 0; at += byteAt(at) + 1) {
    if (byteAt(at) == length && memory.compare(at + 1, start, length) == 0) return at;
  }
  return 0;
}

export function isMissingWord(start: usize, length: u32): bool {
  return inline.always(isSuspect(start, length)) && findWord(start, length) != 0;
}

/** Whether a missing-value word may also be a name. */
export function mayBeName(start: usize, length: u32): bool {
  return findWord(start, length) >= names;
}
