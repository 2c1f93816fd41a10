import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { itemSize, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import { encodeDictionary } from "../hash/categories.ts";
import { Arena, type Primitives } from "../runtime/arena.ts";
import { bitmapBytes } from "../select/bits.ts";
import { decodeDictionary, take } from "../select/take.ts";

/** The values of one group after another, each in its rows' order. A window never reaches across a group's start. */
export interface Runs {
  readonly column: Column;
  /** Where each group begins, and where the last ends. */
  readonly starts: Int32Array;
  readonly allocate: Allocate;
}

/** The group of each row, for rows whose groups are mixed. */
export interface Groups {
  readonly ids: Int32Array;
  readonly count: number;
}

/** `assembly/` documents each. */
type Primitive =
  | `accumulate_${"float64" | "int64" | "uint64"}`
  | "accumulateDecimals"
  | "accumulateIntegers"
  | "fillRows"
  | "countWindows"
  | "windowSums"
  | "windowExtremes"
  | "windowVariances"
  | "finishWindows";

/** An arena that holds the layout of some runs. Its arrays have an item a row, unless told otherwise. */
export class RunsArena extends Arena<Primitives<Primitive>> {
  /** A copy, which a kernel may change. */
  readonly validity: number;
  readonly runs: readonly [starts: number, count: number];
  readonly #length: number;
  readonly #allocateResult: Allocate;

  constructor({ column: { length, validity }, starts, allocate }: Runs) {
    super();
    this.#length = length;
    this.#allocateResult = allocate;
    this.validity = validity
      ? this.copyIn(validity)
      : this.allocate("uint8", bitmapBytes(length)).fill(255 as never).byteOffset;
    this.runs = [this.input(starts), starts.length - 1];
  }

  allocItems(type: NumericType, length = this.#length): number {
    return this.alloc(length * itemSize(type));
  }

  override view(type: NumericType, address: number, length = this.#length): TypedArray {
    return super.view(type, address, length);
  }

  read(type: NumericType, address: number, length = this.#length): TypedArray {
    return this.copyOut(address, this.#allocateResult(type, length));
  }
}

/** A copy of some rows. If they are to be coded, it is against a dictionary of their own values alone. */
export function ownRows(column: Column, rows: Int32Array, isCoded = column.dictionary !== undefined): Column {
  const plain = decodeDictionary(take(column, rows));
  return isCoded ? encodeDictionary(plain) : plain;
}
