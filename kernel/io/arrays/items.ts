// How files store the values of an array, and how those become a block.
import { allocateBlock } from "../../array/plan/block.ts";
import { bytesOf } from "../../base/bytes.ts";
import { Unreadable } from "../../base/damage.ts";
import { quote } from "../../base/errors.ts";
import { formatBytes, MIB } from "../../base/sizes.ts";
import { halvesToFloats } from "../../compute/convert/arrow-values.ts";
import type { Workspace } from "../../memory/tree.ts";
import { itemSize, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { formatShape, type Shape, sizeOf } from "../../values/shape.ts";

export type StoredType = NumericType | "float16";

export interface Items {
  readonly type: StoredType;
  readonly isBigEndian: boolean;
}

/** NumPy's codes, which .npy and Zarr 2 use. */
const TYPE_CODES: Readonly<Record<StoredType, string>> = {
  bool: "b1",
  int8: "i1",
  int16: "i2",
  int32: "i4",
  int64: "i8",
  uint8: "u1",
  uint16: "u2",
  uint32: "u4",
  uint64: "u8",
  float16: "f2",
  float32: "f4",
  float64: "f8",
};

export function unsupportedType(what: string): Unreadable {
  return new Unreadable(
    `It holds ${what}, and arrays hold only bools, integers and floats of up to 64 bits. Save it as one of those.`,
  );
}

/** @param descr Such as "<f8". */
export function parseDescr(descr: string): Items {
  const code = descr.replace(/^[<>|=]/, "");
  const type = (Object.keys(TYPE_CODES) as StoredType[]).find((each) => TYPE_CODES[each] === code);
  if (!type) throw unsupportedType(`values of type ${quote(descr.slice(0, 40))}`);
  return { type, isBigEndian: descr.startsWith(">") };
}

export function descrOf(type: NumericType): string {
  return (itemSize(type) === 1 ? "|" : "<") + TYPE_CODES[type];
}

export function blockType(type: StoredType): NumericType {
  return type === "float16" ? "float32" : type;
}

export function storedSize(type: StoredType): number {
  return type === "float16" ? 2 : itemSize(type);
}

/** A stored chunk is decoded whole, beside its encoded bytes, in a WebAssembly memory of at most 2 GiB. */
export const LARGEST_CHUNK = 512 * MIB;

export function checkStoredChunk(shape: Shape, type: StoredType): void {
  if (sizeOf(shape) * storedSize(type) <= LARGEST_CHUNK) return;
  throw new Unreadable(`Its chunks of ${formatShape(shape)} are larger than ${formatBytes(LARGEST_CHUNK)}.`);
}

let halves: Float32Array | undefined;

/** The value of every float16, by its bits. */
export function halfTable(): Float32Array {
  return (halves ??= halvesToFloats(new Uint16Array(2 ** 16).map((_, bits) => bits)));
}

/** @param fill Writes the values as the file stores them, in row-major order. It is not called for an empty block. */
export async function readBlock(
  { type, isBigEndian }: Items,
  shape: Shape,
  workspace: Workspace,
  fill: (stored: Buffer) => Promise<void>,
): Promise<TypedArray> {
  const block = allocateBlock(blockType(type), shape, workspace);
  if (block.length === 0) return block;
  const size = storedSize(type);
  // Halves wait in the block's second half, where widening them from the front never overtakes them.
  const stored = bytesOf(block).subarray(block.byteLength - block.length * size);
  await fill(stored);
  if (isBigEndian && size > 1) stored[`swap${(8 * size) as 16 | 32 | 64}`]();
  if (type === "float16")
    halvesToFloats(new Uint16Array(stored.buffer, stored.byteOffset, block.length), block as Float32Array);
  if (type === "bool") for (let i = 0; i < stored.length; i++) if (stored[i] > 1) stored[i] = 1;
  return block;
}
