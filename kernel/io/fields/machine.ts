// What the WebAssembly modules for CSV and JSON have in common. assembly/ says what each export does.
import type { Machine } from "../../simd/machine.ts";

export interface Counter {
  readonly value: number;
}

export interface FieldExports {
  readonly consumed: Counter;
  readonly badCount: Counter;
  faultList(): number;

  setMissingWords(address: number, firstName: number): void;
  setMissingNumbers(address: number, count: number): void;
  setNumberStyle(decimal: number, thousands: number, isDeclared: boolean, noLoneGroup: boolean, noCodes: boolean): void;
  setPowers(address: number, reach: number): void;
  aim(entry: number, stride: number, rows: number, values: number, validity: number): void;
  parseNothing(): number;
  parseBooleans(takesDigits: boolean): number;
  parseIntegers(isSigned: boolean): number;
  parseFloats(deferred: number): number;
  parseTimes(pattern: number, ticksPerSecond: number): number;
  parseText(text: number): number;
  narrowIntegers(rows: number, size: number, isSigned: boolean): number;
  narrowFloats(rows: number): number;
  readonly missingCount: Counter;
  readonly deferredCount: Counter;
}

export const LF = 10;
export const CR = 13;

/** Memory in a machine that is used again and again, and moves only to grow. */
export class Scratch {
  address = 0;
  #size = -1;

  constructor(readonly machine: Machine<object>) {}

  /** Returns the address. What the memory held is lost if it must grow. */
  reserve(bytes: number): number {
    if (bytes > this.#size) {
      this.#size = Math.ceil(bytes * 1.25);
      this.address = this.machine.alloc(this.#size);
    }
    return this.address;
  }
}

/** Copies bytes into the machine, and returns their address. */
export function place(machine: Machine<object>, bytes: ArrayBufferView): number {
  const address = machine.alloc(bytes.byteLength);
  machine.write(address, bytes);
  return address;
}

/** The least float is about ten to the -324. */
const POWER_REACH = 324;

let powers: BigUint64Array | undefined;

/** Gives the machine the leading 128 bits of each power of ten, rounded down. */
export function setPowers(machine: Machine<Pick<FieldExports, "setPowers">>): void {
  powers ??= BigUint64Array.from(
    Array.from({ length: 2 * POWER_REACH + 1 }, (_, at) => wordsOfPower(at - POWER_REACH)).flat(),
  );
  machine.exports.setPowers(place(machine, powers), POWER_REACH);
}

function wordsOfPower(exponent: number): bigint[] {
  const five = 5n ** BigInt(Math.abs(exponent));
  const scaled = exponent < 0 ? (1n << BigInt(128 - 3 * exponent)) / five : five << 128n;
  const leading = scaled >> BigInt(scaled.toString(2).length - 128);
  return [BigInt.asUintN(64, leading), leading >> 64n];
}
