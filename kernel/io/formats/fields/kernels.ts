// The kernels that parse and format text. The folders named assembly/ say what each does.
import type { instantiate } from "#dist/compute.js";
import { Arena } from "../../../compute/runtime/arena.ts";
import { currentRuntime } from "../../../compute/runtime/runtime.ts";

/** The module's exports, as its compiler declares them for bindings. We call them bare, so an object is its address. */
type Declared = Awaited<ReturnType<typeof instantiate>>;
type Bare<Value> = Value extends object | null ? number : Value;
type Kernels = {
  [Name in keyof Declared]: Declared[Name] extends (...args: infer Args) => infer Result
    ? (...args: { [At in keyof Args]: Bare<Args[At]> }) => Bare<Result>
    : Declared[Name];
};

export const LF = 10;
export const CR = 13;

/** An arena with an instance of the module to itself, since parsers and formatters keep their settings in globals. */
export class TextFormatArena extends Arena<Kernels> {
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
export function setPowers(arena: TextFormatArena): void {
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
