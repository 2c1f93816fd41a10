// The header of a .npy file: a Python dictionary of the type, the order and the shape.
import { damaged, Unreadable } from "../../../base/damage.ts";
import { formatBytes, formatCount, KIB } from "../../../base/sizes.ts";
import type { NumericType } from "../../../values/numeric-types.ts";
import { MOST_DIMENSIONS, type Shape, sizeOf } from "../../../values/shape.ts";
import { descrOf, type Items, parseDescr, storedSize, unsupportedType } from "../../arrays/items.ts";

export interface Header {
  readonly items: Items;
  readonly isFortran: boolean;
  readonly shape: Shape;
  /** Where the values begin. */
  readonly start: number;
}

const MAGIC = Buffer.from("\x93NUMPY", "latin1");
const ALIGNMENT = 64;
export const LONGEST_HEADER = 64 * KIB;

/** One entry and the comma after it. Python 2 ended long integers in L. */
const ENTRY = /\s*(['"])(\w+)\1\s*:\s*(?:(['"])([^'"]*)\3|(True|False)|\(([\dL,\s]*)\)|(\[))\s*(,?)/y;

/** @param bytes The start of the file, up to `LONGEST_HEADER` bytes. */
export function parseHeader(bytes: Buffer, fileSize: number): Header {
  const start = headerLength(bytes);
  if (start > fileSize) throw damaged("it ends within its header");
  if (start > LONGEST_HEADER) throw new Unreadable(`Its header is longer than ${formatBytes(LONGEST_HEADER)}.`);
  const entries = parseDictionary(bytes.toString("latin1", bytes[6] === 1 ? 10 : 12, start).trim());
  const [descr, isFortran, shape] = ["descr", "fortran_order", "shape"].map((key) => entries.get(key));
  if (typeof descr !== "string" || typeof isFortran !== "boolean" || typeof shape !== "object" || entries.size > 3) {
    throw damaged("its header does not have just descr, fortran_order and shape");
  }
  if (shape.length > MOST_DIMENSIONS) throw new Unreadable(`It has more than ${MOST_DIMENSIONS} dimensions.`);
  if (!Number.isSafeInteger(sizeOf(shape.filter(Boolean)))) throw damaged("its shape is too large");
  const items = parseDescr(descr);
  const end = start + sizeOf(shape) * storedSize(items.type);
  if (end > fileSize) throw damaged(`it has ${formatCount(fileSize)} bytes, and its shape needs ${formatCount(end)}`);
  return { items, isFortran, shape, start };
}

function headerLength(bytes: Buffer): number {
  if (bytes.toString("latin1", 0, 2) === "PK") {
    throw new Unreadable("It is a zip archive, as .npz files are. Unzip it, and read the .npy files that it holds.");
  }
  if (!MAGIC.equals(bytes.subarray(0, MAGIC.length))) throw new Unreadable("It does not begin as such a file does.");
  if (bytes.length < 12) throw damaged("it ends within its header");
  const [major, minor] = bytes.subarray(MAGIC.length);
  if (major < 1 || major > 3 || minor !== 0) throw new Unreadable(`Its version, ${major}.${minor}, is not 1, 2 or 3.`);
  return major === 1 ? 10 + bytes.readUInt16LE(8) : 12 + bytes.readUInt32LE(8);
}

function parseDictionary(text: string): Map<string, string | boolean | number[]> {
  const malformed = damaged("its header is not a dictionary");
  if (!text.startsWith("{")) throw malformed;
  const entries = new Map<string, string | boolean | number[]>();
  let end = (ENTRY.lastIndex = 1);
  for (let match = ENTRY.exec(text); match; match = match[8] ? ENTRY.exec(text) : null) {
    const [key, , string, flag, tuple, list] = match.slice(2) as [string, ...(string | undefined)[]];
    if (list) throw unsupportedType("records");
    entries.set(key, string ?? (tuple === undefined ? flag === "True" : parseLengths(tuple)));
    end = ENTRY.lastIndex;
  }
  if (text.slice(end).trim() !== "}") throw malformed;
  return entries;
}

function parseLengths(tuple: string): number[] {
  const parts = tuple.split(",").map((part) => part.trim());
  const isTuple = parts.length > 1 || parts[0] === "";
  if (parts.at(-1) === "") parts.pop();
  if (!isTuple || !parts.every((part) => /^\d+L?$/.test(part))) throw damaged("its shape is not a tuple of lengths");
  return parts.map((part) => Number.parseInt(part));
}

export function encodeHeader(type: NumericType, shape: Shape): Buffer {
  const lengths = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const dictionary = `{'descr': '${descrOf(type)}', 'fortran_order': False, 'shape': (${lengths}), }`;
  const header = Buffer.alloc(Math.ceil((10 + dictionary.length + 1) / ALIGNMENT) * ALIGNMENT, " ");
  header.set([...MAGIC, 1, 0]);
  header.writeUInt16LE(header.length - 10, 8);
  header.write(dictionary, 10);
  header.write("\n", header.length - 1);
  return header;
}
