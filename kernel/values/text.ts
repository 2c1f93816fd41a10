// Between JavaScript's strings and a column's UTF-8. A call into Node costs more than a short text does, so all the rows
// are converted together.
import { isAscii, isUtf8 } from "node:buffer";
import { bytesOf } from "../base/bytes.ts";
import type { Column } from "./column.ts";
import { checkExtent } from "./take.ts";

/** V8 refuses much longer strings. */
const LONGEST_JOINED = 2 ** 26;
const REPLACEMENT = 0xfffd;

export function textReader({ values, offsets, length }: Column): (row: number) => string {
  const ends = offsets as Int32Array;
  const bytes = bytesOf(values).subarray(0, ends[length]);
  if (bytes.length > LONGEST_JOINED || !isUtf8(bytes)) return (row) => bytes.toString("utf8", ends[row], ends[row + 1]);
  const [text, borders] = isAscii(bytes) ? [bytes.toString("latin1"), ends] : decode(bytes, ends, length);
  return (row) => text.slice(borders[row], borders[row + 1]);
}

/** Gives the text of all the rows, and where each begins in it. */
function decode(bytes: Uint8Array, offsets: Int32Array, length: number): [string, Int32Array] {
  const buffer = Buffer.allocUnsafeSlow(2 * bytes.length);
  const [units, borders] = [new Uint16Array(buffer.buffer, 0, bytes.length), new Int32Array(length + 1)];
  let count = 0;
  for (let row = 0, at = 0; row < length; borders[++row] = count) {
    for (const end = offsets[row + 1]; at < end;) {
      const first = bytes[at++];
      if (first < 0x80) {
        units[count++] = first;
        continue;
      }
      const more = Math.clz32(~first << 24) - 1;
      let point = first & (63 >> more);
      for (const stop = at + more; at < stop; at++) point = (point << 6) | (bytes[at] & 63);
      if (more === 3) units[count++] = 0xd7c0 + (point >> 10);
      units[count++] = more === 3 ? 0xdc00 | (point & 1023) : point;
    }
  }
  return [buffer.toString("utf16le", 0, 2 * count), borders];
}

/** Where each item begins if they are put end to end, and where the last ends. */
export function offsetsOf(
  items: readonly ArrayLike<unknown>[],
  size = (at: number): number => items[at].length,
): Int32Array {
  const offsets = new Int32Array(items.length + 1);
  for (let at = 0; at < items.length; at++) offsets[at + 1] = checkExtent(offsets[at] + size(at));
  return offsets;
}

export function encodeTexts(texts: readonly string[]): Pick<Column, "values" | "offsets"> {
  const starts = offsetsOf(texts);
  if (starts[texts.length] < LONGEST_JOINED) {
    const joined = texts.join("");
    if (/[\u0080-\uffff]/.test(joined)) return encode(joined, starts);
    return { offsets: starts, values: new TextEncoder().encode(joined) };
  }
  const offsets = offsetsOf(texts, (at) => Buffer.byteLength(texts[at]));
  const bytes = Buffer.allocUnsafeSlow(offsets[texts.length]);
  texts.forEach((text, at) => bytes.write(text, offsets[at]));
  return { offsets, values: new Uint8Array(bytes.buffer, 0, bytes.length) };
}

/** Half a surrogate pair becomes U+FFFD, even if the next row begins with the other half. */
function encode(joined: string, starts: Int32Array): Pick<Column, "values" | "offsets"> {
  const units = new Uint16Array(Buffer.allocUnsafeSlow(2 * joined.length).buffer, 0, joined.length);
  bytesOf(units).write(joined, "utf16le");
  const bytes = new Uint8Array(Buffer.allocUnsafeSlow(3 * units.length).buffer);
  const offsets = new Int32Array(starts.length);
  let count = 0;
  for (let row = 1, at = 0; row < starts.length; offsets[row++] = count) {
    for (const end = starts[row]; at < end;) {
      let point = units[at++];
      if (point < 0x80) {
        bytes[count++] = point;
        continue;
      }
      if (point >> 11 === 27) {
        const isPair = point < 0xdc00 && at < end && units[at] >> 10 === 55;
        point = isPair ? ((point - 0xd7c0) << 10) | (units[at++] & 1023) : REPLACEMENT;
      }
      let more = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      bytes[count++] = (0xff80 >> more) | (point >> (6 * more));
      while (more-- > 0) bytes[count++] = 0x80 | ((point >> (6 * more)) & 63);
    }
  }
  return { offsets, values: bytes.slice(0, count) };
}
