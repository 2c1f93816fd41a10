// Opens a data page of a flat column, so that any of its rows can be read: its levels become a bitmap, and its values are
// left as dictionary codes or made PLAIN.
import { bitmapBytes } from "../../../compute/select/bits.ts";
import { type Element, ENCODING, PHYSICAL, REPETITION } from "./format.ts";
import { allocateSpan, type PageArena, type Span } from "./kernels.ts";
import { LARGEST_PAGE, type Page, pastLimit } from "./pages.ts";
import { LENGTH_BYTES, newCursor, plainSize, tooShort } from "./plain.ts";

export interface DataPage {
  /** A bit for each row, or 0 if none is missing. */
  readonly present: number;
  /** Those of the rows that are present. A boolean takes a byte. */
  readonly values: Span;
  /** The bits of a code. */
  readonly width: number;
  /** Where a kernel notes how far it has got among codes or texts. */
  readonly cursor: number;
  readonly allocations: readonly number[];
}

const WIDEST_CODE = 32;

/** @param body It is freed with the other `allocations`. */
export function openDataPage(arena: PageArena, element: Element, page: Page, body: Span): DataPage {
  const allocations = [body.start];
  const alloc = (size: number): Span => {
    if (size > LARGEST_PAGE) throw pastLimit();
    const span = allocateSpan(arena, size);
    allocations.push(span.start);
    return span;
  };
  const { data, dataV2 } = page.header;
  let start = body.start + (dataV2 ? dataV2.repetitionsSize + dataV2.definitionsSize : 0);
  let [present, count] = [0, page.values];
  if (element.repetition !== REPETITION.required) {
    if (!dataV2 && data?.definitions !== ENCODING.runs) throw new Error("its levels have a deprecated encoding");
    const levels = dataV2 ? { start: start - dataV2.definitionsSize, end: start } : afterLength(arena, body);
    present = alloc(bitmapBytes(page.values)).start;
    count = decodeBits(arena, levels, page.values, present);
    start = levels.end;
  }
  let values = { start, end: body.end };
  let width = 0;
  if (count > 0 && page.kind === "codes") {
    width = arena.bytes[values.start++];
    if (width > WIDEST_CODE || start === body.end) throw new Error("a page's codes have no valid width");
  } else if (count > 0) values = asPlain({ arena, element, count, alloc }, page.encoding, values);
  const cursor = newCursor(arena, values.start);
  allocations.push(cursor);
  return { present: count < page.values ? present : 0, values, width, cursor, allocations };
}

function afterLength(arena: PageArena, { start, end }: Span): Span {
  const span = { start: start + LENGTH_BYTES, end: start + LENGTH_BYTES + arena.bytes.readUInt32LE(start) };
  if (span.end > end) throw tooShort();
  return span;
}

function decodeBits(arena: PageArena, { start, end }: Span, count: number, out: number): number {
  const set = arena.exports.decodeBitRuns(start, end, count, out);
  if (set < 0) throw tooShort();
  return set;
}

interface Values {
  readonly arena: PageArena;
  readonly element: Element;
  readonly count: number;
  readonly alloc: (size: number) => Span;
}

function asPlain(values: Values, encoding: number, stored: Span): Span {
  const { arena, element, count, alloc } = values;
  const { type } = element;
  const size = plainSize(element) ?? 0;
  const length = stored.end - stored.start;
  if (type === PHYSICAL.bool && (encoding === ENCODING.plain || encoding === ENCODING.runs)) {
    const bits = encoding === ENCODING.plain ? stored : alloc(bitmapBytes(count));
    if (encoding === ENCODING.runs) decodeBits(arena, afterLength(arena, stored), count, bits.start);
    if (bits.end - bits.start < bitmapBytes(count)) throw tooShort();
    const flags = alloc(count);
    arena.exports.bitsToFlags(bits.start, count, flags.start);
    return flags;
  }
  if (encoding === ENCODING.plain) {
    if (length < count * size) throw tooShort();
    return stored;
  }
  if (encoding === ENCODING.deltas && (type === PHYSICAL.int32 || type === PHYSICAL.int64)) {
    return decodeDeltas(values, stored, size)[0];
  }
  if (encoding === ENCODING.byteStreams && size > 1) {
    if (length !== count * size) throw tooShort();
    const joined = alloc(length);
    arena.exports.joinByteStreams(stored.start, count, size, joined.start);
    return joined;
  }
  const isBytes = type === PHYSICAL.bytes || type === PHYSICAL.fixedBytes;
  if (!isBytes || (encoding !== ENCODING.deltaLengths && encoding !== ENCODING.deltaPrefixes))
    throw new Error("a page's encoding does not suit its type");
  const [prefixes, rest] = encoding === ENCODING.deltaPrefixes ? decodeDeltas(values, stored, 4) : [undefined, stored];
  const [suffixes, bytes] = decodeDeltas(values, rest, 4);
  const lengths = [prefixes?.start ?? 0, suffixes.start, count];
  const total = arena.exports.measureDeltaTexts(...lengths, bytes.end - bytes.start, size);
  if (total < 0) throw tooShort();
  const lengthSize = size === 0 ? LENGTH_BYTES : 0;
  const joined = alloc(total + count * lengthSize);
  arena.exports.joinDeltaTexts(...lengths, bytes.start, joined.start, lengthSize);
  return joined;
}

function decodeDeltas({ arena, count, alloc }: Values, { start, end }: Span, size: number): [Span, rest: Span] {
  const integers = alloc(count * size);
  const after = arena.exports.decodeDeltas(start, end, count, integers.start, size) >>> 0;
  if (after === 0) throw tooShort();
  return [integers, { start: after, end }];
}
