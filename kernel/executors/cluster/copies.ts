// A sidecar's copies of values that the engine holds. Losing one costs only the time to send it again.
import type { Block } from "../../scheduler/block.ts";

export class Copies {
  /** The one that was used longest ago comes first. */
  readonly #copies = new Map<string, { readonly block: Block; readonly bytes: number }>();
  #remaining: number;

  constructor(remaining: number) {
    this.#remaining = remaining;
  }

  /** The caller releases it. */
  borrow(name: string): Block | undefined {
    const copy = this.#copies.get(name);
    if (!copy) return undefined;
    this.#copies.delete(name);
    this.#copies.set(name, copy);
    return copy.block.retain();
  }

  keep(name: string, block: Block, bytes: number): void {
    this.forget(name);
    this.#copies.set(name, { block: block.retain(), bytes });
    this.#remaining -= bytes;
    for (const oldest of this.#copies.keys()) {
      if (this.#remaining >= 0) break;
      this.forget(oldest);
    }
  }

  forget(name: string): void {
    const copy = this.#copies.get(name);
    if (!copy) return;
    this.#copies.delete(name);
    this.#remaining += copy.bytes;
    copy.block.release();
  }
}
