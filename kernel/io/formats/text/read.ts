// Text files as bags of lines.
import type { BagExpr } from "../../../bag/bag-expr.ts";
import { Items } from "../../../bag/items.ts";
import { source } from "../../../bag/nodes.ts";
import { DaskError, quote } from "../../../base/errors.ts";
import { formatBytes, KIB, MIB, parseBytes } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import { addLineage } from "../../../plan/lineage.ts";
import { isGzip } from "../../storage/gzip.ts";
import { matchPaths, type Paths, type StorageOptions, type StoredFile } from "../../storage/storage.ts";
import { asTextFiles, openInput } from "../fields/input.ts";

export interface ReadTextOptions {
  /** The bytes of one partition, such as "16MiB". A packed file is always one partition. */
  readonly blocksize?: number | string;
  /** Whether each item is `[line, path]`. */
  readonly includePath?: boolean;
  readonly storageOptions?: StorageOptions;
}

/** It has the lines that begin in this range of the text. */
interface Block {
  readonly file: StoredFile;
  readonly start: number;
  readonly end: number;
}

const DEFAULT_BLOCKSIZE = 16 * MIB;
const CHUNK = 256 * KIB;
/** Read with a block, since its last line mostly ends within this. */
const OVERHANG = 4 * KIB;
const LONGEST_LINE = 256 * MIB;
const NEWLINE = 10;

export async function readText(paths: Paths, options: ReadTextOptions): Promise<BagExpr> {
  const { includePath = false } = options;
  const size = parseBytes("blocksize", options.blocksize ?? DEFAULT_BLOCKSIZE);
  const matches = await matchPaths(paths, "**/*", options.storageOptions);
  const files = matches.flatMap((match) => match.files);
  const blocks = files.flatMap((file): Block[] => {
    if (isGzip(file)) return [{ file, start: 0, end: Number.MAX_SAFE_INTEGER }];
    return Array.from({ length: Math.max(1, Math.ceil(file.size / size)) }, (_, at) => {
      return { file, start: at * size, end: Math.min((at + 1) * size, file.size) };
    });
  });
  const bag = source("read-text", blocks.length, READ_TEXT, (at) => ({ ...blocks[at], includePath }));
  addLineage(
    bag,
    matches.map(({ snapshot }) => snapshot),
  );
  return bag;
}

const READ_TEXT = defineOperation<undefined, Block & { includePath: boolean }>("read-text", ({ arg }) => {
  const itemsOf = (lines: string[]): unknown[] =>
    arg.includePath ? lines.map((line) => [line, arg.file.path]) : lines;
  return new Stream<Items>((sink) => readLines(arg, (lines) => sink(new Items(itemsOf(lines)))));
});

async function readLines({ file, start, end }: Block, sink: Sink<string[]>): Promise<void> {
  using input = openInput(asTextFiles([file])[0]);
  // The line that holds the byte before the block belongs to an earlier one.
  let isSkipping = start > 0;
  let position = isSkipping ? start - 1 : 0;
  const announced = end + OVERHANG;
  input.willRead(position, announced);
  let buffer = Buffer.allocUnsafe(isGzip(file) ? CHUNK : Math.min(CHUNK, file.size + 1));
  for (let held = 0; position < end;) {
    checkStop();
    if (held > LONGEST_LINE)
      throw new DaskError(
        `${quote(file.path)} has a line of more than ${formatBytes(LONGEST_LINE)}, at byte ${position}.`,
      );
    if (held === buffer.length) buffer = Buffer.concat([buffer], Math.min(4 * held, LONGEST_LINE + 1));
    const target = buffer.subarray(held, position + held < announced ? announced - position : undefined);
    const count = await input.read(target, position + held);
    const text = buffer.subarray(0, (held += count));

    const lastOwn = position + held < end ? -1 : text.indexOf(NEWLINE, end - 1 - position);
    const whole = count === 0 ? held : (lastOwn >= 0 ? lastOwn : text.lastIndexOf(NEWLINE)) + 1;
    const from: number = isSkipping ? text.indexOf(NEWLINE) + 1 || held : 0;
    if (whole > from) {
      const lines = decode(text.subarray(from, whole), file, position + from).split(/\r?\n/);
      if (count > 0) lines.pop();
      if (!sink(lines)) return;
    }
    if (count === 0) return;
    isSkipping &&= whole === 0;
    position += Math.max(from, whole);
    held = text.copy(buffer, 0, Math.max(from, whole));
  }
}

function decode(bytes: Uint8Array, file: StoredFile, position: number): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: position > 0 }).decode(bytes);
  } catch (cause) {
    throw new DaskError(
      `${quote(file.path)} is not UTF-8 text, after byte ${position}. Convert its encoding, or unpack it.`,
      { cause },
    );
  }
}
