// The parser's WebAssembly module. assembly/ says what each export does.
import { type Machine, machineLender } from "../../simd/machine.ts";

interface Counter {
  readonly value: number;
}

interface CsvExports {
  setDialect(sep: number, isSpaced: boolean, hasTrailer: boolean): void;
  splitRow(start: number, end: number, isLast: boolean, entry: number, room: number): number;
  listRows(
    start: number,
    end: number,
    isLast: boolean,
    width: number,
    list: number,
    bad: number,
    badRoom: number,
    skipsBad: boolean,
  ): number;
  readonly fieldCount: Counter;
  readonly stride: Counter;
  readonly consumed: Counter;
  readonly badCount: Counter;

  setMissingWords(address: number): void;
  setNumberStyle(decimal: number, thousands: number, isDeclared: boolean): void;
  setPowers(address: number, reach: number): void;
  aim(entry: number, rows: number, values: number, validity: number): void;
  parseNothing(): number;
  parseBooleans(takesDigits: boolean): number;
  parseIntegers(isSigned: boolean): number;
  parseFloats(deferred: number): number;
  parseTimes(pattern: number, ticksPerSecond: number): number;
  parseText(text: number): number;
  narrowIntegers(rows: number, size: number, isSigned: boolean): number;
  narrowFloats(rows: number): void;
  readonly missingCount: Counter;
  readonly deferredCount: Counter;
}

export type CsvMachine = Machine<CsvExports>;

export const lendMachine = machineLender<CsvExports>("csv");

/** The field count of a row whose quote is not closed where its field ends. */
export const BAD_QUOTE = -1;

export const LF = 10;
export const CR = 13;

/** Memory in a machine that is used again and again, and moves only to grow. */
export class Scratch {
  address = 0;
  #size = -1;

  constructor(readonly machine: CsvMachine) {}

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
export function place(machine: CsvMachine, bytes: ArrayBufferView): number {
  const address = machine.alloc(bytes.byteLength);
  machine.write(address, bytes);
  return address;
}
