// The functions of text that work on its bytes.
import { isAscii } from "node:buffer";
import type { Allocate } from "../../../values/allocate.ts";
import { packBits } from "../../../values/bits.ts";
import type { Column } from "../../../values/column.ts";
import { checkExtent, decodeDictionary, NO_VALUES } from "../../../values/take.ts";
import { bothValid } from "../../../values/validity.ts";
import { byEntry, type Kernel, type KernelSetting, repeated } from "../kernel.ts";
import { changeCase } from "./cases.ts";
import { textBytes, TextMachine } from "./machine.ts";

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
  compute: (machine: TextMachine, column: Column, option: Option) => Pick<Column, "values" | "offsets" | "children">,
): (setting: KernelSetting<Option>) => Kernel {
  return (setting) =>
    byEntry(setting, (column, allocate) => {
      using machine = new TextMachine(allocate);
      const { length, validity } = column;
      return { ...compute(machine, column, setting.option), type: setting.type, length, validity };
    });
}

function characterSet(characters: string): Buffer {
  const set = Buffer.concat([Buffer.alloc(256), Buffer.from(characters)]);
  for (const character of characters) set[Buffer.from(character)[0]] = 1;
  return set;
}

/** The lists of pieces that `cut` writes. */
function listsOf(
  machine: TextMachine,
  column: Column,
  mostPieces: number,
  cut: (ends: number, out: number, lists: number) => void,
): Pick<Column, "values" | "offsets" | "children"> {
  let offsets: Int32Array | undefined;
  const pieces = machine.text(mostPieces, textBytes(column).length, (...out) => {
    offsets = machine.array("int32", column.length + 1, (lists) => cut(...out, lists)) as Int32Array;
    return offsets[column.length];
  });
  return { values: NO_VALUES, offsets, children: [pieces] };
}

/** Text as float64, if all of it is short and plain. */
export function plainNumbers(column: Column, allowsPoint: boolean, allocate: Allocate): Column | undefined {
  using machine = new TextMachine(allocate);
  const { length, validity } = column;
  let isPlain = false;
  const values = machine.array("float64", length, (out) => {
    const present = validity ? machine.put(validity) : 0;
    isPlain = machine.exports.readNumbers(...machine.putText(column), out, present, Number(allowsPoint)) !== 0;
  });
  return isPlain ? { type: { kind: "float64" }, length, validity, values } : undefined;
}

/** Copies in a column that has all the rows, or one that stands for them all. Also gives the bytes of all the rows. */
function putSide(machine: TextMachine, side: Column, length: number): { operands: number[]; bytes: number } {
  const [offsets, bytes] = machine.putText(side);
  const isWhole = side.length === length;
  return { operands: [offsets, bytes, Number(isWhole)], bytes: textBytes(side).length * (isWhole ? 1 : length) };
}

/** Each row's text from the first side where its bit is set, and otherwise from the second. Neither is coded. */
export function chooseText(bits: Uint8Array, sides: readonly Column[], length: number, allocate: Allocate): Column {
  using machine = new TextMachine(allocate);
  const [a, b] = sides.map((side) => putSide(machine, side, length));
  return machine.text(length, a.bytes + b.bytes, (...out) =>
    machine.exports.choose(...a.operands, ...b.operands, length, ...out, machine.put(bits)),
  );
}

export const BYTE_KERNELS = {
  countPoints: onBytes((machine, column) => ({
    values: machine.array("int64", column.length, (counts) =>
      machine.exports.countPoints(...machine.putText(column), counts),
    ),
  })),

  changeCase: onBytes(changeCase),

  countText: onBytes<string>((machine, column, needle) => ({
    values: machine.array("int64", column.length, (counts) =>
      machine.exports.countMatches(...machine.putText(column), ...machine.putSized(Buffer.from(needle)), counts),
    ),
  })),

  padText: onBytes<Pad>((machine, column, { width, side, fillchar }) => {
    const fill = Buffer.alloc(checkExtent(width * Buffer.byteLength(fillchar)), fillchar);
    return machine.text(column.length, textBytes(column).length + column.length * fill.length, (...out) =>
      machine.exports.pad(...machine.putText(column), ...out, ...machine.putSized(fill), width, SIDES.indexOf(side)),
    );
  }),

  matchText: onBytes<Match>((machine, column, { needle, place }) => {
    const flags = machine.array("uint8", column.length, (out) =>
      machine.exports.match(
        ...machine.putText(column),
        out,
        ...machine.putSized(Buffer.from(needle)),
        PLACES.indexOf(place),
      ),
    );
    return { values: packBits(flags as Uint8Array, machine.allocate) };
  }),

  sliceText: onBytes<readonly [number, number]>((machine, column, range) => {
    const bytes = textBytes(column);
    return machine.shortened(column, (...out) =>
      machine.exports.slice(...machine.putText(column), ...out, ...range, Number(isAscii(bytes))),
    );
  }),

  stripText: onBytes<Strip>((machine, column, { characters, left, right }) => {
    return machine.shortened(column, (...out) =>
      machine.exports.strip(
        ...machine.putText(column),
        ...out,
        ...machine.putSized(characterSet(characters)),
        Number(left),
        Number(right),
      ),
    );
  }),

  replaceText: onBytes<readonly [needle: string, by: string]>((machine, column, texts) => {
    const text = machine.putText(column);
    const [needle, by] = texts.map((each) => machine.putSized(Buffer.from(each)));
    const growth = by[1] > needle[1] ? (by[1] - needle[1]) * machine.exports.countMatches(...text, ...needle, 0) : 0;
    return machine.text(column.length, textBytes(column).length + growth, (...out) =>
      machine.exports.replace(...text, ...out, ...needle, ...by),
    );
  }),

  splitText: onBytes<readonly [separator: string, most: number]>((machine, column, [separator, most]) => {
    const [text, needle] = [machine.putText(column), machine.putSized(Buffer.from(separator))];
    const mostPieces = column.length + machine.exports.countMatches(...text, ...needle, 0);
    return listsOf(machine, column, mostPieces, (...out) => machine.exports.split(...text, ...out, ...needle, most));
  }),

  splitWords: onBytes<readonly [blanks: string, most: number]>((machine, column, [blanks, most]) => {
    const [text, set] = [machine.putText(column), machine.putSized(characterSet(blanks))];
    const mostPieces = (textBytes(column).length + column.length) >>> 1;
    return listsOf(machine, column, mostPieces, (...out) => machine.exports.splitWords(...text, ...out, ...set, most));
  }),

  /** The option is how many of the digits follow a point. */
  integerText: onBytes<number | undefined>((machine, { values, length }, scale = 0) =>
    machine.text(length, LONGEST_INTEGER * length, (...out) =>
      machine.exports.spellIntegers(machine.put(values), length, ...out, scale),
    ),
  ),

  concatText({ allocate }: KernelSetting): Kernel {
    return (args, length) => {
      using machine = new TextMachine(allocate);
      const sides = args.map((arg) => decodeDictionary(arg.validity ? repeated(arg, length, allocate) : arg, allocate));
      const [a, b] = sides.map((side) => putSide(machine, side, length));
      const joined = machine.text(length, a.bytes + b.bytes, (...out) =>
        machine.exports.concat(...a.operands, ...b.operands, length, ...out),
      );
      return { ...joined, validity: bothValid(sides[0].validity, sides[1].validity, length, allocate) };
    };
  },
};
