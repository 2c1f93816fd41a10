// Has parquet-wasm decode chosen pages of one column, by wrapping them in a small file of their own. Since we write
// that file's footer, the library never sees a name, a total or a type that it gets wrong.
import type { FFIStream } from "parquet-wasm/node";
import { MIB } from "../../base/sizes.ts";
import { readArrowColumn } from "../../values/arrow-columns.ts";
import type { ArrowField } from "../../values/arrow-types.ts";
import type { Column } from "../../values/column.ts";
import type { FileReader } from "../storage.ts";
import type { Engine } from "./engine.ts";
import { ForeignMemory } from "./ffi.ts";
import { encodeFooter } from "./footer.ts";
import { type Chunk, type Element, MAGIC, PHYSICAL } from "./format.ts";
import { type Page, readPages } from "./pages.ts";

export interface Excerpt {
  /** The column's subtree of the file's schema. */
  readonly elements: readonly Element[];
  readonly leaves: readonly { readonly chunk: Chunk; readonly pages: readonly Page[] }[];
  /** How many rows the pages hold. */
  readonly rows: number;
  /** Whether to keep text as codes. Every data page must then be coded. */
  readonly keepsCodes: boolean;
}

const TEXT_COLUMN = "c";
const INT96_BYTES = 12;

/** In Arrow's IPC format, the schema `c: dictionary<int32, utf8>`. */
export const CODED_TEXT_SCHEMA =
  "/////5AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAEAAAAvP///wQAAAABAAAAFAAAABAAGAAIAAYABwAMABAAFAAQAAAAAAABBRQAAABAAAAAHAAA" +
  "AAQAAAAAAAAAAQAAAGMAAAAIAAgAAAAEAAgAAAAMAAAACAAMAAgABwAIAAAAAAAAASAAAAAEAAQABAAAAAAAAAA=";

/** Holds the small file until parquet-wasm has copied it. Fresh memory would cost more than the copy. */
const SCRATCH_BYTES = 8 * MIB;
const idleScratch: Buffer[] = [];

/** Rows that stay in parquet-wasm's memory until they are disposed of. */
export class Decoded implements Disposable {
  readonly #exported: FFIStream;
  readonly #memory: WebAssembly.Memory;
  readonly #field: ArrowField;
  readonly #address: number;

  static async read(
    engine: Engine,
    reader: FileReader,
    excerpt: Excerpt,
    offset = 0,
    length = excerpt.rows,
  ): Promise<Decoded> {
    const scratch = idleScratch.pop() ?? Buffer.allocUnsafeSlow(SCRATCH_BYTES);
    const decoded = new Decoded(engine, await wrapInFile(reader, excerpt, scratch), excerpt, offset, length);
    idleScratch.push(scratch);
    return decoded;
  }

  private constructor(engine: Engine, file: Buffer, excerpt: Excerpt, offset: number, length: number) {
    const window = length < excerpt.rows ? { offset, limit: length } : {};
    this.#exported = engine.call((library) => library.readParquet(file, { batchSize: length, ...window }).intoFFI());
    this.#memory = engine.memory;
    const batches = this.#exported.numArrays();
    const memory = new ForeignMemory(this.#memory);
    this.#address = batches === 1 ? memory.onlyColumn(this.#exported.arrayAddr(0)) : 0;
    if (batches !== 1 || memory.array(this.#address).length !== length) {
      this.#exported.free();
      throw new Error("its pages do not hold the rows that they claim");
    }
    this.#field = memory.field(this.#exported.schemaAddr()).children[0];
  }

  /** A view of some rows, valid until the engine next decodes. Codes refer to `dictionary`. */
  column(start: number, length: number, dictionary?: Column): Column {
    const array = new ForeignMemory(this.#memory).array(this.#address, dictionary);
    return readArrowColumn(this.#field, array, start, length);
  }

  /** A copy of the dictionary, if the rows are codes. */
  dictionary(): Column | undefined {
    if (!this.#field.dictionary) return undefined;
    const array = new ForeignMemory(this.#memory).dictionaryOf(this.#address);
    const column = readArrowColumn(this.#field.dictionary, array);
    return { ...column, values: column.values.slice(), offsets: column.offsets?.slice() };
  }

  [Symbol.dispose](): void {
    this.#exported.free();
  }
}

async function wrapInFile(
  reader: FileReader,
  { elements, leaves, rows, keepsCodes }: Excerpt,
  scratch: Buffer,
): Promise<Buffer> {
  let end = MAGIC.length;
  const columns = leaves.map(({ chunk, pages }) => {
    const dataOffset = end;
    for (const page of pages) end += page.size;
    const type = chunk.type === PHYSICAL.int96 ? PHYSICAL.fixedBytes : chunk.type;
    return { offset: 0, chunk: { ...chunk, type, dataOffset, dictionaryOffset: undefined, size: end - dataOffset } };
  });
  const schema = keepsCodes ? [{ ...elements[0], name: TEXT_COLUMN }] : elements.map(withRawInt96);
  const footer = encodeFooter({
    schema: [{ name: "schema", children: 1 }, ...schema],
    rowGroups: [{ columns, rows, uncompressedSize: 0 }],
    metadata: keepsCodes ? [{ key: "ARROW:schema", value: CODED_TEXT_SCHEMA }] : undefined,
  });
  const size = end + footer.length;
  const file = size <= scratch.length ? scratch.subarray(0, size) : Buffer.allocUnsafeSlow(size);
  const pages = leaves.flatMap((leaf) => leaf.pages);
  file.set(MAGIC);
  await readPages(reader, pages, file.subarray(MAGIC.length, end));
  file.set(footer, end);
  return file;
}

/** parquet-wasm lets these times overflow, so we take their bytes, which are encoded alike. */
function withRawInt96(element: Element): Element {
  return element.type === PHYSICAL.int96 ? { ...element, type: PHYSICAL.fixedBytes, typeLength: INT96_BYTES } : element;
}
