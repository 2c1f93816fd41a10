// Reads and writes the footer, which says where a file's pages are.
import { isDamage } from "../../../base/damage.ts";
import { DaskError, Disproved, quote, Stopped } from "../../../base/errors.ts";
import { formatBytes, MIB } from "../../../base/sizes.ts";
import { type FileReader, openFile, readRange, type StoredFile } from "../../storage/storage.ts";
import { checkSeal, SEAL_BYTES, sealOf } from "./checksums.ts";
import { type Chunk, FOOTER, type Footer, MAGIC, type RowGroup } from "./format.ts";
import { decodeThrift, encodeThrift } from "./thrift.ts";

/** The footer's size, then the magic number. */
const TAIL = 8;
/** One request of this size fetches most footers. */
const USUAL_FOOTER = 16 * 1024;
const LARGEST_FOOTER = 256 * MIB;

/** The error to throw for one that was met while reading a part of a file. */
export function blame(file: StoredFile, place: string, error: unknown): unknown {
  if (error instanceof Stopped || error instanceof Disproved) return error;
  const { message } = error as Error;
  if (message.includes(quote(file.path))) return error;
  const reason = isDamage(error) ? `It is damaged, or uses a feature that cannot be read (${message}).` : message;
  return new DaskError(`Cannot read ${place} of ${quote(file.path)}. ${reason}`);
}

export function readingFile<T>(file: StoredFile, place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw blame(file, place, error);
  }
}

export async function readFooter(file: StoredFile): Promise<Footer> {
  try {
    using reader = openFile(file);
    return footerIn(await readEnd(reader), file.size);
  } catch (error) {
    throw blame(file, "the footer", error);
  }
}

/** A footer holds on to the bytes that it was read from, so these are no more than it and its seal. */
async function readEnd(reader: FileReader): Promise<Buffer> {
  const fileSize = reader.file.size;
  const end = await readRange(reader, Math.max(0, fileSize - USUAL_FOOTER), USUAL_FOOTER);
  const size = Math.min(fileSize, SEAL_BYTES + footerSize(end, fileSize) + TAIL);
  if (size <= end.length) return Buffer.from(end.subarray(-size));
  return Buffer.concat([await readRange(reader, fileSize - size, size - end.length), end]);
}

/** @param end The last bytes of a file, with the whole footer among them. */
export function footerIn(end: Buffer, fileSize = end.length): Footer {
  const start = -TAIL - footerSize(end, fileSize);
  const footer = end.subarray(start, -TAIL);
  checkSeal(end.subarray(0, start), footer);
  return decodeThrift(FOOTER, footer).value;
}

function footerSize(end: Buffer, fileSize: number): number {
  const longest = fileSize - TAIL - MAGIC.length;
  const magic = longest > 0 ? end.toString("latin1", end.length - MAGIC.length) : "";
  if (magic === "PARE") throw new DaskError("It is encrypted.");
  if (magic !== "PAR1") throw new DaskError("It is not a Parquet file, or it has been cut short.");
  const size = end.readUInt32LE(end.length - TAIL);
  if (size > longest) throw new Error("its footer is longer than the file");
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

/** @param encoded What `encodeFooter` gave. */
export function sealed(encoded: Buffer): Buffer {
  return Buffer.concat([sealOf(encoded.subarray(0, -TAIL)), encoded]);
}

export function chunkOf(group: RowGroup, leaf: number): Chunk {
  const column = group.columns.at(leaf);
  if (!column) throw new Error("a row group does not fit the schema");
  if (column.otherFile) throw new DaskError("It only describes other files. Read the folder that holds them.");
  return column.chunk;
}

/** Some writers give the offset of a dictionary that is not there as 0. */
export function chunkStart({ dictionaryOffset, dataOffset }: Chunk): number {
  return dictionaryOffset && (dictionaryOffset < dataOffset || dataOffset === 0) ? dictionaryOffset : dataOffset;
}

/** The chunk as it is once its pages have moved `distance` bytes. */
export function movedBy(chunk: Chunk, distance: number): Chunk {
  const { dictionaryOffset, dataOffset } = chunk;
  const moved = dictionaryOffset === undefined ? undefined : dictionaryOffset + distance;
  return { ...chunk, dictionaryOffset: moved, dataOffset: dataOffset + distance };
}

export function metadataValue(footer: Footer, key: string): string | undefined {
  return footer.metadata?.find((entry) => entry.key === key)?.value;
}
