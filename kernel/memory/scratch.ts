import type { Workspace } from "./tree.ts";

/** Private memory for the arrays of one batch, used again for the next. Fresh arrays would cost fresh pages. */
export class Scratch {
  #buffer = new ArrayBuffer(0);
  #used = 0;

  readonly workspace: Workspace = (bytes) => {
    const padded = Math.ceil(bytes / 16) * 16;
    if (this.#used + padded > this.#buffer.byteLength) {
      this.#buffer = new ArrayBuffer(2 * this.#buffer.byteLength + padded);
      this.#used = 0;
    }
    this.#used += padded;
    return new Uint8Array(this.#buffer, this.#used - padded, bytes);
  };

  /** Ends the life of every array given out so far. */
  reset(): void {
    this.#used = 0;
  }
}
