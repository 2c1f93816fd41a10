// Arrays of the user's values.
import { inspect } from "node:util";
import { bytesOf } from "../../base/bytes.ts";
import { DaskError } from "../../base/errors.ts";
import { converterTo } from "../../compute/elementwise/ir.ts";
import { heldInPlace } from "../../executors/immediate.ts";
import { heldLayer, type Layer, valueLayer } from "../../graph/layer.ts";
import { pooledWorkspace } from "../../memory/buffer-pool.ts";
import { privateWorkspace } from "../../memory/tree.ts";
import { inheritLineage } from "../../plan/lineage.ts";
import { checkType, NDArray, typeOfData } from "../../values/ndarray.ts";
import { allocate, type NumericType, type Scalar, type TypedArray } from "../../values/numeric-types.ts";
import { isScalar, promote, typeOfScalar } from "../../values/promotion.ts";
import { MOST_DIMENSIONS, type Shape, sizeOf } from "../../values/shape.ts";
import { copyOverlap } from "../tiling/copy-box.ts";
import { allocateBlock, checkFits } from "./block.ts";
import { astype } from "./blockwise.ts";
import { blockCount, boxOf, type Chunks, normalizeChunks } from "./chunks.ts";
import type { CreateOptions } from "./creation.ts";
import { ArrayExpr } from "./expr.ts";
import { valuesOf } from "./lent-arrays.ts";

export type NestedValues = Scalar | TypedArray | readonly NestedValues[];

export interface FromArrayOptions extends CreateOptions {
  /** The shape to read the values in, row by row. By default, their own. */
  readonly shape?: Shape;
}

/** Values that nothing changes. A block is copied out of them when a task needs it. */
export class FromValues extends ArrayExpr {
  readonly name = "from-array";

  constructor(
    readonly values: NDArray,
    chunks: Chunks,
    /** Whether they are still the user's, and are read in place by `computeNow`. */
    readonly isBorrowed = false,
  ) {
    super([], chunks, values.dtype);
  }

  override get lineageKey(): object {
    return this.values;
  }

  override recut(chunks: Chunks): FromValues {
    return new FromValues(this.values, chunks, this.isBorrowed);
  }

  withInputs(): FromValues {
    return this;
  }

  lower(): Layer {
    const { data, shape, dtype } = this.values;
    if (this.isBorrowed && blockCount(this.chunks) === 1) return heldLayer(this.name, [heldInPlace(data)]);
    const whole = { data, box: { start: shape.map(() => 0), shape } };
    return valueLayer(this.name, blockCount(this.chunks), (index) => {
      const box = boxOf(this.chunks, index);
      // A message to a worker would carry all the memory behind a view, so a part of it is never given as one.
      if (sizeOf(box.shape) === data.length) return data;
      const block = { data: allocateBlock(dtype, box.shape, pooledWorkspace), box };
      copyOverlap(whole, block);
      return block.data;
    });
  }
}

let isBorrowing = false;

/** Builds an expression that is computed at once, and so need not copy the computed arrays that it reads. */
export function whileBorrowing(build: () => ArrayExpr): ArrayExpr {
  isBorrowing = true;
  try {
    return build();
  } finally {
    isBorrowing = false;
  }
}

/** The values are copied, so later changes to them do not reach the array. */
export function fromArray(values: NestedValues | NDArray, options: FromArrayOptions = {}): ArrayExpr {
  const wanted = options.dtype && checkType(options.dtype);
  // The bytes of bools are made 0 or 1 as they are copied.
  const isBorrowed = isBorrowing && values instanceof NDArray && values.dtype !== "bool";
  const own = isBorrowed ? values : copyOf(values, wanted);
  const shaped = new NDArray(valuesOf(own), options.shape ?? own.shape, own.dtype);
  const dtype = wanted ?? own.dtype;
  const source = new FromValues(shaped, normalizeChunks(options.chunks, shaped.shape, dtype), isBorrowed);
  return astype(inheritLineage(source, values), dtype);
}

function copyOf(values: NestedValues | NDArray, wanted: NumericType | undefined): NDArray {
  if (!(values instanceof NDArray) && !typeOfData(values)) return fromLists(values, wanted);
  const array = values instanceof NDArray ? values : new NDArray(values as TypedArray);
  const [data, { shape, dtype }] = [valuesOf(array), array];
  const copy = allocateBlock(dtype, [data.length], privateWorkspace);
  bytesOf(copy).set(dtype === "bool" ? bytesOf(data).map((byte) => Math.min(byte, 1)) : bytesOf(data));
  return new NDArray(copy, shape, dtype);
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return typeof value === "object" && (Array.isArray(value) || typeOfData(value) !== undefined);
}

function fromLists(lists: unknown, wanted: NumericType | undefined): NDArray {
  const shape: number[] = [];
  for (let first = lists; isList(first); first = first[0]) {
    shape.push(first.length);
    if (shape.length > MOST_DIMENSIONS) throw new DaskError(`The lists are nested more than ${MOST_DIMENSIONS} deep.`);
  }
  checkFits("A list", wanted ?? "float64", shape, "Build it from smaller arrays.");
  const dtype = wanted ?? inferType(lists, shape);
  const data = allocate(dtype, sizeOf(shape));
  const convert = converterTo(dtype);
  let next = 0;
  forEachItem(lists, shape, (item) => (data[next++] = convert(item)));
  return new NDArray(data, shape, dtype);
}

/** Visits the items in row-major order, with the list that holds each, and refuses what does not have the shape. */
function forEachItem(lists: unknown, shape: Shape, visit: (item: Scalar, row: unknown) => void): void {
  const path: number[] = [];
  const walk = (value: unknown, parent: unknown): void => {
    const length: number | undefined = shape[path.length];
    if (length === undefined && isScalar(value)) return visit(value, parent);
    if (!isList(value) || value.length !== length) throw unexpected(value, path, length);
    for (let i = 0; i < length; i++) {
      path.push(i);
      walk(value[i], value);
      path.pop();
    }
  };
  walk(lists, undefined);
}

function unexpected(value: unknown, path: readonly number[], length: number | undefined): DaskError {
  const expected = length === undefined ? "a number, a bigint or a boolean" : `a list of ${length}`;
  const found = isList(value)
    ? `a list of ${value.length}`
    : inspect(value, { depth: -1, maxStringLength: 40, customInspect: false });
  const place = path.length > 0 ? ` at ${path.map((i) => `[${i}]`).join("")}` : "";
  return new DaskError(
    `An array needs ${expected}${place}, not ${found}.${value === null ? " For a missing value, use NaN." : ""}`,
  );
}

/** A row that is a typed array keeps its type. */
function inferType(lists: unknown, shape: Shape): NumericType {
  const types = new Set<NumericType>();
  let hasNegative = false;
  let lastRow: unknown;
  let rowType: NumericType | undefined;
  forEachItem(lists, shape, (item, row) => {
    if (row !== lastRow) [lastRow, rowType] = [row, Array.isArray(row) ? undefined : typeOfData(row)];
    types.add(rowType ?? typeOfScalar(item));
    hasNegative ||= Number(item) < 0;
  });
  if (types.has("uint64") && !hasNegative) types.delete("int64");
  return types.size === 0 ? "float64" : [...types].reduce(promote);
}
