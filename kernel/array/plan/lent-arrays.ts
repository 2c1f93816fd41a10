// Arrays for a user's function that plainly cannot keep them. Their values stay in the block store, where their methods
// read them in place and write their results. User code never holds that memory: asking for `data` makes a private copy.
import { bytesOf, copyBytes } from "../../base/bytes.ts";
import { DaskError } from "../../base/errors.ts";
import { KIB } from "../../base/sizes.ts";
import type { Scratch } from "../../executors/immediate.ts";
import { taskBytes } from "../../memory/budget.ts";
import { pooledWorkspace, withPooledBuffers } from "../../memory/buffer-pool.ts";
import type { Workspace } from "../../memory/tree.ts";
import { NDArray } from "../../values/ndarray.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import type { Shape } from "../../values/shape.ts";
import { allocateBlock } from "./block.ts";

/** Shorter arrays are simply copied. */
const SMALLEST_LENT = 256 * KIB;

/** A task keeps its workspaces until it ends, so all the functions that are fused in it share one allowance. */
const takenBy = new WeakMap<Workspace, number>();

/** The memory of one call. */
class Loan implements Scratch {
  isOver = false;
  readonly #arrays: ArrayBufferView[];

  constructor(
    inputs: readonly TypedArray[],
    readonly workspace: Workspace,
  ) {
    this.#arrays = inputs.filter((input) => input.byteLength >= SMALLEST_LENT);
  }

  take(bytes: number): Uint8Array | undefined {
    const taken = (takenBy.get(this.workspace) ?? 0) + bytes;
    if (bytes < SMALLEST_LENT || taken > taskBytes() / 2) return undefined;
    takenBy.set(this.workspace, taken);
    const memory = this.workspace(bytes);
    this.#arrays.push(memory);
    return memory;
  }

  has({ buffer, byteOffset }: ArrayBufferView): boolean {
    return this.#arrays.some(
      (array) =>
        array.buffer === buffer && byteOffset >= array.byteOffset && byteOffset < array.byteOffset + array.byteLength,
    );
  }
}

let current: Loan | undefined;

/** The fields of an `NDArray` that is lent. It has no methods, since it is constructed with that class's prototype. */
class LentFields {
  readonly #loan = current;
  readonly #values: TypedArray;
  #copy: TypedArray | undefined;

  /** All share one getter, so that V8 can inline it in a loop over `block.data[i]`. */
  static readonly #data: PropertyDescriptor = {
    enumerable: true,
    get(this: LentFields & NDArray): TypedArray {
      return (this.#copy ??= privateCopy(LentFields.valuesOf(this), this.dtype));
    },
  };

  constructor(values: TypedArray, shape: Shape, dtype: NumericType) {
    this.#values = values;
    Object.assign(Object.defineProperty(this, "data", LentFields.#data), { shape: Object.freeze([...shape]), dtype });
  }

  /** An array's values without a copy, for built-in code that only reads them. */
  static readonly valuesOf = (array: NDArray): TypedArray => {
    if (!(#values in array) || array.#copy) return array.data;
    if (!array.#loan?.isOver) return array.#values;
    throw new DaskError("A function has stored its block on a global. Store a copy of the block's data instead.");
  };
}

export const { valuesOf } = LentFields;

function privateCopy(values: TypedArray, dtype: NumericType): TypedArray {
  const copy = allocateBlock(dtype, [values.length], pooledWorkspace);
  copyBytes(bytesOf(copy), 0, values);
  return copy;
}

/** An array that the user's code may change, and outside `whileLending` also keep. */
export function forUser(block: TypedArray, shape: Shape, dtype: NumericType): NDArray {
  return current?.has(block)
    ? (Reflect.construct(LentFields, [block, shape, dtype], NDArray) as LentFields & NDArray)
    : new NDArray(privateCopy(block, dtype), shape, dtype);
}

/** Where the methods of computed arrays may leave their results. */
export function currentScratch(): Scratch | undefined {
  return current;
}

export function whileLending(inputs: readonly TypedArray[], workspace: Workspace, call: () => TypedArray): TypedArray {
  const [outer, loan] = [current, new Loan(inputs, workspace)];
  current = loan;
  try {
    return withPooledBuffers(inputs, call);
  } finally {
    loan.isOver = true;
    current = outer;
  }
}
