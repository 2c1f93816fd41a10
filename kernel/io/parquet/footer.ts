// Reads and writes the footer, which says where a file's pages are.
import { DaskError, Disproved, quote, Stopped } from "../../base/errors.ts";
import { formatBytes, MIB } from "../../base/sizes.ts";
import { openFile, readRange, type StoredFile } from "../storage.ts";
import { type Chunk, FOOTER, type Footer, MAGIC, type RowGroup } from "./format.ts";
import { decodeThrift, encodeThrift } from "./thrift.ts";

/** The footer's size, then the magic number. */
const TAIL = 8;
const LARGEST_FOOTER = 256 * MIB;

/** Runs `read`, and blames the file for whatever goes wrong in it. */
export function readingFile<T>(file: StoredFile, place: string, read: () => T): T {
  const blame = (error: unknown): never => {
    if (error instanceof Stopped || error instanceof Disproved) throw error;
    const { message } = error as Error;
    if (message.includes(quote(file.path))) throw error;
    const isDamage = !(error instanceof DaskError) && !(error instanceof Error && "syscall" in error);
    const reason = isDamage ? `It is damaged, or uses a feature that cannot be read (${message}).` : message;
    throw new DaskError(`Cannot read ${place} of ${quote(file.path)}. ${reason}`);
  };
  try {
    const result = read();
    return result instanceof Promise ? (result.catch(blame) as T) : result;
  } catch (error) {
    return blame(error);
  }
}

export type ReadRange = (start: number, length: number) => Buffer;

export async function readFooter(file: StoredFile): Promise<Footer> {
  using reader = openFile(file);
  const size = footerSize(file.size, await readRange(reader, Math.max(0, file.size - TAIL), TAIL));
  return decodeThrift(FOOTER, await readRange(reader, file.size - TAIL - size, size)).value;
}

export function footerOf(fileSize: number, read: ReadRange): Footer {
  const size = footerSize(fileSize, read(Math.max(0, fileSize - TAIL), TAIL));
  return decodeThrift(FOOTER, read(fileSize - TAIL - size, size)).value;
}

function footerSize(fileSize: number, lastBytes: Buffer): number {
  const room = fileSize - TAIL - MAGIC.length;
  const tail = room > 0 ? lastBytes : Buffer.alloc(TAIL);
  if (tail.toString("latin1", 4) === "PARE") throw new DaskError("It is encrypted.");
  if (!tail.subarray(4).equals(MAGIC)) throw new DaskError("It is not a Parquet file, or it has been cut short.");
  const size = tail.readUInt32LE(0);
  if (size > room) throw new Error("its footer is longer than the file");
  if (size > LARGEST_FOOTER) throw new DaskError(`It is larger than the limit of ${formatBytes(LARGEST_FOOTER)}.`);
  return size;
}

/** All that follows a file's pages. The total of rows is made to agree with the row groups. */
export function encodeFooter(footer: Omit<Footer, "rows" | "version">): Buffer {
  const rows = footer.rowGroups.reduce((total, group) => total + group.rows, 0);
  const encoded = encodeThrift(FOOTER, { version: 1, ...footer, rows });
  const size = Buffer.alloc(4);
  size.writeUInt32LE(encoded.length);
  return Buffer.concat([encoded, size, MAGIC]);
}

/** Some writers give the offset of a dictionary that is not there as 0. */
export function chunkStart({ dictionaryOffset, dataOffset }: Chunk): number {
  return dictionaryOffset && (dictionaryOffset < dataOffset || dataOffset === 0) ? dictionaryOffset : dataOffset;
}

/** The row group as it is once its pages have moved `distance` bytes. */
export function movedBy(group: RowGroup, distance: number): RowGroup {
  const columns = group.columns.map(({ chunk }) => {
    const dictionaryOffset = chunk.dictionaryOffset && chunk.dictionaryOffset + distance;
    return { offset: 0, chunk: { ...chunk, dictionaryOffset, dataOffset: chunk.dataOffset + distance } };
  });
  return { ...group, columns };
}

export function metadataValue(footer: Footer, key: string): string | undefined {
  return footer.metadata?.find((entry) => entry.key === key)?.value;
}
