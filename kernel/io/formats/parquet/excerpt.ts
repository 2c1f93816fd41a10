// Wraps chosen pages of one column in a small file of their own, for parquet-wasm to decode. Since we write that file's
// footer, the library never sees a name, a total or a type that it gets wrong.
import { encodeFooter } from "./footer.ts";
import { dataHeader, type Element, ENCODING, type Footer, isLeaf, MAGIC, PAGE_HEADER, PHYSICAL } from "./format.ts";
import { encodeThrift } from "./thrift.ts";

const INT96_BYTES = 12;
const LEAST_CAPACITY = 4096;

export class Excerpt {
  #bytes = Buffer.from(MAGIC);
  /** Where the next page goes. */
  size = MAGIC.length;
  #leaves: { readonly codec: number; readonly start: number }[] = [];

  get capacity(): number {
    return this.#bytes.length;
  }

  /** Starts again in the same memory, since fresh memory would cost more than a copy does. */
  clear(): void {
    this.size = MAGIC.length;
    this.#leaves = [];
  }

  /** The pages that follow are those of the column's next leaf. */
  startLeaf(codec: number): void {
    this.#leaves.push({ codec, start: this.size });
  }

  /** The bytes after the pages so far. They count once they are added to `size`. */
  reserve(length: number): Buffer {
    if (this.size + length > this.#bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(LEAST_CAPACITY, 2 * this.size + length));
      this.#bytes.copy(larger, 0, 0, this.size);
      this.#bytes = larger;
    }
    return this.#bytes.subarray(this.size, this.size + length);
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length).set(bytes);
    this.size += bytes.length;
  }

  /** The header of a page of PLAIN values that has no levels. */
  appendPlainHeader(values: number, size: number, uncompressedSize = size): void {
    this.append(encodeThrift(PAGE_HEADER, { ...dataHeader(values, ENCODING.plain), size, uncompressedSize }));
  }

  view(start: number, end: number): Buffer {
    return this.#bytes.subarray(start, end);
  }

  /**
   * The whole file, valid until the excerpt next changes.
   * @param elements The column's subtree of the schema.
   */
  file(elements: readonly Element[], rows: number, metadata?: Footer["metadata"]): Buffer {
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
    const footer = encodeFooter({ schema: [{ name: "", children: 1 }, ...schema], rowGroups, metadata });
    this.reserve(footer.length).set(footer);
    return this.#bytes.subarray(0, this.size + footer.length);
  }
}

/** parquet-wasm lets these times overflow, so we take their bytes, which are encoded alike. */
function withRawInt96(element: Element): Element {
  return element.type === PHYSICAL.int96 ? { ...element, type: PHYSICAL.fixedBytes, typeLength: INT96_BYTES } : element;
}
