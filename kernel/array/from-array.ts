// Arrays whose blocks exist already: the user's values, or what `persist` computed.
import { inspect } from "node:util";
import { bytesOf } from "../base/bytes.ts";
import { checkOptions, DaskError } from "../base/errors.ts";
import { type Layer, valueLayer } from "../graph/layer.ts";
import { allocate, type NumericType, type Scalar, type TypedArray } from "../simd/numeric-types.ts";
import { isScalar, typeOfScalar } from "../simd/promotion.ts";
import { converterTo } from "../simd/term.ts";
import { checkType, NDArray, typeOfData } from "../values/ndarray.ts";
import { formatShape, MOST_DIMENSIONS, type Shape, sizeOf } from "../values/shape.ts";
import { astype } from "./blockwise.ts";
import { blockCount, boxOf, type Chunks, normalizeChunks } from "./chunks.ts";
import { CREATE_OPTIONS, type CreateOptions } from "./creation.ts";
import { ArrayExpr } from "./expr.ts";
import { copyBox } from "./runs.ts";

export type NestedValues = Scalar | TypedArray | readonly NestedValues[];

export interface FromArrayOptions extends CreateOptions {
  /** The shape to read the values in, row by row. By default, their own. */
  readonly shape?: Shape;
}

export class FromBlocks extends ArrayExpr {
  readonly name: string;

  constructor(
    readonly blocks: Layer,
    chunks: Chunks,
    dtype: NumericType,
  ) {
    super([], chunks, dtype);
    this.name = blocks.name;
  }

  override describe(): string {
    return `${formatShape(this.shape)} ${this.dtype}`;
  }

  withInputs(): FromBlocks {
    return this;
  }

  lower(): Layer {
    return this.blocks;
  }
}

/** The values are copied, so later changes to them do not reach the array. */
export function fromArray(values: NestedValues | NDArray, options: FromArrayOptions = {}): ArrayExpr {
  checkOptions("fromArray", options, [...CREATE_OPTIONS, "shape"]);
  const wanted = options.dtype && checkType(options.dtype);
  const own = copyOf(values, wanted);
  const { data, shape, dtype } = new NDArray(own.data, options.shape ?? own.shape, own.dtype);
  const chunks = normalizeChunks(options.chunks, shape, wanted ?? dtype);
  const blocks = valueLayer("from-array", blockCount(chunks), (index) => {
    const box = boxOf(chunks, index);
    const block = allocate(dtype, sizeOf(box.shape));
    copyBox("to block", bytesOf(block), bytesOf(data), box, shape);
    return block;
  });
  return astype(new FromBlocks(blocks, chunks, dtype), wanted ?? dtype);
}

function copyOf(values: NestedValues | NDArray, wanted: NumericType | undefined): NDArray {
  if (!(values instanceof NDArray) && !typeOfData(values)) return fromLists(values, wanted);
  const { data, shape, dtype } = values instanceof NDArray ? values : new NDArray(values as TypedArray);
  const copy = allocate(dtype, data.length);
  bytesOf(copy).set(dtype === "bool" ? bytesOf(data).map((byte) => Math.min(byte, 1)) : bytesOf(data));
  return new NDArray(copy, shape, dtype);
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return typeof value === "object" && (Array.isArray(value) || typeOfData(value) !== undefined);
}

function fromLists(lists: unknown, wanted: NumericType | undefined): NDArray {
  const shape: number[] = [];
  let rowType: NumericType | undefined;
  for (let first = lists; isList(first); first = first[0]) {
    if (shape.push(first.length) > MOST_DIMENSIONS)
      throw new DaskError(`The lists are nested more than ${MOST_DIMENSIONS} deep.`);
    rowType = typeOfData(first);
  }

  const items: Scalar[] = [];
  const path: number[] = [];
  const collect = (value: unknown): void => {
    const length: number | undefined = shape[path.length];
    if (length === undefined && isScalar(value)) return void items.push(value);
    if (!isList(value) || value.length !== length) throw unexpected(value, path, length);
    if (rowType && path.length === shape.length - 1 && typeOfData(value) !== rowType) rowType = undefined;
    for (let i = 0; i < length; i++) {
      path.push(i);
      collect(value[i]);
      path.pop();
    }
  };
  collect(lists);

  const dtype = wanted ?? rowType ?? inferType(items);
  const data = allocate(dtype, items.length);
  const convert = converterTo(dtype);
  for (let i = 0; i < items.length; i++) data[i] = convert(items[i]);
  return new NDArray(data, shape, dtype);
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

function inferType(items: readonly Scalar[]): NumericType {
  const types = new Set<NumericType>();
  for (const item of items) types.add(typeOfScalar(item));
  if (types.size === 0 || types.has("float64")) return "float64";
  if (types.has("uint64")) return items.some((item) => Number(item) < 0) ? "float64" : "uint64";
  return types.has("int64") ? "int64" : "bool";
}
