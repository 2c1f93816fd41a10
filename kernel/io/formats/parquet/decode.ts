// Has parquet-wasm decode an excerpt.
import type { FFIStream } from "parquet-wasm/node";
import { missingColumn, readArrowColumn } from "../../../compute/convert/arrow-columns.ts";
import type { ArrowField } from "../../../values/arrow-types.ts";
import type { Column } from "../../../values/column.ts";
import type { Run } from "./column-runs.ts";
import type { Engine } from "./engine.ts";
import { ForeignMemory } from "./ffi.ts";

/** Rows that stay in parquet-wasm's memory until they are disposed of. */
export class Decoded implements Run {
  readonly length: number;
  /** What the rows stand for, if they are codes. */
  dictionary: Column | undefined;
  readonly #exported: FFIStream;
  readonly #memory: WebAssembly.Memory;
  readonly #field: ArrowField;
  readonly #address: number;

  /** @param offset The row to start at, unless `length` is all the rows of the file. */
  constructor(engine: Engine, file: Buffer, length: number, offset?: number) {
    const options = offset === undefined ? { batchSize: length } : { batchSize: length, offset, limit: length };
    this.length = length;
    this.#exported = engine.call((library) => library.readParquet(file, options).intoFFI());
    this.#memory = engine.memory;
    const batches = this.#exported.numArrays();
    const memory = new ForeignMemory(this.#memory);
    this.#address = batches === 1 ? memory.onlyChild(this.#exported.arrayAddr(0)) : 0;
    if (batches !== 1 || memory.length(this.#address) !== length) {
      this.#exported.free();
      throw new Error("its pages do not hold the rows that they claim");
    }
    this.#field = memory.field(this.#exported.schemaAddr()).children[0];
  }

  column(start: number, length: number): Column {
    const { dictionary } = this;
    const array = new ForeignMemory(this.#memory).array(this.#address);
    if (!dictionary) return readArrowColumn(this.#field, array, start, length);
    if (dictionary.length === 0) return missingColumn(dictionary.type, length);
    // The library has checked every code, those under missing rows too.
    const codes = readArrowColumn({ ...this.#field, dictionary: undefined }, array, start, length);
    return { ...codes, type: dictionary.type, dictionary };
  }

  /** The rows of a column of single bytes, in place. */
  bytes(): Uint8Array {
    const { buffer, byteOffset } = new ForeignMemory(this.#memory).array(this.#address).values;
    return new Uint8Array(buffer, byteOffset, this.length);
  }

  copyDictionary(): Column {
    const array = new ForeignMemory(this.#memory).dictionaryOf(this.#address);
    const column = readArrowColumn(this.#field.dictionary as ArrowField, array);
    return { ...column, values: column.values.slice(), offsets: column.offsets?.slice() };
  }

  [Symbol.dispose](): void {
    this.#exported.free();
  }
}
