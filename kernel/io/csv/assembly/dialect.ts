export const TAB: u32 = 9;
export const LF: u32 = 10;
export const CR: u32 = 13;
export const SPACE: u32 = 32;
export const QUOTE: u32 = 34;
export const PLUS: u32 = 43;
export const MINUS: u32 = 45;
export const POINT: u32 = 46;
export const ZERO: u32 = 48;

export let separator: u32 = 0;
/** Whether spaces after a separator are padding. */
export let isSpaced = false;
/** Whether a row may end in a separator that begins no field. */
export let hasTrailer = false;

export function setDialect(sep: u32, spaced: bool, trailer: bool): void {
  separator = sep;
  isSpaced = spaced;
  hasTrailer = trailer;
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

/** Whether the text from `at` begins with the first `length` letters of the lower-case `word`, in any case. */
export function spells(at: usize, word: string, length: i32): bool {
  for (let i = 0; i < length; i++) {
    if (<i32>(byteAt(at + i) | 32) != word.charCodeAt(i)) return false;
  }
  return true;
}
