// Lends instances of parquet-wasm. Only its synchronous functions are called: a trap in one of the others is an
// uncaught error, and its promise never settles.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as ParquetWasm from "parquet-wasm/node";
import { loadPackage } from "../../../base/assets.ts";
import { MIB } from "../../../base/sizes.ts";
import { Library, loadAfresh } from "../../../memory/libraries.ts";
import { Excerpt } from "./excerpt.ts";
import { CODEC, dataHeader, ENCODING, PAGE_HEADER, PHYSICAL, REPETITION } from "./format.ts";
import { encodeThrift } from "./thrift.ts";

type Exports = typeof ParquetWasm;

const PACKAGE = "parquet-wasm/node";

/** A memory never shrinks, so one that grew past this is dropped, not kept for the next task. */
const LARGEST_KEPT = 160 * MIB;

/** The library's memory grows by this much at a time. */
const GROWTH = 24 * MIB;

interface Instance {
  readonly library: Exports;
  /** The memory's size when room was last made in it. */
  reserved: number;
}

let compiled: WebAssembly.Module | undefined;

/** V8 shares compiled code among modules of the same bytes. While this one exists, a new instance starts warm. */
function keepCode(): void {
  compiled ??= new WebAssembly.Module(
    readFileSync(join(dirname(loadPackage.resolve(PACKAGE)), "parquet_wasm_bg.wasm")),
  );
}

const PARQUET_WASM = new Library<Instance>(() => ({ library: loadAfresh(PACKAGE) as Exports, reserved: 0 }), keepCode);

/**
 * The library grows its memory by just what it lacks, and V8 counts each growth as if all the memory were new, so it
 * collects garbage over and over. A file of one value that claims many makes the library take room and not touch it.
 */
function growMemory(library: Exports): void {
  const excerpt = new Excerpt();
  excerpt.startLeaf(CODEC.none);
  excerpt.append(encodeThrift(PAGE_HEADER, { ...dataHeader(1, ENCODING.plain), size: 8, uncompressedSize: 8 }));
  excerpt.append(new Uint8Array(8));
  const rows = GROWTH / 8;
  const file = excerpt.file([{ name: "", type: PHYSICAL.int64, repetition: REPETITION.required }], rows);
  library.readParquet(file, { batchSize: rows }).free();
}

/** Each borrower has an instance to itself, so that nobody else can grow the memory under its views. */
export class Engine implements Disposable {
  readonly #loan = PARQUET_WASM.borrow();
  readonly #lent = this.#loan.instance;
  readonly memory = this.#lent.library.wasmMemory();
  #hasFailed = false;

  /** A failure may leave the instance in any state, so it is not lent again. */
  call<T>(use: (library: Exports) => T): T {
    try {
      if (this.memory.buffer.byteLength > this.#lent.reserved) {
        growMemory(this.#lent.library);
        this.#lent.reserved = this.memory.buffer.byteLength;
      }
      return use(this.#lent.library);
    } catch (error) {
      this.#hasFailed = true;
      throw error instanceof Error ? error : new Error(String(error));
    }
  }

  [Symbol.dispose](): void {
    this.#loan.isReusable = !this.#hasFailed && this.memory.buffer.byteLength <= LARGEST_KEPT;
    this.#loan[Symbol.dispose]();
  }
}
