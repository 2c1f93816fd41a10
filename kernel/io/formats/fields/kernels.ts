// What the WebAssembly modules for CSV and JSON have in common. assembly/ says what each export does.
import { Arena } from "../../../compute/runtime/arena.ts";
import { currentRuntime } from "../../../compute/runtime/runtime.ts";

export interface Counter {
  readonly value: number;
}

export interface FieldExports {
  readonly badCount: Counter;
  readonly faults: Counter;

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
  narrowIntegers(rows: number, size: number, isSigned: boolean): number;
  narrowFloats(rows: number): number;
  readonly missingCount: Counter;
  readonly deferredCount: Counter;
}

export const LF = 10;
export const CR = 13;

/** An arena with an instance of the module to itself, since parsers and formatters keep their settings in globals. */
export class TextFormatArena<Exports extends object> extends Arena<Exports & { openInstance(arena: number): void }> {
  #isOpen = true;

  constructor() {
    const runtime = currentRuntime();
    super(runtime, runtime.idleInstances.pop() ?? runtime.instantiate());
    this.exports.openInstance(this.id);
  }

  override [Symbol.dispose](): void {
    if (this.#isOpen) this.runtime.idleInstances.push(this.exports);
    this.#isOpen = false;
    super[Symbol.dispose]();
  }
}

/** The least float is about ten to the -324. */
const POWER_REACH = 324;

let powers: BigUint64Array | undefined;

/** Gives the arena the leading 128 bits of each power of ten, rounded down. */
export function setPowers(arena: Arena<Pick<FieldExports, "setPowers">>): void {
  powers ??= BigUint64Array.from(
    Array.from({ length: 2 * POWER_REACH + 1 }, (_, at) => wordsOfPower(at - POWER_REACH)).flat(),
  );
  arena.exports.setPowers(arena.copyIn(powers), POWER_REACH);
}

function wordsOfPower(exponent: number): bigint[] {
  const five = 5n ** BigInt(Math.abs(exponent));
  const scaled = exponent < 0 ? (1n << BigInt(128 - 3 * exponent)) / five : five << 128n;
  const leading = scaled >> BigInt(scaled.toString(2).length - 128);
  return [BigInt.asUintN(64, leading), leading >> 64n];
}
