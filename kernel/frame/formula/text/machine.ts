import { bytesOf, copyBytes } from "../../../base/bytes.ts";
import { machineLender } from "../../../simd/machine.ts";
import { itemSize, type NumericType, type TypedArray } from "../../../simd/numeric-types.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Column } from "../../../values/column.ts";
import { checkExtent } from "../../../values/take.ts";
import { STRING } from "../build.ts";

type Primitive =
  | "countPoints"
  | "changeCase"
  | "pad"
  | "match"
  | "slice"
  | "strip"
  | "countMatches"
  | "replace"
  | "split"
  | "splitWords"
  | "readNumbers"
  | "concat"
  | "spellIntegers";

/** `assembly/text.wasm.ts` documents each. */
const borrow = machineLender<Record<Primitive, (...args: number[]) => number>>("text");

/** The bytes of all the rows. */
export function textBytes({ values, offsets, length }: Column): Uint8Array {
  return values.subarray(0, (offsets as Int32Array)[length]) as Uint8Array;
}

/** A machine for the text of one batch, and the copying in and out of it. */
export class TextMachine implements Disposable {
  readonly #machine = borrow();
  readonly exports = this.#machine.exports;

  constructor(readonly allocate: Allocate) {}

  put(source: ArrayBufferView): [address: number, length: number] {
    const address = this.#machine.alloc(source.byteLength);
    this.#machine.write(address, source);
    return [address, source.byteLength];
  }

  putText(column: Column): [offsets: number, bytes: number, rows: number] {
    return [this.put(column.offsets as Int32Array)[0], this.put(textBytes(column))[0], column.length];
  }

  /** Makes room for an array, and gives what `fill` leaves there. */
  array(type: NumericType, length: number, fill: (address: number) => void): TypedArray {
    const address = this.#machine.alloc(length * itemSize(type));
    fill(address);
    return this.read(type, address, length);
  }

  /** The same for a column of at most so many rows and bytes. `fill` may return how many rows it wrote. */
  text(rows: number, bytes: number, fill: (ends: number, out: number) => number | undefined): Column {
    const [ends, out] = [this.#machine.alloc(4 * (rows + 1)), this.#machine.alloc(checkExtent(bytes))];
    this.#machine.view("int32", ends, 1)[0] = 0;
    const length = fill(ends, out) ?? rows;
    const offsets = this.read("int32", ends, length + 1) as Int32Array;
    return { type: STRING, length, offsets, values: this.read("uint8", out, offsets[length]) };
  }

  read(type: NumericType, address: number, length: number): TypedArray {
    const array = this.allocate(type, length);
    copyBytes(bytesOf(array), 0, this.#machine.view(type, address, length));
    return array;
  }

  [Symbol.dispose](): void {
    this.#machine[Symbol.dispose]();
  }
}
