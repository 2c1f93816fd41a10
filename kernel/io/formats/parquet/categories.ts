// The order of a category, which a file holds only as the order of the entries in its dictionary pages.
import { bytesOf } from "../../../base/bytes.ts";
import { quote } from "../../../base/errors.ts";
import { NOT_STORED, orderOf } from "../../../compute/convert/ordered.ts";
import type { DataType } from "../../../values/types.ts";
import { openFile, type StoredFile } from "../../storage/storage.ts";
import type { StoredColumn } from "./columns.ts";
import { Decoded } from "./decode.ts";
import { Engine } from "./engine.ts";
import { blame, chunkOf, chunkStart } from "./footer.ts";
import type { Footer } from "./format.ts";
import { type Page, PageReader } from "./pages.ts";
import { LENGTH_BYTES, SINGLE_BYTES } from "./plain-text.ts";

/** The type of a column that was declared as an ordered category. */
export async function readOrder(
  { name, firstLeaf }: StoredColumn,
  file: StoredFile,
  footer: Footer,
): Promise<DataType> {
  try {
    using reader = openFile(file);
    using engine = new Engine();
    const dictionaries: string[][] = [];
    for (const group of footer.rowGroups) {
      if (group.rows === 0) continue;
      const chunk = chunkOf(group, firstLeaf);
      const start = chunkStart(chunk);
      const pages = await PageReader.open(reader, { ...chunk, start, end: start + chunk.size, isFull: false });
      if (pages.page?.kind !== "dictionary") return NOT_STORED;
      if (pages.page.values > 0) dictionaries.push(await readEntries(pages, pages.page, engine));
    }
    return orderOf(dictionaries);
  } catch (error) {
    throw blame(file, `column ${quote(name)}`, error);
  }
}

/** The library gives no dictionary for a row group with no value, so it only decompresses the page. */
async function readEntries(pages: PageReader, { values, header }: Page, engine: Engine): Promise<string[]> {
  const size = header.uncompressedSize;
  const excerpt = engine.newExcerpt();
  excerpt.startLeaf(pages.codec);
  await pages.copyTo(excerpt, true);
  using decoded = new Decoded(engine, excerpt.file(SINGLE_BYTES, size), size);
  const bytes = bytesOf(decoded.bytes());
  const entries: string[] = [];
  for (let end = 0; entries.length < values;) {
    const start = end + LENGTH_BYTES;
    end = start + bytes.readUInt32LE(end);
    entries.push(bytes.toString("utf8", start, end));
  }
  return entries;
}
