import { APOSTROPHE, byteAt, code, MINUS, PLUS, SPACE } from "../../../../compute/text/assembly/ascii";

/**
 * Whether a spreadsheet would run the text, were it not for any apostrophes at its start. After `+`, `-` or `@` it must
 * call a function or a program, so that signed numbers, phone numbers and handles are left alone.
 */
export function isFormula(start: usize, end: usize): bool {
  while (start < end && (byteAt(start) <= SPACE || byteAt(start) == APOSTROPHE)) start++;
  if (end - start < 2) return false;
  const first = byteAt(start);
  if (first == code("=")) return true;
  if (first != PLUS && first != MINUS && first != code("@")) return false;

  let hasBar = false;
  for (let at = start + 1; at < end; at++) {
    const followsLetter = (byteAt(at - 1) | 32) - code("a") < 26;
    if ((byteAt(at) == code("(") && followsLetter) || (byteAt(at) == code("!") && hasBar)) return true;
    if (byteAt(at) == code("|")) hasBar = true;
  }
  return false;
}
