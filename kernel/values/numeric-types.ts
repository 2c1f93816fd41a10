// The types that tiles compute on. In a tile or an array, a bool is one byte, 0 or 1.

export const ARRAY_CLASSES = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
} as const;

export type NumericType = keyof typeof ARRAY_CLASSES;

export type TypedArray =
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

export type Scalar = number | bigint | boolean;

export const NUMERIC_TYPES = Object.keys(ARRAY_CLASSES) as NumericType[];

export function isNumericType(name: string): name is NumericType {
  return Object.hasOwn(ARRAY_CLASSES, name);
}

export function isFloat(type: string): boolean {
  return type === "float32" || type === "float64";
}

export function itemSize(type: NumericType): number {
  return ARRAY_CLASSES[type].BYTES_PER_ELEMENT;
}

export function allocate(type: NumericType, length: number): TypedArray {
  return new ARRAY_CLASSES[type](length);
}

export function viewAs(type: NumericType, buffer: ArrayBufferLike, byteOffset: number, length: number): TypedArray {
  return new ARRAY_CLASSES[type](buffer as ArrayBuffer, byteOffset, length);
}

/** The bits of an array whose items have at least 32. Copying them so makes no bigint and changes no NaN. */
export function wordsOf({ buffer, byteOffset, byteLength }: TypedArray): Int32Array {
  return new Int32Array(buffer, byteOffset, byteLength / 4);
}

/** A 64-bit integer reaches JavaScript as a number when that is exact. */
export function narrow(value: number | bigint): number | bigint {
  return typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** The types that group states and sort keys have. */
export type WideType = "int64" | "uint64" | "float64";
