// Text files as bags of lines.
import type { BagExpr } from "../../bag/bag-expr.ts";
import { Items } from "../../bag/items.ts";
import { source } from "../../bag/nodes.ts";
import { checkOptions, DaskError, quote } from "../../base/errors.ts";
import { formatBytes, KIB, MIB, parseBytes } from "../../base/sizes.ts";
import { defineOperation } from "../../graph/operation.ts";
import { type Sink, Stream } from "../../graph/stream.ts";
import { type FileReader, listFiles, openFile, type Paths, type StoredFile } from "../storage.ts";

export interface ReadTextOptions {
  /** The bytes of one partition, such as "16MiB". */
  readonly blocksize?: number | string;
}

/** It has the lines that begin in this range. */
interface Block {
  readonly file: StoredFile;
  readonly start: number;
  readonly end: number;
}

const DEFAULT_BLOCKSIZE = 16 * MIB;
const WINDOW = 256 * KIB;
const LONGEST_LINE = 256 * MIB;
const NEWLINE = 10;

export async function readText(paths: Paths, options: ReadTextOptions): Promise<BagExpr> {
  checkOptions("readText", options, ["blocksize"]);
  const size = parseBytes("blocksize", options.blocksize ?? DEFAULT_BLOCKSIZE);
  const blocks = (await listFiles(paths, "**/*")).flatMap((file) =>
    Array.from({ length: Math.max(1, Math.ceil(file.size / size)) }, (_, at): Block => {
      return { file, start: at * size, end: Math.min((at + 1) * size, file.size) };
    }),
  );
  return source("read-text", blocks.length, { operation: READ_TEXT, params: undefined, arg: (at) => blocks[at] });
}

export const READ_TEXT = defineOperation<undefined, Block>(
  "read-text",
  ({ arg }) => new Stream<Items>((sink) => readLines(arg, sink)),
);

async function readLines({ file, start, end }: Block, sink: Sink<Items>): Promise<void> {
  using reader = openFile(file);
  let window = Buffer.allocUnsafeSlow(WINDOW);
  for (let position = await firstLineStart(reader, window, start, end); position < end;) {
    const bytes = window.subarray(0, await reader.read(window, position));
    const lastOwn = end - position > bytes.length ? -1 : bytes.indexOf(NEWLINE, end - 1 - position);
    const isFileEnd = position + bytes.length === file.size;
    const length = lastOwn >= 0 ? lastOwn + 1 : isFileEnd ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
    if (length > 0) {
      const lines = decode(bytes.subarray(0, length), file, position).split(/\r?\n/);
      if (bytes[length - 1] === NEWLINE) lines.pop();
      if (!sink(new Items(lines))) return;
      position += length;
    } else if (window.length < LONGEST_LINE) window = Buffer.allocUnsafeSlow(4 * window.length);
    else
      throw new DaskError(
        `${quote(file.path)} has a line of more than ${formatBytes(LONGEST_LINE)}, at byte ${position}.`,
      );
  }
}

async function firstLineStart(reader: FileReader, window: Buffer, start: number, end: number): Promise<number> {
  if (start === 0) return 0;
  for (let position = start - 1; position < end; position += window.length) {
    const found = window.subarray(0, await reader.read(window.subarray(0, end - position), position)).indexOf(NEWLINE);
    if (found >= 0) return position + found + 1;
  }
  return end;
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
