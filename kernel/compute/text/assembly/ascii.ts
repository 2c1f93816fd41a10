// Single bytes of text, and short words.
export const TAB: u32 = 9;
export const LF: u32 = 10;
export const CR: u32 = 13;
export const SPACE: u32 = 32;
export const QUOTE: u32 = 34;
export const APOSTROPHE: u32 = 39;
export const PLUS: u32 = 43;
export const MINUS: u32 = 45;
export const POINT: u32 = 46;
export const ZERO: u32 = 48;
export const BACKSLASH: u32 = 92;

export function code(letter: string): u32 {
  return load<u16>(changetype<usize>(letter));
}

export function byteAt(at: usize): u32 {
  return load<u8>(at);
}

export function isBreak(byte: u32): bool {
  return byte == LF || byte == CR;
}

export function isBlank(byte: u32): bool {
  return byte == SPACE || byte == TAB;
}

export function isDigit(byte: u32): bool {
  return byte - ZERO < 10;
}

/** Whether the text from `at` begins with the first `length` letters of `word`, in any case. */
export function hasWord(at: usize, word: string, length: i32): bool {
  for (let i = 0; i < length; i++) {
    if (<i32>(byteAt(at + i) | 32) != (word.charCodeAt(i) | 32)) return false;
  }
  return true;
}

/** Whether a byte of UTF-8 is not the first of its character. */
export function isContinuation(byte: u32): bool {
  return (byte & 0xc0) == 0x80;
}

export function putByte(target: usize, byte: u32): usize {
  store<u8>(target, byte);
  return target + 1;
}

/** Writes no more than `most` letters. */
export function putWord(target: usize, word: string, most: i32 = i32.MAX_VALUE): usize {
  const length = min(word.length, most);
  for (let at = 0; at < length; at++) store<u8>(target + at, word.charCodeAt(at));
  return target + length;
}

/** Returns the end of the copy. It may write up to 16 bytes too many, which the next value overwrites. */
export function copy(target: usize, start: usize, length: usize): usize {
  v128.store(target, v128.load(start));
  for (let done: usize = 16; done < length; done += 16) v128.store(target + done, v128.load(start + done));
  return target + length;
}
