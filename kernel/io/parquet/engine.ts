// Lends instances of parquet-wasm. Only its synchronous functions are called: a trap in one of the others is an
// uncaught error, and its promise never settles.
import { createRequire } from "node:module";
import type * as ParquetWasm from "parquet-wasm/node";
import { loadPackage } from "../../base/assets.ts";
import { MIB } from "../../base/sizes.ts";
import { Excerpt } from "./excerpt.ts";

export type Library = typeof ParquetWasm;

/** A memory never shrinks, so one that grew past this is dropped, not kept for the next task. */
const LARGEST_KEPT = 128 * MIB;

const idle: { library: Library; excerpt: Excerpt }[] = [];

/** The package makes its instance as it loads, so a new instance is a new load. V8 shares the compiled code. */
function loadLibrary(): Library {
  const path = loadPackage.resolve("parquet-wasm/node");
  // A loader remembers what it has loaded, so this one is dropped together with the instance.
  const load = createRequire(path);
  const library = load(path) as Library;
  Reflect.deleteProperty(load.cache, path);
  return library;
}

/** Each borrower has an instance to itself, so that nobody else can grow the memory under its views. */
export class Engine implements Disposable {
  readonly #lent = idle.pop() ?? { library: loadLibrary(), excerpt: new Excerpt() };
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
