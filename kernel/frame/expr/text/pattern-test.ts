// Tests rows against a regular expression. The plain texts that every match holds are sought first, in all the rows at
// once. RegExp sees only the rows that have them, and none if the pattern says no more than that.
import { isAscii } from "node:buffer";
import { bytesOf } from "../../../base/bytes.ts";
import { packBits, setPositions } from "../../../compute/select/bits.ts";
import { take } from "../../../compute/select/take.ts";
import { changeCase } from "../../../compute/text/cases.ts";
import { searchText } from "../../../compute/text/functions.ts";
import { textReader } from "../../../compute/text/strings.ts";
import { textBytes } from "../../../compute/text/text-arena.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Column } from "../../../values/column.ts";
import { BOOL } from "../../../values/types.ts";
import type { PlainFunction } from "../kernel.ts";
import type { Pattern } from "./patterns.ts";

interface Literals {
  /** For each alternative, the texts that a match holds, in order. */
  readonly needles: string[][];
  /** Whether the pattern has nothing else but `.*` between them. */
  readonly isAll: boolean;
}

/** An escape, class, bracket or character, with its quantifier. */
const TERM = /(\\.|\[(?:\\.|[^\]\\])*\]|.)((?:[*+?]|\{\d+(?:,\d*)?\})\??)?/gsu;

/** An escape that may run on past its letter, such as `\x41`. */
const LONG_ESCAPE = /^\\[\dcxukpP]/;

/** What `.` does not match. */
const LINE_ENDS = ["\n", "\r", "\u2028", "\u2029"];

/** Gives nothing unless each alternative has some. */
function literalsOf({ source, flags }: Pattern): Literals | undefined {
  if (flags.includes("v") || !source.isWellFormed()) return undefined;
  const needles = [[""]];
  let [depth, isAll] = [0, true];
  for (const [term, atom, quantifier] of source.matchAll(TERM)) {
    if (LONG_ESCAPE.test(atom)) return undefined;
    const own = needles[needles.length - 1];
    if (depth === 0 && term === "|") needles.push([""]);
    else if (depth === 0 && !quantifier && /^(\\[ -/:-@[-`{-~]|[^\\^$.()[\]{}])$/u.test(atom)) {
      own[own.length - 1] += atom.replace(/^\\/, "");
    } else {
      depth += Number(atom === "(") - Number(atom === ")");
      isAll &&= term === ".*" || term === ".*?";
      own.push("");
    }
  }
  const lists = needles.map((own) => own.filter((needle) => needle !== ""));
  return lists.every((own) => own.length > 0) ? { needles: lists, isAll } : undefined;
}

/**
 * Whether a pattern plainly matches only ASCII characters, and looks at no others. Then it occurs in a text exactly if it
 * does in the bytes of its UTF-8, which need no decoding.
 */
function seesOnlyAscii({ source, flags }: Pattern): boolean {
  const unescaped = source.replace(/\\[dwbnt!-/:-@[-^{-~]/g, "_");
  return ["", "i", "u"].includes(flags) && !/[^ -~]|[.\\]|\[\^|\(\?(?!:)/.test(unescaped);
}

/** The rows that hold the needles. Case is ignored only in ASCII, so it gives nothing for other text then. */
function candidates(column: Column, needles: string[][], ignoresCase: boolean, allocate: Allocate): Column | undefined {
  if (!ignoresCase) return searchText(column, needles, allocate);
  const lowered =
    isAscii(textBytes(column)) && isAscii(Buffer.from(needles.join())) && changeCase(column, "lower", allocate);
  const small = needles.map((own) => own.map((needle) => needle.toLowerCase()));
  return lowered ? searchText(lowered, small, allocate) : undefined;
}

export function patternTest(option: Pattern): PlainFunction {
  const [pattern, literals] = [new RegExp(option.source, option.flags), literalsOf(option)];
  const encoding = seesOnlyAscii(option) ? "latin1" : "utf8";
  const stopsAtLineEnds = !pattern.dotAll && literals?.needles.some((own) => own.length > 1);
  return (column, allocate) => {
    const { length, validity } = column;
    const found = literals && candidates(column, literals.needles, pattern.ignoreCase, allocate);
    if (found && literals.isAll && !stopsAtLineEnds) return found;
    const rows = found && setPositions(found.values as Uint8Array, length, allocate);
    const tested = rows ? take(column, rows, allocate) : column;
    if (found && literals.isAll && !LINE_ENDS.some((end) => bytesOf(textBytes(tested)).includes(end))) return found;
    const [read, flags] = [textReader(tested, encoding), (allocate("uint8", length) as Uint8Array).fill(0)];
    for (let at = 0; at < tested.length; at++) flags[rows ? rows[at] : at] = pattern.test(read(at)) ? 1 : 0;
    return { type: BOOL, length, validity, values: packBits(flags, allocate) };
  };
}
