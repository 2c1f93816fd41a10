import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { Arena, type Primitives } from "../runtime/arena.ts";
import { textInput } from "../runtime/column-inputs.ts";
import { textOutput, type WriteText } from "./output.ts";

/** `assembly/text.wasm.ts` documents each. */
type Primitive =
  | "countPoints"
  | "changeCase"
  | "pad"
  | "match"
  | "search"
  | "slice"
  | "strip"
  | "countMatches"
  | "replace"
  | "split"
  | "splitWords"
  | "setPowers"
  | "readNumbers"
  | "compareTexts"
  | "concat"
  | "choose"
  | "integersToText";

/** The bytes of all the rows. */
export function textBytes({ values, offsets, length }: Column): Uint8Array {
  return values.subarray(0, (offsets as Int32Array)[length]) as Uint8Array;
}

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

  text(mostRows: number, mostBytes: number, write: WriteText): Column {
    return textOutput(this, this.allocateResult, mostRows, mostBytes, write);
  }

  /** The same for a part of each row of a column. If nothing was cut off, it gives the column itself. */
  shortened(column: Column, write: WriteText): Column {
    const { length: bytes } = textBytes(column);
    const cut = this.text(column.length, bytes, write);
    return cut.values.length === bytes ? column : cut;
  }
}
