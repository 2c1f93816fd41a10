import { bytesOf, copyBytes } from "../base/bytes.ts";
import type { Machine } from "../simd/machine.ts";
import { itemSize, type NumericType, type TypedArray } from "../simd/numeric-types.ts";
import type { Allocate } from "./allocate.ts";

/** The exports of a module whose functions take and give only numbers. */
export type Primitives<Name extends string> = Record<Name, (...args: number[]) => number>;

/** A borrowed machine that works on whole arrays of a batch, and the copying in and out of it. */
export class BatchMachine<Name extends string> implements Disposable {
  readonly exports: Primitives<Name>;

  /** @param allocate Where results are read to. */
  constructor(
    private readonly machine: Machine<Primitives<Name>>,
    readonly allocate: Allocate,
  ) {
    this.exports = machine.exports;
  }

  /** The address of uncleared memory for so many items. */
  room(type: NumericType, length: number): number {
    return this.machine.alloc(length * itemSize(type));
  }

  put(source: ArrayBufferView): number {
    const address = this.machine.alloc(source.byteLength);
    this.machine.write(address, source);
    return address;
  }

  /** The items where they are, valid until more room is made. */
  view(type: NumericType, address: number, length: number): TypedArray {
    return this.machine.view(type, address, length);
  }

  read(type: NumericType, address: number, length: number): TypedArray {
    const array = this.allocate(type, length);
    copyBytes(bytesOf(array), 0, this.view(type, address, length));
    return array;
  }

  /** Makes room for an array, and gives what `fill` leaves there. */
  array(type: NumericType, length: number, fill: (address: number) => void): TypedArray {
    const address = this.room(type, length);
    fill(address);
    return this.read(type, address, length);
  }

  [Symbol.dispose](): void {
    this.machine[Symbol.dispose]();
  }
}
