// Wraps the pages of one column in a small file of their own, for parquet-wasm to decode. Since we write that file's
// footer, the library never sees a name, a total or a type that it gets wrong.
import { copyBytes } from "../../../base/bytes.ts";
import { encodeFooter } from "./footer.ts";
import { type Element, isLeaf, MAGIC, PHYSICAL } from "./format.ts";

const INT96_BYTES = 12;
const LEAST_CAPACITY = 4096;

export class Excerpt {
  #bytes = Buffer.from(MAGIC);
  /** Where the next page goes. */
  size = MAGIC.length;
  readonly #leaves: { readonly codec: number; readonly start: number }[] = [];

  /** The pages that follow are those of the column's next leaf. */
  startLeaf(codec: number): void {
    this.#leaves.push({ codec, start: this.size });
  }

  append(bytes: Uint8Array): void {
    if (this.size + bytes.length > this.#bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(LEAST_CAPACITY, 2 * this.size + bytes.length));
      this.#bytes.copy(larger, 0, 0, this.size);
      this.#bytes = larger;
    }
    copyBytes(this.#bytes, this.size, bytes);
    this.size += bytes.length;
  }

  /** @param elements The column's subtree of the schema. */
  file(elements: readonly Element[], rows: number): Buffer {
    const schema = elements.map(withRawInt96);
    const columns = schema.filter(isLeaf).map(({ type = 0 }, leaf) => {
      const { codec, start } = this.#leaves[leaf];
      const size = (this.#leaves.at(leaf + 1)?.start ?? this.size) - start;
      const chunk = {
        type,
        encodings: [],
        path: [],
        codec,
        values: rows,
        uncompressedSize: 0,
        size,
        dataOffset: start,
      };
      return { offset: 0, chunk };
    });
    const rowGroups = [{ columns, rows, uncompressedSize: 0 }];
    const footer = encodeFooter({ schema: [{ name: "", children: 1 }, ...schema], rowGroups });
    this.append(footer);
    return this.#bytes.subarray(0, this.size);
  }
}

/** parquet-wasm lets these times overflow, so we take their bytes, which are encoded alike. */
function withRawInt96(element: Element): Element {
  return element.type === PHYSICAL.int96 ? { ...element, type: PHYSICAL.fixedBytes, typeLength: INT96_BYTES } : element;
}
