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
import { contentsOf, isGzip } from "../../storage/gzip.ts";
import {
  type FileReader,
  matchPaths,
  openFile,
  type Paths,
  type StorageOptions,
  type StoredFile,
} from "../../storage/storage.ts";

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
  const bag = source("read-text", blocks.length, {
    operation: READ_TEXT,
    params: { includePath },
    arg: (at) => blocks[at],
  });
  addLineage(
    bag,
    matches.map(({ snapshot }) => snapshot),
  );
  return bag;
}

export const READ_TEXT = defineOperation<{ includePath: boolean }, Block>("read-text", ({ params, arg }) => {
  const itemsOf = (lines: string[]): unknown[] =>
    params.includePath ? lines.map((line) => [line, arg.file.path]) : lines;
  return new Stream<Items>((sink) => readLines(arg, (lines) => sink(new Items(itemsOf(lines)))));
});

async function readLines({ file, start, end }: Block, sink: Sink<string[]>): Promise<void> {
  using reader = openFile(file);
  // The line that holds the byte before the block belongs to an earlier one.
  let isSkipping = start > 0;
  let position = isSkipping ? start - 1 : 0;
  let lineStart = 0;
  let unfinished: Buffer[] = [];
  for await (const chunk of isGzip(file) ? contentsOf(reader) : chunksFrom(reader, position, end)) {
    const chunkStart = position;
    position += chunk.length;
    if (isSkipping) {
      const lineEnd = chunk.indexOf(NEWLINE);
      isSkipping = lineEnd < 0;
      lineStart = isSkipping ? position : chunkStart + lineEnd + 1;
      if (lineStart >= end) return;
    }
    const from = Math.max(0, lineStart - chunkStart);
    const lastOwn = position < end ? -1 : chunk.indexOf(NEWLINE, Math.max(from, end - 1 - chunkStart));
    const to = (lastOwn >= 0 ? lastOwn : chunk.lastIndexOf(NEWLINE)) + 1;
    if (to > from) {
      const whole = chunk.subarray(from, to);
      const bytes = unfinished.length > 0 ? Buffer.concat([...unfinished, whole]) : whole;
      const lines = decode(bytes, file, lineStart).split(/\r?\n/);
      lines.pop();
      lineStart = chunkStart + to;
      unfinished = [];
      if (!sink(lines) || lineStart >= end) return;
    }
    if (lineStart < position) unfinished.push(Buffer.from(chunk.subarray(Math.max(from, to))));
    if (position - lineStart > LONGEST_LINE) {
      const limit = formatBytes(LONGEST_LINE);
      throw new DaskError(`${quote(file.path)} has a line of more than ${limit}, at byte ${lineStart}.`);
    }
  }
  if (unfinished.length > 0) sink([decode(Buffer.concat(unfinished), file, lineStart)]);
}

/** Goes on past `end` for as long as it is asked to. Each chunk is valid until the next. */
async function* chunksFrom(reader: FileReader, start: number, end: number): AsyncGenerator<Buffer> {
  const announced = end + OVERHANG;
  reader.willRead(start, announced);
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK, reader.file.size - start));
  for (let position = start; position < reader.file.size;) {
    checkStop();
    const count = await reader.read(position < announced ? buffer.subarray(0, announced - position) : buffer, position);
    yield buffer.subarray(0, count);
    position += count;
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
