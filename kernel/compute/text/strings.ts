// Between JavaScript's strings and a column's UTF-8. A call into Node costs more than a short text does, so all the rows
// are converted together.
import { isAscii, isUtf8, transcode } from "node:buffer";
import { bytesOf } from "../../base/bytes.ts";
import type { Column } from "../../values/column.ts";
import { Arena, type Primitives } from "../runtime/arena.ts";
import { checkExtent } from "../select/gather.ts";

/** V8 refuses much longer strings. */
const LONGEST_JOINED = 2 ** 26;
/** Fewer rows are quicker one by one. */
const FEWEST_JOINED = 8;
const PIECE_ROWS = 1024;

type Primitive = "offsetsInUtf16" | "offsetsInUtf8";
type Text = Pick<Column, "values" | "offsets">;

function convertOffsets(primitive: Primitive, text: Uint8Array, offsets: Int32Array): Int32Array {
  using arena = new Arena<Primitives<Primitive>>();
  const address = arena.copyIn(offsets);
  arena.exports[primitive](arena.input(text), address, offsets.length - 1);
  return arena.copyOut(address, new Int32Array(offsets.length));
}

/** @param encoding With "latin1", each byte becomes a character, which is much quicker. */
export function textReader(
  { values, offsets, length }: Column,
  encoding: "utf8" | "latin1" = "utf8",
): (row: number) => string {
  const ends = (offsets as Int32Array).subarray(0, length + 1);
  const bytes = bytesOf(values).subarray(0, ends[length]);
  const isPlain = encoding === "latin1" || isAscii(bytes);
  if (length < FEWEST_JOINED || bytes.length > LONGEST_JOINED || !(isPlain || isUtf8(bytes))) {
    return (row) => bytes.toString(encoding, ends[row], ends[row + 1]);
  }
  const text = isPlain ? bytes.toString("latin1") : transcode(bytes, "utf8", "utf16le").toString("utf16le");
  const borders = isPlain ? ends : convertOffsets("offsetsInUtf16", bytes, ends);
  return (row) => text.slice(borders[row], borders[row + 1]);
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

/** Half a surrogate pair becomes U+FFFD, even if the next row begins with the other half. */
export function encodeTexts(texts: readonly string[]): Text {
  return (texts.length >= FEWEST_JOINED && encodeTogether(texts)) || encodeEach(texts);
}

function encodeEach(texts: readonly string[]): Text {
  const offsets = offsetsOf(texts, (at) => Buffer.byteLength(texts[at]));
  const bytes = Buffer.allocUnsafeSlow(offsets[texts.length]);
  texts.forEach((text, at) => bytes.write(text, offsets[at]));
  return { offsets, values: new Uint8Array(bytes.buffer, 0, bytes.length) };
}

/** Gives nothing if the text is too long, or a row is not well formed. */
function encodeTogether(texts: readonly string[]): Text | undefined {
  const starts = new Int32Array(texts.length + 1);
  let [joined, isPlain] = ["", true];
  for (let row = 0; row < texts.length;) {
    // V8 joins by `+` faster than by `join`. Searching a piece flattens it, so its many links die young.
    let piece = "";
    for (const end = Math.min(row + PIECE_ROWS, texts.length); row < end; row++) {
      if (starts[row] + texts[row].length > LONGEST_JOINED) return undefined;
      piece += texts[row];
      starts[row + 1] = joined.length + piece.length;
    }
    if (/[\u0080-\uffff]/.test(piece)) isPlain = false;
    joined += piece;
  }
  if (isPlain) return { offsets: starts, values: new TextEncoder().encode(joined) };
  const units = Buffer.from(joined, "utf16le");
  const isLowSurrogate = (at: number): boolean => at < joined.length && units[2 * at + 1] >> 2 === 55;
  if (!joined.isWellFormed() || starts.some(isLowSurrogate)) return undefined;
  const { buffer, byteOffset, length } = transcode(units, "utf16le", "utf8");
  return {
    offsets: convertOffsets("offsetsInUtf8", units, starts),
    values: new Uint8Array(buffer, byteOffset, length),
  };
}
