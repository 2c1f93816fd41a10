// Until the exact borders are known, a block guesses that the first line after its cut starts a row. That is wrong only
// inside quotes or after an escape, which the block before then finds open.
import { alignToLines, type Block } from "../fields/blocks.ts";
import { readBytes } from "../fields/input.ts";
import { WINDOW } from "../fields/windows.ts";
import { QUOTE } from "./grammar.ts";
import type { CsvFile } from "./rows.ts";

/** Returns nothing if the block's start may lie inside quotes. */
export async function guessBorders(file: CsvFile, cut: Block): Promise<Block | undefined> {
  const block = await alignToLines(file, cut);
  const { start, end } = block;
  if (start === file.start || start >= end) return block;
  const { quoting, escapechar, sep, comment = sep } = file.dialect;
  const before = Math.min(start, 2);
  const bytes = await readBytes(file, start - before, WINDOW);
  if (escapechar !== undefined && bytes[0] === escapechar.charCodeAt(0)) return undefined;
  const text = bytes.subarray(before);
  if (escapechar !== undefined) {
    for (let at = 0; (at = text.indexOf(escapechar, at)) >= 0; at += 2)
      text.fill("x", at, Math.min(text.length, at + 2));
  }
  return quoting !== "none" && mayCloseQuote(text, [sep, comment]) ? undefined : block;
}

/**
 * Whether the text could begin inside quotes: its first undoubled quote would then end a field. Looking ahead like this
 * keeps made-up rows from the steps after the scan, which could fail on them before the block before reports.
 */
function mayCloseQuote(text: Buffer, fieldEnds: readonly string[]): boolean {
  let at = text.indexOf(QUOTE);
  while (at >= 0 && text[at + 1] === QUOTE) at = text.indexOf(QUOTE, at + 2);
  if (at < 0) return false;
  const next = fieldEnds.reduce((next, mark) => next.replace(mark, "\n"), text.toString("latin1", at + 1, at + 65));
  return /^[ \t]*([\r\n]|$)/.test(next);
}
