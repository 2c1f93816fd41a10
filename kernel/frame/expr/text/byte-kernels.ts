// The functions of text that work on its bytes.
import { isAscii } from "node:buffer";
import { packBits } from "../../../compute/select/bits.ts";
import { checkExtent, decodeDictionary, NO_VALUES } from "../../../compute/select/take.ts";
import { bothValid } from "../../../compute/select/validity.ts";
import { TextArena, textBytes } from "../../../compute/text/text-arena.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Column } from "../../../values/column.ts";
import { byEntry, type Kernel, type KernelSetting, repeated } from "../kernel.ts";
import { changeCase } from "./cases.ts";

/** In the primitive's order. */
const PLACES = ["start", "end", "anywhere"] as const;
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

const LONGEST_INTEGER = 21;

/** Positions past this are past the end of any text. */
export const FARTHEST = 2 ** 31 - 1;

/** A kernel whose result is missing exactly where its argument is. */
function onBytes<Option>(
  compute: (arena: TextArena, column: Column, option: Option) => Pick<Column, "values" | "offsets" | "children">,
): (setting: KernelSetting<Option>) => Kernel {
  return (setting) =>
    byEntry(setting, (column, allocate) => {
      using arena = new TextArena(allocate);
      const { length, validity } = column;
      return { ...compute(arena, column, setting.option), type: setting.type, length, validity };
    });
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
): Pick<Column, "values" | "offsets" | "children"> {
  let offsets: Int32Array | undefined;
  const pieces = arena.text(mostPieces, textBytes(column).length, (...out) => {
    offsets = arena.array("int32", column.length + 1, (lists) => cut(...out, lists)) as Int32Array;
    return offsets[column.length];
  });
  return { values: NO_VALUES, offsets, children: [pieces] };
}

/** Text as float64, if all of it is short and plain. */
export function plainNumbers(column: Column, allowsPoint: boolean, allocate: Allocate): Column | undefined {
  using arena = new TextArena(allocate);
  const { length, validity } = column;
  let isPlain = false;
  const values = arena.array("float64", length, (out) => {
    const present = validity ? arena.input(validity) : 0;
    isPlain = arena.exports.readNumbers(...arena.textInput(column), out, present, Number(allowsPoint)) !== 0;
  });
  return isPlain ? { type: { kind: "float64" }, length, validity, values } : undefined;
}

/** Takes a column that has all the rows, or one that stands for them all. Also gives the bytes of all the rows. */
function putSide(arena: TextArena, side: Column, length: number): { operands: number[]; bytes: number } {
  const [offsets, bytes] = arena.textInput(side);
  const isWhole = side.length === length;
  return { operands: [offsets, bytes, Number(isWhole)], bytes: textBytes(side).length * (isWhole ? 1 : length) };
}

/** Each row's text from the first side where its bit is set, and otherwise from the second. Neither is dictionary-encoded. */
export function chooseText(bits: Uint8Array, sides: readonly Column[], length: number, allocate: Allocate): Column {
  using arena = new TextArena(allocate);
  const [a, b] = sides.map((side) => putSide(arena, side, length));
  return arena.text(length, a.bytes + b.bytes, (...out) =>
    arena.exports.choose(...a.operands, ...b.operands, length, ...out, arena.input(bits)),
  );
}

export const BYTE_KERNELS = {
  countPoints: onBytes((arena, column) => ({
    values: arena.array("int64", column.length, (counts) =>
      arena.exports.countPoints(...arena.textInput(column), counts),
    ),
  })),

  changeCase: onBytes(changeCase),

  countText: onBytes<string>((arena, column, needle) => ({
    values: arena.array("int64", column.length, (counts) =>
      arena.exports.countMatches(...arena.textInput(column), ...arena.sizedInput(Buffer.from(needle)), counts),
    ),
  })),

  padText: onBytes<Pad>((arena, column, { width, side, fillchar }) => {
    const fill = Buffer.alloc(checkExtent(width * Buffer.byteLength(fillchar)), fillchar);
    return arena.text(column.length, textBytes(column).length + column.length * fill.length, (...out) =>
      arena.exports.pad(...arena.textInput(column), ...out, ...arena.sizedInput(fill), width, SIDES.indexOf(side)),
    );
  }),

  matchText: onBytes<Match>((arena, column, { needle, place }) => {
    const flags = arena.array("uint8", column.length, (out) =>
      arena.exports.match(
        ...arena.textInput(column),
        out,
        ...arena.sizedInput(Buffer.from(needle)),
        PLACES.indexOf(place),
      ),
    );
    return { values: packBits(flags as Uint8Array, arena.allocateResult) };
  }),

  sliceText: onBytes<readonly [number, number]>((arena, column, range) => {
    const bytes = textBytes(column);
    return arena.shortened(column, (...out) =>
      arena.exports.slice(...arena.textInput(column), ...out, ...range, Number(isAscii(bytes))),
    );
  }),

  stripText: onBytes<Strip>((arena, column, { characters, left, right }) => {
    return arena.shortened(column, (...out) =>
      arena.exports.strip(
        ...arena.textInput(column),
        ...out,
        ...arena.sizedInput(characterSet(characters)),
        Number(left),
        Number(right),
      ),
    );
  }),

  replaceText: onBytes<readonly [needle: string, by: string]>((arena, column, texts) => {
    const text = arena.textInput(column);
    const [needle, by] = texts.map((each) => arena.sizedInput(Buffer.from(each)));
    const growth = by[1] > needle[1] ? (by[1] - needle[1]) * arena.exports.countMatches(...text, ...needle, 0) : 0;
    return arena.text(column.length, textBytes(column).length + growth, (...out) =>
      arena.exports.replace(...text, ...out, ...needle, ...by),
    );
  }),

  splitText: onBytes<readonly [separator: string, most: number]>((arena, column, [separator, most]) => {
    const [text, needle] = [arena.textInput(column), arena.sizedInput(Buffer.from(separator))];
    const mostPieces = column.length + arena.exports.countMatches(...text, ...needle, 0);
    return listsOf(arena, column, mostPieces, (...out) => arena.exports.split(...text, ...out, ...needle, most));
  }),

  splitWords: onBytes<readonly [blanks: string, most: number]>((arena, column, [blanks, most]) => {
    const [text, set] = [arena.textInput(column), arena.sizedInput(characterSet(blanks))];
    const mostPieces = (textBytes(column).length + column.length) >>> 1;
    return listsOf(arena, column, mostPieces, (...out) => arena.exports.splitWords(...text, ...out, ...set, most));
  }),

  /** The option is how many of the digits follow a point. */
  integerText: onBytes<number | undefined>((arena, { values, length }, scale = 0) =>
    arena.text(length, LONGEST_INTEGER * length, (...out) =>
      arena.exports.integersToText(arena.input(values), length, ...out, scale),
    ),
  ),

  concatText({ allocate }: KernelSetting): Kernel {
    return (args, length) => {
      using arena = new TextArena(allocate);
      const sides = args.map((arg) => decodeDictionary(arg.validity ? repeated(arg, length, allocate) : arg, allocate));
      const [a, b] = sides.map((side) => putSide(arena, side, length));
      const joined = arena.text(length, a.bytes + b.bytes, (...out) =>
        arena.exports.concat(...a.operands, ...b.operands, length, ...out),
      );
      return { ...joined, validity: bothValid(sides[0].validity, sides[1].validity, length, allocate) };
    };
  },
};
