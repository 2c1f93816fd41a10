// The powers of ten by which floats are read and written.
import type { Arena } from "../runtime/arena.ts";

/** The least float is about ten to the -324. */
const POWER_REACH = 324;

let powers: BigUint64Array | undefined;

/** Gives the arena the leading 128 bits of each power of ten, rounded down. */
export function setPowers(arena: Arena<{ setPowers(address: number, reach: number): unknown }>): void {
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
