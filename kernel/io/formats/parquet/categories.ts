// The order of a category, which a file holds only as the order of the entries in its dictionary pages.
import { quote } from "../../../base/errors.ts";
import { NOT_STORED, orderOf } from "../../../compute/convert/ordered.ts";
import { columnToList } from "../../../compute/convert/to-values.ts";
import type { DataType } from "../../../values/types.ts";
import { openFile, type StoredFile } from "../../storage/storage.ts";
import type { StoredColumn } from "./columns.ts";
import { blame, chunkOf } from "./footer.ts";
import type { Footer } from "./format.ts";
import { pageArena } from "./kernels.ts";
import { PageReader, pagesOf } from "./pages.ts";
import { PlainDecoder } from "./plain.ts";

/** The type of a column that was declared as an ordered category. */
export async function readOrder(
  { name, type, elements, firstLeaf }: StoredColumn,
  file: StoredFile,
  footer: Footer,
): Promise<DataType> {
  try {
    using reader = openFile(file);
    using arena = pageArena();
    const decoder = new PlainDecoder(elements[0], type);
    const dictionaries: unknown[][] = [];
    for (const group of footer.rowGroups) {
      if (group.rows === 0) continue;
      const pages = new PageReader(arena, reader, pagesOf(chunkOf(group, firstLeaf), file), 0);
      const page = await pages.next();
      if (page?.kind !== "dictionary") return NOT_STORED;
      if (page.values === 0) continue;
      await pages.fetch(page);
      dictionaries.push(columnToList(decoder.decode(arena, pages.decompressed(page), page.values)[0]));
      arena.clear();
    }
    return orderOf(dictionaries);
  } catch (error) {
    throw blame(file, `column ${quote(name)}`, error);
  }
}
