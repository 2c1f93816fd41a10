// Cuts files of rows into blocks, and blocks into partitions.
import { config } from "../../../base/config.ts";
import { MIB, parseBytes } from "../../../base/sizes.ts";
import { keysOf, type Layer, taskLayer } from "../../../graph/layer.ts";
import type { Operation } from "../../../graph/operation.ts";
import type { Stage } from "../../../plan/stage.ts";
import { isPlain, type RowFile, visitLines } from "./input.ts";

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
const SAMPLED_FILES = 16;
/** What a packed file grows by. */
const USUAL_EXPANSION = 5;

const lengthOf = (file: RowFile): number => (isPlain(file) ? file.end - file.start : file.size);

/** Gives every worker the same number of blocks, and no more than keep a block small enough to hold. */
function defaultBlocksize(files: readonly RowFile[]): number {
  const total = files.reduce((sum, file) => sum + lengthOf(file), 0);
  const workers = config.get("num-workers");
  const rounds = Math.max(1, Math.ceil(total / (workers * LARGEST_DEFAULT)));
  return Math.max(SMALLEST_DEFAULT, Math.ceil(total / (workers * rounds)));
}

/** The blocks of each partition. */
export function cutPartitions(files: readonly RowFile[], blocksize?: number | string): Block[][] {
  const size = blocksize === undefined ? defaultBlocksize(files) : parseBytes("blocksize", blocksize);
  const packs = blocksize === undefined && files.length > MOST_LONE_FILES;
  const partitions: Block[][] = [];
  let remaining = 0;
  for (const [index, file] of files.entries()) {
    const length = lengthOf(file);
    const count = isPlain(file) && !file.isIndivisible ? Math.max(1, Math.ceil(length / size)) : 1;
    const cut = (at: number): number => (at === count ? file.end : file.start + Math.floor((length / count) * at));
    for (let at = 0; at < count; at++) {
      if (!packs || remaining <= 0) {
        partitions.push([]);
        remaining = size;
      }
      partitions[partitions.length - 1].push({ file: index, start: cut(at), end: cut(at + 1) });
      remaining -= length / count;
    }
  }
  return partitions;
}

/** The first line that starts at or after a cut, or else the file's end. */
async function lineFrom(file: RowFile, cut: number): Promise<number> {
  if (cut === file.start || cut === file.end) return cut;
  let found = file.end;
  await visitLines(file, cut - 1, (start) => {
    found = Math.min(start, file.end);
    return false;
  });
  return found;
}

/** Moves the block's borders to the starts of lines. */
export async function alignToLines(file: RowFile, block: Block): Promise<Block> {
  const start = await lineFrom(file, block.start);
  return { ...block, start, end: start >= block.end ? start : await lineFrom(file, block.end) };
}

/** A rough size of the files' text. */
export function textBytesOf(files: readonly RowFile[]): number {
  return files.reduce((bytes, file) => bytes + file.size * (isPlain(file) ? 1 : USUAL_EXPANSION), 0);
}

/** The first few files that have rows, each as one block. */
export function leadingBlocks(files: readonly RowFile[]): Block[] {
  const blocks = files.map(({ start, end }, file) => ({ file, start, end }));
  return blocks.filter(({ start, end }) => start < end).slice(0, SAMPLED_FILES);
}

/** A task for each partition, which gets the blocks of the wanted files. */
export function blockLayer<Params extends { readonly files: readonly RowFile[] }>(
  operation: Operation<Params, readonly Block[]>,
  params: Params,
  partitions: readonly (readonly Block[])[],
  isWanted: (file: number) => boolean = () => true,
): Layer {
  const arg = (at: number): Block[] => partitions[at].filter(({ file }) => isWanted(params.files[file].index));
  return taskLayer({ name: operation.name, size: partitions.length, operation, params, arg });
}

export async function computeAll(layer: Layer, stage: Stage): Promise<unknown[]> {
  return stage.fetch(await stage.run(keysOf(layer)));
}
