// A sidecar's copies of values that the engine holds. Losing one costs only the time to send it again.
import { LruMap } from "../../base/maps.ts";
import type { Block } from "../../scheduler/block.ts";

export class Copies {
  readonly #copies = new LruMap<string, { readonly block: Block; readonly bytes: number }>();

  /** @param capacity The bytes that may still be taken. */
  constructor(private capacity: number) {}

  /** The caller releases it. */
  borrow(name: string): Block | undefined {
    return this.#copies.get(name)?.block.retain();
  }

  keep(name: string, block: Block, bytes: number): void {
    this.forget(name);
    this.#copies.set(name, { block: block.retain(), bytes });
    this.capacity -= bytes;
    for (const oldest of this.#copies.keys()) {
      if (this.capacity >= 0) break;
      this.forget(oldest);
    }
  }

  forget(name: string): void {
    const copy = this.#copies.get(name);
    if (!copy) return;
    this.#copies.delete(name);
    this.capacity += copy.bytes;
    copy.block.release();
  }
}
