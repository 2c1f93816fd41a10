// A WebAssembly instance with a small private memory. Tiles are copied in and out, so data is free of its 4 GB limit.
import { readFileSync } from "node:fs";
import { assetPath } from "../base/assets.ts";
import { copyBytes } from "../base/bytes.ts";
import { MIB } from "../base/sizes.ts";
import { Arena } from "../compute/runtime/arena.ts";
import { type NumericType, type TypedArray, viewAs } from "./numeric-types.ts";

export interface HeapExports {
  readonly memory: WebAssembly.Memory;
  alloc(bytes: number): number;
  reset(): void;
}

/** A memory never shrinks, so one that grew past this is dropped, not kept for the next task. */
const LARGEST_KEPT = 64 * MIB;

class PrivateMachine<Exports extends object> implements Disposable {
  readonly exports: Exports & HeapExports;
  readonly #idle: PrivateMachine<Exports>[];
  #bytes: Buffer = Buffer.alloc(0);
  #words = new Int32Array(0);
  #buffer = new ArrayBuffer(0);

  constructor(module: WebAssembly.Module, idle: PrivateMachine<Exports>[]) {
    this.exports = new WebAssembly.Instance(module).exports as unknown as Exports & HeapExports;
    this.#idle = idle;
  }

  /** The whole memory. Any allocation may detach this and every other view, so take them anew after one. */
  get bytes(): Buffer {
    this.#renewViews();
    return this.#bytes;
  }

  get words(): Int32Array {
    this.#renewViews();
    return this.#words;
  }

  get buffer(): ArrayBuffer {
    this.#renewViews();
    return this.#buffer;
  }

  #renewViews(): void {
    if (this.#words.length > 0) return;
    this.#buffer = this.exports.memory.buffer;
    this.#bytes = Buffer.from(this.#buffer);
    this.#words = new Int32Array(this.#buffer);
  }

  /** Returns the address of uncleared memory, aligned to 16 bytes, that lasts until the machine is disposed of. */
  alloc(bytes: number): number {
    return this.exports.alloc(bytes) >>> 0;
  }

  write(address: number, source: ArrayBufferView): void {
    copyBytes(this.bytes, address, source);
  }

  view(type: NumericType, address: number, length: number): TypedArray {
    return viewAs(type, this.buffer, address, length);
  }

  [Symbol.dispose](): void {
    this.exports.reset();
    if (this.bytes.length <= LARGEST_KEPT) this.#idle.push(this);
  }
}

const OWN_MEMORY = ["csv", "json", "spelling"];

/** Returns a function that lends an idle instance of `dist/NAME.wasm`. Each borrower has one to itself. */
export function machineLender<Exports extends object>(name: string): () => Machine<Exports> {
  if (!OWN_MEMORY.includes(name)) return () => new Arena<Exports>();
  const idle: PrivateMachine<Exports>[] = [];
  let module: WebAssembly.Module | undefined;
  return () => {
    module ??= new WebAssembly.Module(readFileSync(assetPath(`${name}.wasm`)));
    return idle.pop() ?? new PrivateMachine(module, idle);
  };
}

export type Machine<Exports extends object> = Pick<
  Arena<Exports>,
  "exports" | "bytes" | "words" | "alloc" | "write" | "view" | typeof Symbol.dispose
> & { readonly buffer: ArrayBufferLike };
