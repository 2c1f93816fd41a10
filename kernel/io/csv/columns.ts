// Parses columns of a reader's window, each by one call into the machine.
import { isUtf8 } from "node:buffer";
import { isFloat, itemSize, type NumericType } from "../../simd/numeric-types.ts";
import type { Column } from "../../values/column.ts";
import { storageType, TICKS_PER_SECOND } from "../../values/types.ts";
import { type CsvMachine, place, Scratch } from "./machine.ts";
import type { NumberStyle, Reading } from "./readings.ts";
import type { RowReader } from "./rows.ts";

/** The row of the first value that a reading does not fit. */
export type Misfit = number;

const POWER_REACH = 307;
/** Is no byte of UTF-8, so it matches nothing. */
const NO_MARK = 0xff;

let powers: BigUint64Array | undefined;

/** The leading 64 bits of each power of ten, rounded down. */
function powersOfTen(): BigUint64Array {
  return (powers ??= BigUint64Array.from({ length: 2 * POWER_REACH + 1 }, (_, at) => {
    const exponent = at - POWER_REACH;
    const five = 5n ** BigInt(Math.abs(exponent));
    const scaled = exponent < 0 ? (1n << BigInt(64 - 3 * exponent)) / five : five << 64n;
    return scaled >> BigInt(scaled.toString(2).length - 64);
  }));
}

/** Leaves room for a vector store past the end, and keeps the next buffer aligned. */
const padded = (bytes: number): number => (bytes + 47) & ~15;

export class ColumnParser {
  readonly #reader: RowReader;
  readonly #machine: CsvMachine;
  readonly #arena: Scratch;
  readonly #deferred: Scratch;
  readonly #pattern: number;
  #free = 0;

  /** @param readings All that it will be asked to try. */
  constructor(reader: RowReader, missingWords: readonly string[], readings: readonly Reading[]) {
    const { machine } = reader;
    this.#reader = reader;
    this.#machine = machine;
    this.#arena = new Scratch(machine);
    this.#deferred = new Scratch(machine);
    this.#pattern = machine.alloc(readings.reduce((most, { pattern = "" }) => Math.max(most, 3 * pattern.length), 0));
    const words = missingWords.flatMap((word) => [Buffer.of(Buffer.byteLength(word)), Buffer.from(word)]);
    machine.exports.setMissingWords(place(machine, Buffer.concat([...words, Buffer.of(0)])));
    machine.exports.setPowers(place(machine, powersOfTen()), POWER_REACH);
  }

  /** Makes room for so many of the window's columns. Those parsed before are lost. */
  begin(columns: number): void {
    const { rows, bytes } = this.#reader;
    this.#deferred.reserve(4 * rows);
    this.#free = this.#arena.reserve(bytes + columns * (padded(8 * rows + 4) + padded(rows / 8) + padded(0) + 16));
  }

  /** The column is a view into the machine. */
  parse(column: number, reading: Reading): Column | Misfit {
    const machine = this.#machine;
    const { rows } = this.#reader;
    const { type } = reading;
    const values = this.#take(8 * rows + 4);
    const validityAt = this.#take(rows / 8);
    machine.exports.aim(this.#reader.entry(0, column), rows, values, validityAt);
    const parsed = this.#run(column, reading, values);
    const bits = (address: number): Uint8Array => new Uint8Array(machine.bytes.buffer, address, (rows + 7) >> 3);
    const validity = machine.exports.missingCount.value > 0 ? bits(validityAt) : undefined;

    if (reading.parser === "text") {
      const offsets = machine.view("int32", values, rows + 1) as Int32Array;
      const text = new Uint8Array(machine.bytes.buffer, this.#take(offsets[parsed]), offsets[parsed]);
      if (isUtf8(text)) return parsed < rows ? parsed : { type, length: rows, validity, values: text, offsets };
      return offsets.findIndex((offset, row) => !isUtf8(text.subarray(offset, offsets[row + 1])));
    }
    if (parsed < rows) return parsed;
    const view = type.kind === "bool" ? bits(values) : machine.view(storageType(type) as NumericType, values, rows);
    return { type, length: rows, validity, values: view };
  }

  /** Like `parse`, but keeps nothing. */
  findMisfit(column: number, reading: Reading): Misfit | undefined {
    const free = this.#free;
    const result = this.parse(column, reading);
    this.#free = free;
    return typeof result === "number" ? result : undefined;
  }

  #take(bytes: number): number {
    const address = this.#free;
    this.#free += padded(bytes);
    return address;
  }

  /** Returns the number of rows that fit. */
  #run(column: number, reading: Reading, values: number): number {
    const { exports, bytes } = this.#machine;
    const { type } = reading;
    switch (reading.parser) {
      case "text":
        return exports.parseText(this.#free);
      case "nothing":
        bytes.fill(0, values, values + 8 * this.#reader.rows);
        return exports.parseNothing();
      case "bool":
        return exports.parseBooleans(reading.isDeclared ?? false);
      case "time":
        bytes.write(`${reading.pattern}\0`, this.#pattern);
        return exports.parseTimes(this.#pattern, type.kind === "timestamp" ? Number(TICKS_PER_SECOND[type.unit]) : 0);
      case "number":
        return this.#parseNumbers(column, reading, values);
    }
  }

  #parseNumbers(column: number, reading: Reading, values: number): number {
    const { exports } = this.#machine;
    const kind = reading.type.kind as NumericType;
    const [decimal, thousands] = reading.style as NumberStyle;
    exports.setNumberStyle(decimal.charCodeAt(0) || NO_MARK, thousands.charCodeAt(0) || 0, reading.isDeclared ?? false);
    if (!isFloat(kind)) {
      const isSigned = kind.startsWith("int");
      const parsed = exports.parseIntegers(isSigned);
      return itemSize(kind) < 8 ? exports.narrowIntegers(parsed, itemSize(kind), isSigned) : parsed;
    }
    const parsed = exports.parseFloats(this.#deferred.address);
    for (const row of this.#machine.view("int32", this.#deferred.address, exports.deferredCount.value) as Int32Array) {
      const field = this.#reader.field(row, column).toString();
      const numeral = field.replace(/[^\de+-]/gi, (mark) => (mark === decimal ? "." : ""));
      this.#machine.bytes.writeDoubleLE(Number(numeral), values + 8 * row);
    }
    if (kind === "float32") exports.narrowFloats(parsed);
    return parsed;
  }
}
