import { machineLender } from "../../../simd/machine.ts";
import type { Allocate } from "../../../values/allocate.ts";
import { BatchMachine, type Primitives } from "../../../values/batch-machine.ts";
import type { Column } from "../../../values/column.ts";
import { checkExtent } from "../../../values/take.ts";
import { STRING } from "../../../values/types.ts";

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
  | "choose"
  | "spellIntegers";

/** `assembly/text.wasm.ts` documents each. */
const borrow = machineLender<Primitives<Primitive>>("text");

/** The bytes of all the rows. */
export function textBytes({ values, offsets, length }: Column): Uint8Array {
  return values.subarray(0, (offsets as Int32Array)[length]) as Uint8Array;
}

/** Writes text, and may return how many rows that is. */
type WriteText = (ends: number, out: number) => number | undefined;

/** A machine for the text of one batch. */
export class TextMachine extends BatchMachine<Primitive> {
  constructor(allocate: Allocate) {
    super(borrow(), allocate);
  }

  putSized(source: Uint8Array): [address: number, length: number] {
    return [this.put(source), source.length];
  }

  putText(column: Column): [offsets: number, bytes: number, rows: number] {
    return [this.put(column.offsets as Int32Array), this.put(textBytes(column)), column.length];
  }

  /** Makes room for a column of at most so many rows and bytes, and gives what `write` leaves there. */
  text(rows: number, bytes: number, write: WriteText): Column {
    return this.#readText(...this.#writeText(rows, bytes, write));
  }

  /** The same for a part of each row of a column. If nothing was cut off, nothing is copied out. */
  shortened(column: Column, write: WriteText): Column {
    const { length: bytes } = textBytes(column);
    const [ends, out, rows] = this.#writeText(column.length, bytes, write);
    return this.view("int32", ends, rows + 1)[rows] === bytes ? column : this.#readText(ends, out, rows);
  }

  #writeText(rows: number, bytes: number, write: WriteText): [ends: number, out: number, rows: number] {
    const [ends, out] = [this.room("int32", rows + 1), this.room("uint8", checkExtent(bytes))];
    this.view("int32", ends, 1)[0] = 0;
    return [ends, out, write(ends, out) ?? rows];
  }

  #readText(ends: number, out: number, length: number): Column {
    const offsets = this.read("int32", ends, length + 1) as Int32Array;
    return { type: STRING, length, offsets, values: this.read("uint8", out, offsets[length]) };
  }
}
