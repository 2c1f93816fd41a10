// Upper and lower case, by a table that JavaScript fills from its knowledge of Unicode. See `cases.ts` in the folder above.
import { nextPoint, offsetAt, setOffset } from "./bytes";

const LOWER = 0;
const UPPER = 1;
const CAPITALIZE = 2;
const TITLE = 3;

/** A form is up to 7 bytes of text, and then their number. A letter has three: lower, upper and initial. */
const FORM_BYTES = 8;
const CASED_BELOW: u32 = 0x20000;

function codePointAt(at: usize): u32 {
  const first = <u32>load<u8>(at);
  if (first < 0x80) return first;
  const second = (<u32>load<u8>(at, 1)) & 63;
  if (first < 0xe0) return ((first & 31) << 6) | second;
  const rest = (second << 6) | ((<u32>load<u8>(at, 2)) & 63);
  return first < 0xf0 ? ((first & 15) << 12) | rest : ((first & 7) << 18) | (rest << 6) | ((<u32>load<u8>(at, 3)) & 63);
}

/** `letters` has a uint16 for each code point: the number of its forms, or 0 if it has no case. */
export function changeCase(
  offsets: usize,
  bytes: usize,
  rows: i32,
  ends: usize,
  out: usize,
  letters: usize,
  forms: usize,
  to: i32,
): void {
  const firstFlipped = i8x16.splat(to == UPPER ? 97 : 65);
  const alphabet = i8x16.splat(26);
  const caseBit = i8x16.splat(32);
  let target = out;
  for (let row = 0; row < rows; row++) {
    const end = bytes + offsetAt(offsets, row + 1);
    let isInitial = to >= CAPITALIZE;
    for (let at = bytes + offsetAt(offsets, row); at < end;) {
      if (to != TITLE && !isInitial && load<u8>(at) < 0x80) {
        const text = v128.load(at);
        v128.store(target, v128.xor(text, v128.and(i8x16.lt_u(i8x16.sub(text, firstFlipped), alphabet), caseBit)));
        const plain = min(<usize>ctz(i8x16.bitmask(text) | 0x10000), end - at);
        at += plain;
        target += plain;
        continue;
      }
      const point = codePointAt(at);
      const letter = point < CASED_BELOW ? <usize>load<u16>(letters + 2 * point) : 0;
      const next = min(nextPoint(at), end);
      if (letter == 0) {
        store<u32>(target, load<u32>(at));
        target += next - at;
      } else {
        const form = load<u64>(forms + FORM_BYTES * (3 * letter + (isInitial ? 2 : to == UPPER ? UPPER : LOWER)));
        store<u64>(target, form);
        target += <usize>(form >> 56);
      }
      isInitial = to == TITLE && letter == 0;
      at = next;
    }
    setOffset(ends, row + 1, target - out);
  }
}
