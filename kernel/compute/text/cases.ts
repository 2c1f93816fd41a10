// Upper and lower case. JavaScript's own functions say what is right, and are asked about each letter once.
import { isAscii, isUtf8 } from "node:buffer";
import { bytesOf } from "../../base/bytes.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { TextArena, textBytes } from "./text-arena.ts";

/** A capital may be several letters, as that of "ß" is. Only the first of them stays one. */
function capitalized([first = "", ...rest]: string): string {
  const [capital = "", ...others] = first.toUpperCase();
  return capital + [...others, ...rest].join("").toLowerCase();
}

/** In the primitive's order. */
export const CASES = {
  lower: (text: string) => text.toLowerCase(),
  upper: (text: string) => text.toUpperCase(),
  capitalize: capitalized,
  title: (text: string) => text.replace(/\p{Cased}+/gu, capitalized),
};

export type Case = keyof typeof CASES;

const CASED_BELOW = 0x20000;
const FORM_BYTES = 8;
/** No form has more bytes than this for each of its letter's. */
const GREATEST_GROWTH = 3;

interface Table {
  readonly letters: Uint16Array;
  readonly forms: Buffer;
}

const tables = new Map<number, Table>();

/** The table of the code points below `limit`. */
function makeTable(limit: number): Table {
  const cased: string[] = [];
  const letters = new Uint16Array(limit);
  for (let point = 0; point < limit; point++) {
    const text = String.fromCodePoint(point);
    if (/\p{Cased}/u.test(text)) letters[point] = cased.push(text);
  }
  const texts = ["", ...cased].flatMap((text) => [CASES.lower(text), CASES.upper(text), capitalized(text)]);
  const forms = Buffer.alloc(FORM_BYTES * texts.length);
  texts.forEach((text, at) => (forms[FORM_BYTES * (at + 1) - 1] = forms.write(text, FORM_BYTES * at)));
  return { letters, forms };
}

/** Gives nothing for text whose letters cannot be changed one by one. */
export function changeCase(column: Column, to: Case, allocate: Allocate): Column | undefined {
  const bytes = bytesOf(textBytes(column));
  const isPlain = isAscii(bytes);
  // The small form of this one letter depends on whether it ends a word.
  if (!isPlain && ((to !== "upper" && bytes.includes("Σ")) || !isUtf8(bytes))) return undefined;
  const limit = isPlain ? 0x80 : CASED_BELOW;
  if (!tables.has(limit)) tables.set(limit, makeTable(limit));
  const { letters, forms } = tables.get(limit) as Table;
  using arena = new TextArena(allocate);
  const table = [letters, forms].map((array) => arena.input(array));
  const changed = arena.text(column.length, bytes.length * (isPlain ? 1 : GREATEST_GROWTH), (...out) =>
    arena.exports.changeCase(...arena.textInput(column), ...out, ...table, Object.keys(CASES).indexOf(to)),
  );
  return { ...changed, validity: column.validity };
}
