// Parses columns of fields that a reader has listed in its arena, each by one call.
import { isUtf8 } from "node:buffer";
import { Reusable } from "../../../compute/runtime/operand.ts";
import { setPowers } from "../../../compute/text/powers.ts";
import type { Column } from "../../../values/column.ts";
import { isFloat, itemSize, type NumericType } from "../../../values/numeric-types.ts";
import { storageType, TICKS_PER_SECOND } from "../../../values/types.ts";
import type { CandidateType, NumberStyle } from "./candidate-types.ts";
import { shortened } from "./input.ts";
import type { TextFormatArena } from "./kernels.ts";
import { type MissingValues, NONE_MISSING, setMissingNumbers, setMissingWords } from "./missing.ts";
import { LONGEST_DATE_FORMAT } from "./options.ts";

/** Where a column's fields are listed. A row's entry is the address before its field, then the address after. */
export interface Fields {
  readonly entry: number;
  readonly stride: number;
  readonly rows: number;
}

/** The row of the first value that a candidate does not fit. */
export type Misfit = number;

/** Is no byte of UTF-8, so it matches nothing. */
const NO_MARK = 0xff;
/** A `dateFormat` of the most characters that are allowed, as UTF-8, with a clock and a zone. */
const LONGEST_PATTERN = 3 * LONGEST_DATE_FORMAT + 8;

/** Leaves room for a vector store past the end, and keeps the next buffer aligned. */
const padded = (bytes: number): number => (bytes + 47) & ~15;

function fieldAt(memory: Buffer, entry: number): Buffer {
  return memory.subarray(memory.readUInt32LE(entry) + 1, memory.readUInt32LE(entry + 4));
}

export class ColumnParser {
  readonly #columns: Reusable;
  readonly #deferred: Reusable;
  readonly #pattern: number;
  #free = 0;

  /** @param parseText The format's own parser of text, which undoes its quoting. */
  constructor(
    private readonly arena: TextFormatArena,
    private readonly parseText: (text: number) => number,
    missing: MissingValues = NONE_MISSING,
  ) {
    this.#columns = new Reusable(arena);
    this.#deferred = new Reusable(arena);
    this.#pattern = arena.alloc(LONGEST_PATTERN);
    setMissingWords(arena, missing);
    setMissingNumbers(arena, missing);
    setPowers(arena);
  }

  /** Makes room for columns of these lengths, with so much text in all. Those parsed before are lost. */
  begin(lengths: readonly number[], textBytes: number): void {
    const bytesFor = (rows: number): number => padded(8 * rows + 4) + padded(rows / 8) + padded(0) + 16;
    this.#deferred.reserve(4 * lengths.reduce((most, rows) => Math.max(most, rows), 0));
    this.#free = this.#columns.reserve(lengths.reduce((bytes, rows) => bytes + bytesFor(rows), textBytes));
  }

  /** Room for the values and the validity of one of those columns. */
  takeBuffers(rows: number): [values: number, validity: number] {
    return [this.#take(8 * rows + 4), this.#take(rows / 8)];
  }

  /** A field as a message shows it. */
  show({ entry, stride }: Fields, row: number): string {
    return shortened(fieldAt(this.arena.bytes, entry + row * stride));
  }

  /** The column is a view into the arena. */
  parse(fields: Fields, candidate: CandidateType): Column | Misfit {
    const arena = this.arena;
    const { rows } = fields;
    const { type } = candidate;
    const [values, validityAt] = this.takeBuffers(rows);
    const parsed = this.#run(fields, candidate, values, validityAt);
    const bits = (address: number): Uint8Array => new Uint8Array(arena.bytes.buffer, address, (rows + 7) >> 3);
    const validity = arena.exports.missingCount.value > 0 ? bits(validityAt) : undefined;

    if (candidate.parser === "text") {
      const offsets = arena.view("int32", values, rows + 1) as Int32Array;
      const text = new Uint8Array(arena.bytes.buffer, this.#take(offsets[parsed]), offsets[parsed]);
      if (isUtf8(text)) return parsed < rows ? parsed : { type, length: rows, validity, values: text, offsets };
      return offsets.findIndex((offset, row) => !isUtf8(text.subarray(offset, offsets[row + 1])));
    }
    if (parsed < rows) return parsed;
    const view = type.kind === "bool" ? bits(values) : arena.view(storageType(type) as NumericType, values, rows);
    return { type, length: rows, validity, values: view };
  }

  /** Like `parse`, for any candidate but text, and keeps nothing. */
  findMisfit(fields: Fields, candidate: CandidateType): Misfit | undefined {
    const free = this.#free;
    const parsed = this.#run(fields, candidate, ...this.takeBuffers(fields.rows));
    this.#free = free;
    return parsed < fields.rows ? parsed : undefined;
  }

  #take(bytes: number): number {
    const address = this.#free;
    this.#free += padded(bytes);
    return address;
  }

  /** Returns the number of rows that fit. */
  #run(fields: Fields, candidate: CandidateType, values: number, validity: number): number {
    const { exports, bytes } = this.arena;
    const { type } = candidate;
    exports.aim(fields.entry, fields.stride, fields.rows, values, validity);
    switch (candidate.parser) {
      case "text":
        return this.parseText(this.#free);
      case "nothing":
        bytes.fill(0, values, values + fields.rows);
        return exports.parseNothing();
      case "bool":
        return exports.parseBooleans(candidate.isDeclared ?? false);
      case "time":
        bytes.write(`${candidate.pattern}\0`, this.#pattern);
        return exports.parseTimes(this.#pattern, type.kind === "timestamp" ? Number(TICKS_PER_SECOND[type.unit]) : 0);
      case "number":
        return this.#parseNumbers(fields, candidate, values);
    }
  }

  #parseNumbers(fields: Fields, candidate: CandidateType, values: number): number {
    const { exports } = this.arena;
    const kind = candidate.type.kind as NumericType;
    const [decimal, thousands] = candidate.style as NumberStyle;
    const { isDeclared = false, refusesLoneGroup = false, refusesCodes = false } = candidate;
    exports.setNumberStyle(
      decimal.charCodeAt(0) || NO_MARK,
      thousands.charCodeAt(0) || 0,
      isDeclared,
      refusesLoneGroup,
      refusesCodes,
    );
    if (!isFloat(kind)) {
      const isSigned = kind.startsWith("int");
      const parsed = exports.parseIntegers(isSigned);
      return itemSize(kind) < 8 ? exports.narrowIntegers(parsed, itemSize(kind), isSigned) : parsed;
    }
    const parsed = exports.parseFloats(this.#deferred.address);
    for (let at = 0, count = exports.deferredCount.value; at < count; at++) {
      const signed = this.arena.bytes.readInt32LE(this.#deferred.address + 4 * at);
      const row = signed < 0 ? ~signed : signed;
      const field = fieldAt(this.arena.bytes, fields.entry + row * fields.stride).toString();
      const size = Number(field.replace(/(?<!e)[+-]|[^\de+-]/gi, (mark) => (mark === decimal ? "." : "")));
      // No deferred numeral is zero, so either of these is out of a float's range.
      if (size === 0 || size === Infinity) return row;
      this.arena.bytes.writeDoubleLE(signed < 0 ? -size : size, values + 8 * row);
    }
    return kind === "float32" ? exports.narrowFloats(parsed) : parsed;
  }
}
