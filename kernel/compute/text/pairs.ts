// The functions of two columns of text. Each side has all the rows, or one that stands for them all. Neither is
// dictionary-encoded, and their validity is left to the caller.
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { TextArena, textBytes } from "./text-arena.ts";

function sidesInput(arena: TextArena, sides: readonly Column[], length: number): number[] {
  return [...sides.flatMap((side) => [...arena.textInput(side).slice(0, 2), Number(side.length === length)]), length];
}

function bytesOfBoth(sides: readonly Column[], length: number): number {
  return sides.reduce((total, side) => total + textBytes(side).length * (side.length === length ? 1 : length), 0);
}

/** Gives -1, 0 or 1 for each row. */
export function compareTexts(sides: readonly Column[], length: number, allocate: Allocate): Column {
  using arena = new TextArena(allocate);
  const values = arena.array("int8", length, (signs) =>
    arena.exports.compareTexts(...sidesInput(arena, sides, length), signs),
  );
  return { type: { kind: "int8" }, length, values };
}

export function concatTexts(sides: readonly Column[], length: number, allocate: Allocate): Column {
  using arena = new TextArena(allocate);
  return arena.text(length, bytesOfBoth(sides, length), (...out) =>
    arena.exports.concat(...sidesInput(arena, sides, length), ...out),
  );
}

/** Each row's text from the first side where its bit is set, and otherwise from the second. */
export function chooseText(bits: Uint8Array, sides: readonly Column[], length: number, allocate: Allocate): Column {
  using arena = new TextArena(allocate);
  return arena.text(length, bytesOfBoth(sides, length), (...out) =>
    arena.exports.choose(...sidesInput(arena, sides, length), ...out, arena.input(bits)),
  );
}
