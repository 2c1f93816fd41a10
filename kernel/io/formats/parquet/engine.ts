// Lends instances of parquet-wasm. Only its synchronous functions are called: a trap in one of the others is an
// uncaught error, and its promise never settles.
import { createRequire } from "node:module";
import type * as ParquetWasm from "parquet-wasm/node";
import { loadPackage } from "../../../base/assets.ts";
import { MIB } from "../../../base/sizes.ts";
import { Excerpt } from "./excerpt.ts";
import { CODEC, PHYSICAL, REPETITION } from "./format.ts";

type Library = typeof ParquetWasm;

/** A memory never shrinks, so one that grew past this is dropped, not kept for the next task. */
const LARGEST_KEPT = 160 * MIB;

/** The library's memory grows by this much at a time. */
const GROWTH = 24 * MIB;

interface Instance {
  readonly library: Library;
  readonly excerpt: Excerpt;
  /** The memory's size when room was last made in it. */
  reserved: number;
}

const idle: Instance[] = [];

/** The package makes its instance as it loads, so a new instance is a new load. V8 shares the compiled code. */
function loadLibrary(): Library {
  const path = loadPackage.resolve("parquet-wasm/node");
  // A loader remembers what it has loaded, so this one is dropped together with the instance.
  const load = createRequire(path);
  const library = load(path) as Library;
  Reflect.deleteProperty(load.cache, path);
  return library;
}

/**
 * The library grows its memory by just what it lacks, and V8 counts each growth as if all the memory were new, so it
 * collects garbage over and over. A file of one value that claims many makes the library take room and not touch it.
 */
function makeRoom(library: Library): void {
  const excerpt = new Excerpt();
  excerpt.startLeaf(CODEC.none);
  excerpt.appendPlainHeader(1, 8);
  excerpt.append(new Uint8Array(8));
  const rows = GROWTH / 8;
  const file = excerpt.file([{ name: "", type: PHYSICAL.int64, repetition: REPETITION.required }], rows);
  library.readParquet(file, { batchSize: rows }).free();
}

/** Each borrower has an instance to itself, so that nobody else can grow the memory under its views. */
export class Engine implements Disposable {
  readonly #lent: Instance = idle.pop() ?? { library: loadLibrary(), excerpt: new Excerpt(), reserved: 0 };
  readonly memory = this.#lent.library.wasmMemory();
  #hasFailed = false;

  /** Ends the life of the excerpt that it last gave. */
  newExcerpt(): Excerpt {
    this.#lent.excerpt.clear();
    return this.#lent.excerpt;
  }

  /** A failure may leave the instance in any state, so it is not lent again. */
  call<T>(use: (library: Library) => T): T {
    try {
      if (this.memory.buffer.byteLength > this.#lent.reserved) {
        makeRoom(this.#lent.library);
        this.#lent.reserved = this.memory.buffer.byteLength;
      }
      return use(this.#lent.library);
    } catch (error) {
      this.#hasFailed = true;
      throw error instanceof Error ? error : new Error(String(error));
    }
  }

  [Symbol.dispose](): void {
    const bytes = this.memory.buffer.byteLength + this.#lent.excerpt.capacity;
    if (!this.#hasFailed && bytes <= LARGEST_KEPT) idle.push(this.#lent);
  }
}
