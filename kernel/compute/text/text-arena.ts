import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { STRING } from "../../values/types.ts";
import { Arena, type Primitives } from "../runtime/arena.ts";
import { textInput } from "../runtime/column-inputs.ts";
import { checkExtent } from "../select/take.ts";

/** `assembly/text.wasm.ts` documents each. */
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
  | "integersToText";

/** The bytes of all the rows. */
export function textBytes({ values, offsets, length }: Column): Uint8Array {
  return values.subarray(0, (offsets as Int32Array)[length]) as Uint8Array;
}

/** Writes text, and may return how many rows that is. */
type WriteText = (ends: number, out: number) => number | undefined;

/** An arena for the text of one batch. */
export class TextArena extends Arena<Primitives<Primitive>> {
  constructor(readonly allocateResult: Allocate) {
    super();
  }

  sizedInput(source: Uint8Array): [address: number, length: number] {
    return [this.input(source), source.length];
  }

  textInput(column: Column): [offsets: number, bytes: number, rows: number] {
    return [...textInput(this, column, 0, column.length), column.length];
  }

  /** Gives the array that `fill` writes. */
  array(type: NumericType, length: number, fill: (address: number) => void): TypedArray {
    return this.output(this.allocateResult(type, length), fill);
  }

  /** Gives the column that `write` writes, which has at most so many rows and bytes. */
  text(mostRows: number, mostBytes: number, write: WriteText): Column {
    let length = mostRows;
    const values = this.allocateResult("uint8", checkExtent(mostBytes));
    const offsets = this.array("int32", mostRows + 1, (ends) => {
      this.words[ends / 4] = 0;
      this.output(values, (out) => (length = write(ends, out) ?? mostRows));
    }) as Int32Array;
    return {
      type: STRING,
      length,
      offsets: offsets.subarray(0, length + 1),
      values: values.subarray(0, offsets[length]),
    };
  }

  /** The same for a part of each row of a column. If nothing was cut off, it gives the column itself. */
  shortened(column: Column, write: WriteText): Column {
    const { length: bytes } = textBytes(column);
    const cut = this.text(column.length, bytes, write);
    return cut.values.length === bytes ? column : cut;
  }
}
