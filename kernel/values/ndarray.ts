import { inspect } from "node:util";
import { DaskError, unknownName } from "../base/errors.ts";
import { Opaque, STANDS_FOR_VALUES } from "../base/opaque.ts";
import { checkConstruction } from "../base/signatures/wrap.ts";
import { type TextView, VIEW } from "../base/views.ts";
import { formatArray } from "./format-array.ts";
import {
  ARRAY_CLASSES,
  isNumericType,
  itemSize,
  narrow,
  NUMERIC_TYPES,
  type NumericType,
  type Scalar,
  type TypedArray,
} from "./numeric-types.ts";
import { checkShape, formatShape, type Shape, sizeOf, stridesOf } from "./shape.ts";

declare const ITEM: unique symbol;

export type Nested = Scalar | Nested[];

export function checkType(name: NumericType): NumericType {
  if (!isNumericType(name)) throw unknownName("array type", name, NUMERIC_TYPES);
  return name;
}

/** The type of a typed array's items. Bytes are uint8. */
export function typeOfData(data: unknown): NumericType | undefined {
  return NUMERIC_TYPES.findLast((type) => data instanceof ARRAY_CLASSES[type]);
}

/** An item as JavaScript sees it. */
export function itemOf(data: TypedArray, type: NumericType, index: number): Scalar {
  return type === "bool" ? data[index] !== 0 : narrow(data[index]);
}

/** An array in memory, in row-major order. Its state is in ordinary properties, so that it can travel to a worker. */
export class NDArray<Item = Scalar> extends Opaque {
  /** Only a type: what the items are known to be in JavaScript. */
  declare readonly [ITEM]?: Item;
  readonly data: TypedArray;
  readonly shape: Shape;
  readonly dtype: NumericType;

  /** Wraps `data` without a copy. `dtype` is needed only to say that a `Uint8Array` holds bools. */
  constructor(...args: [data: TypedArray, shape?: number | Shape, dtype?: NumericType]) {
    super();
    checkConstruction("NDArray", args);
    const [data, shape, dtype] = args;
    const own = typeOfData(data);
    if (!own)
      throw new DaskError("An NDArray wraps a typed array, such as a Float64Array. For lists, use da.fromArray.");
    this.data = data;
    this.shape = checkShape("shape", shape ?? data.length);
    this.dtype = dtype ?? own;
    if (ARRAY_CLASSES[this.dtype] !== ARRAY_CLASSES[own]) throw new DaskError(`The data holds ${own}, not ${dtype}.`);
    if (this.size !== data.length) {
      throw new DaskError(
        `The shape ${formatShape(this.shape)} needs ${this.size} values, but there are ${data.length}.`,
      );
    }
  }

  get ndim(): number {
    return this.shape.length;
  }

  get size(): number {
    return sizeOf(this.shape);
  }

  get nbytes(): number {
    return this.size * itemSize(this.dtype);
  }

  /** The values as nested lists. */
  toList(): Nested {
    const strides = stridesOf(this.shape);
    const nest = (axis: number, start: number): Nested => {
      if (axis === this.ndim) return itemOf(this.data, this.dtype, start);
      return Array.from({ length: this.shape[axis] }, (_, i) => nest(axis + 1, start + i * strides[axis]));
    };
    return nest(0, 0);
  }

  /** @internal */
  override get [STANDS_FOR_VALUES](): boolean {
    return this.dtype === "bool";
  }

  /** @internal */
  [VIEW](): TextView {
    return { kind: "text", text: inspect(this) };
  }

  /** @internal */
  [inspect.custom](): string {
    const values = formatArray(this.shape, this.dtype, (index) => itemOf(this.data, this.dtype, index));
    return `NDArray ${formatShape(this.shape)} ${this.dtype}\n${values}`;
  }
}
