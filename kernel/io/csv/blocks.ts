// Cuts files into blocks. Until the exact borders are known, a block guesses that the first line after its cut starts a
// row. That is wrong only inside quotes, which the block before then finds unclosed.
import { config } from "../../base/config.ts";
import { MIB } from "../../base/sizes.ts";
import { isPlain, readBytes, visitLines } from "./input.ts";
import { type CsvFile, WINDOW } from "./rows.ts";

export interface Block {
  /** The file's place in the dataset. */
  readonly file: number;
  readonly start: number;
  readonly end: number;
}

const SMALLEST_DEFAULT = 4 * MIB;
const LARGEST_DEFAULT = 128 * MIB;
/** Up to this many files, each has partitions of its own, as in Dask. */
const MOST_LONE_FILES = 32;

const lengthOf = (file: CsvFile): number => (isPlain(file) ? file.end - file.start : file.size);

/** Gives every worker the same number of blocks, and no more than keep a block small enough to hold. */
function defaultBlocksize(files: readonly CsvFile[]): number {
  const total = files.reduce((sum, file) => sum + lengthOf(file), 0);
  const workers = config.get("num-workers");
  const rounds = Math.max(1, Math.ceil(total / (workers * LARGEST_DEFAULT)));
  return Math.max(SMALLEST_DEFAULT, Math.ceil(total / (workers * rounds)));
}

/** The blocks of each partition. */
export function cutPartitions(files: readonly CsvFile[], blocksize?: number): Block[][] {
  const size = blocksize ?? defaultBlocksize(files);
  const packs = blocksize === undefined && files.length > MOST_LONE_FILES;
  const partitions: Block[][] = [];
  let room = 0;
  for (const [index, file] of files.entries()) {
    const length = lengthOf(file);
    const count = isPlain(file) ? Math.max(1, Math.ceil(length / size)) : 1;
    const cut = (at: number): number => (at === count ? file.end : file.start + Math.floor((length / count) * at));
    for (let at = 0; at < count; at++) {
      if (!packs || room <= 0) {
        partitions.push([]);
        room = size;
      }
      partitions[partitions.length - 1].push({ file: index, start: cut(at), end: cut(at + 1) });
      room -= length / count;
    }
  }
  return partitions;
}

/** The first line that starts at or after a cut, before `limit`; or else `limit`. */
async function lineFrom(file: CsvFile, cut: number, limit: number): Promise<number> {
  if (cut === file.start || cut === file.end) return cut;
  let found = limit;
  await visitLines(file, cut - 1, (start) => {
    found = Math.min(start, limit);
    return false;
  });
  return found;
}

/** Guesses the block's borders. Returns nothing if its start may lie inside quotes. */
export async function guessBorders(file: CsvFile, block: Block): Promise<Block | undefined> {
  const start = await lineFrom(file, block.start, file.end);
  const end = start >= block.end ? start : await lineFrom(file, block.end, file.end);
  const isDoubtful = start > file.start && start < end && mayCloseQuote(await readBytes(file, start, WINDOW), file.sep);
  return isDoubtful ? undefined : { ...block, start, end };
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
