// Until the exact borders are known, a block guesses that the first line after its cut starts a row. That is wrong only
// inside quotes, which the block before then finds unclosed.
import { alignToLines, type Block } from "../fields/blocks.ts";
import { readBytes } from "../fields/input.ts";
import { WINDOW } from "../fields/windows.ts";
import type { CsvFile } from "./rows.ts";

/** Returns nothing if the block's start may lie inside quotes. */
export async function guessBorders(file: CsvFile, cut: Block): Promise<Block | undefined> {
  const block = await alignToLines(file, cut);
  const { start, end } = block;
  const isDoubtful =
    start > file.start && start < end && mayCloseQuote(await readBytes(file, start, WINDOW), file.dialect.sep);
  return isDoubtful ? undefined : block;
}

/**
 * Whether the text could begin inside quotes: its first undoubled quote would then end a field. Looking ahead like this
 * keeps made-up rows from the steps after the scan, which could fail on them before the block before reports.
 */
function mayCloseQuote(text: Buffer, sep: string): boolean {
  const QUOTE = 34;
  let at = text.indexOf(QUOTE);
  while (at >= 0 && text[at + 1] === QUOTE) at = text.indexOf(QUOTE, at + 2);
  if (at < 0) return false;
  const next = text.toString("latin1", at + 1, at + 65).replace(sep, "\n");
  return /^[ \t]*([\r\n]|$)/.test(next);
}
