// The functions of one column of text that work on its bytes. None takes a dictionary-encoded column.
import { isAscii } from "node:buffer";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { BOOL, type DataType, INT64, STRING } from "../../values/types.ts";
import { packBits } from "../select/bits.ts";
import { checkExtent } from "../select/gather.ts";
import { NO_VALUES } from "../select/take.ts";
import { encodeTexts } from "./strings.ts";
import { TextArena, textBytes } from "./text-arena.ts";

/** In the primitive's order. */
const PLACES = ["start", "end", "whole"] as const;
const SIDES = ["left", "right", "both", "after sign"] as const;

export interface Pad {
  readonly width: number;
  readonly side: (typeof SIDES)[number];
  readonly fillchar: string;
}

export interface Match {
  readonly needle: string;
  readonly place: (typeof PLACES)[number];
}

export interface Strip {
  readonly characters: string;
  readonly left: boolean;
  readonly right: boolean;
}

export const STRINGS: DataType = { kind: "list", item: STRING };

/** Its result is missing exactly where its argument is. */
export type TextFunction<Option> = (column: Column, option: Option, allocate: Allocate) => Column;

type Contents = Pick<Column, "values" | "offsets" | "children">;

function onBytes<Option>(
  type: DataType,
  compute: (arena: TextArena, column: Column, option: Option) => Contents,
): TextFunction<Option> {
  return (column, option, allocate) => {
    using arena = new TextArena(allocate);
    return { ...compute(arena, column, option), type, length: column.length, validity: column.validity };
  };
}

function characterSet(characters: string): Buffer {
  const set = Buffer.concat([Buffer.alloc(256), Buffer.from(characters)]);
  for (const character of characters) set[Buffer.from(character)[0]] = 1;
  return set;
}

/** The lists of pieces that `cut` writes. */
function listsOf(
  arena: TextArena,
  column: Column,
  mostPieces: number,
  cut: (ends: number, out: number, lists: number) => void,
): Contents {
  let offsets: Int32Array | undefined;
  const pieces = arena.text(mostPieces, textBytes(column).length, (...out) => {
    offsets = arena.array("int32", column.length + 1, (lists) => cut(...out, lists)) as Int32Array;
    return offsets[column.length];
  });
  return { values: NO_VALUES, offsets, children: [pieces] };
}

export const countPoints = onBytes(INT64, (arena, column) => ({
  values: arena.array("int64", column.length, (counts) =>
    arena.exports.countPoints(...arena.textInput(column), counts),
  ),
}));

export const countText = onBytes<string>(INT64, (arena, column, needle) => ({
  values: arena.array("int64", column.length, (counts) =>
    arena.exports.countMatches(...arena.textInput(column), ...arena.sizedInput(Buffer.from(needle)), counts),
  ),
}));

export const padText = onBytes<Pad>(STRING, (arena, column, { width, side, fillchar }) => {
  const fill = Buffer.alloc(checkExtent(width * Buffer.byteLength(fillchar)), fillchar);
  return arena.text(column.length, textBytes(column).length + column.length * fill.length, (...out) =>
    arena.exports.pad(...arena.textInput(column), ...out, ...arena.sizedInput(fill), width, SIDES.indexOf(side)),
  );
});

export const matchText = onBytes<Match>(BOOL, (arena, column, { needle, place }) => {
  const flags = arena.allocate("uint8", column.length) as Uint8Array;
  const sought = arena.sizedInput(Buffer.from(needle));
  arena.exports.match(...arena.textInput(column), flags.byteOffset, ...sought, PLACES.indexOf(place));
  return { values: packBits(flags, arena.allocateResult) };
});

/** Whether a row holds all the needles of some list, one after another. No list or needle is empty. */
export const searchText = onBytes<readonly (readonly string[])[]>(BOOL, (arena, column, lists) => {
  const [text, flags] = [arena.textInput(column), (arena.allocate("uint8", column.length) as Uint8Array).fill(0)];
  for (const needles of lists) {
    const sought = arena.textInput({ ...encodeTexts(needles), type: STRING, length: needles.length });
    arena.exports.search(...text, flags.byteOffset, ...sought);
  }
  return { values: packBits(flags, arena.allocateResult) };
});

export const sliceText = onBytes<readonly [number, number]>(STRING, (arena, column, range) => {
  const bytes = textBytes(column);
  return arena.shortened(column, (...out) =>
    arena.exports.slice(...arena.textInput(column), ...out, ...range, Number(isAscii(bytes))),
  );
});

export const stripText = onBytes<Strip>(STRING, (arena, column, { characters, left, right }) => {
  return arena.shortened(column, (...out) =>
    arena.exports.strip(
      ...arena.textInput(column),
      ...out,
      ...arena.sizedInput(characterSet(characters)),
      Number(left),
      Number(right),
    ),
  );
});

export const replaceText = onBytes<readonly [needle: string, by: string]>(STRING, (arena, column, texts) => {
  const text = arena.textInput(column);
  const [needle, by] = texts.map((each) => arena.sizedInput(Buffer.from(each)));
  const growth = by[1] > needle[1] ? (by[1] - needle[1]) * arena.exports.countMatches(...text, ...needle, 0) : 0;
  return arena.text(column.length, textBytes(column).length + growth, (...out) =>
    arena.exports.replace(...text, ...out, ...needle, ...by),
  );
});

export const splitText = onBytes<readonly [separator: string, most: number]>(
  STRINGS,
  (arena, column, [separator, most]) => {
    const [text, needle] = [arena.textInput(column), arena.sizedInput(Buffer.from(separator))];
    const mostPieces = column.length + arena.exports.countMatches(...text, ...needle, 0);
    return listsOf(arena, column, mostPieces, (...out) => arena.exports.split(...text, ...out, ...needle, most));
  },
);

export const splitWords = onBytes<readonly [blanks: string, most: number]>(STRINGS, (arena, column, [blanks, most]) => {
  const [text, set] = [arena.textInput(column), arena.sizedInput(characterSet(blanks))];
  const mostPieces = (textBytes(column).length + column.length) >>> 1;
  return listsOf(arena, column, mostPieces, (...out) => arena.exports.splitWords(...text, ...out, ...set, most));
});
