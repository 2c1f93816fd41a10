import { bytesOf, copyBytes } from "../../base/bytes.ts";
import { machineLender } from "../../simd/machine.ts";
import { itemSize, type NumericType, type TypedArray } from "../../simd/numeric-types.ts";
import type { Allocate } from "../../values/allocate.ts";
import { bitmapBytes } from "../../values/bits.ts";
import { encodeDictionary } from "../../values/categories.ts";
import type { Column } from "../../values/column.ts";
import { decodeDictionary, take } from "../../values/take.ts";

/** The values of one group after another, each in its rows' order. A window never reaches across a group's start. */
export interface Runs {
  readonly column: Column;
  /** Where each group begins, and where the last ends. */
  readonly starts: Int32Array;
  readonly allocate: Allocate;
}

type Primitive =
  | `accumulate_${"float64" | "int64" | "uint64"}`
  | "fillRows"
  | "countWindows"
  | "windowSums"
  | "windowExtremes"
  | "windowVariances"
  | "finishWindows";

/** `assembly/` documents each. */
const borrow = machineLender<Record<Primitive, (...args: number[]) => number>>("windows");

/** A machine that holds the layout of some runs, and the copying in and out of it. */
export class RunsMachine implements Disposable {
  readonly #machine = borrow();
  readonly exports = this.#machine.exports;
  readonly validity: number;
  readonly runs: readonly [starts: number, count: number];
  readonly #length: number;
  readonly #allocate: Allocate;

  constructor({ column: { length, validity }, starts, allocate }: Runs) {
    [this.#length, this.#allocate] = [length, allocate];
    this.validity = this.put(validity ?? allocate("uint8", bitmapBytes(length)).fill(255 as never));
    this.runs = [this.put(starts), starts.length - 1];
  }

  put(source: ArrayBufferView): number {
    const address = this.#machine.alloc(source.byteLength);
    this.#machine.write(address, source);
    return address;
  }

  /** Room for an item a row. */
  room(type: NumericType): number {
    return this.#machine.alloc(this.#length * itemSize(type));
  }

  /** The items where they are, valid until more room is made. */
  view(type: NumericType, address: number, length = this.#length): TypedArray {
    return this.#machine.view(type, address, length);
  }

  read(type: NumericType, address: number, length = this.#length): TypedArray {
    const array = this.#allocate(type, length);
    copyBytes(bytesOf(array), 0, this.view(type, address, length));
    return array;
  }

  [Symbol.dispose](): void {
    this.#machine[Symbol.dispose]();
  }
}

/** A copy of some rows. If they are to be coded, it is against a dictionary of their own values alone. */
export function ownRows(column: Column, rows: Int32Array, isCoded = column.dictionary !== undefined): Column {
  const plain = decodeDictionary(take(column, rows));
  return isCoded ? encodeDictionary(plain) : plain;
}
