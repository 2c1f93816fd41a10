// Builds a Parquet file on disk from the row groups of smaller ones.
import { closeSync, openSync, writeFileSync } from "node:fs";
import { MIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import { chunkStart, encodeFooter, footerOf, movedBy, type ReadRange } from "./footer.ts";
import { type Footer, MAGIC, type RowGroup } from "./format.ts";

const COPIED_AT_ONCE = 4 * MIB;

export class OutputFile implements Disposable {
  readonly #descriptor: number;
  readonly #rowGroups: RowGroup[] = [];
  #size = 0;
  #lastFooter: Footer | undefined;

  constructor(path: string) {
    // A task that runs again starts its file afresh.
    this.#descriptor = openSync(path, "w");
  }

  /** Takes in the row groups of a file. All such files have one schema. */
  append(fileSize: number, read: ReadRange): void {
    if (this.#size === 0) this.#write(MAGIC);
    this.#lastFooter = footerOf(fileSize, read);
    for (const group of this.#lastFooter.rowGroups) {
      const first = group.columns[0].chunk;
      const last = group.columns[group.columns.length - 1].chunk;
      const end = chunkStart(last) + last.size;
      this.#rowGroups.push(movedBy(group, this.#size - chunkStart(first)));
      for (let at = chunkStart(first); at < end; at += COPIED_AT_ONCE) {
        checkStop();
        this.#write(read(at, Math.min(COPIED_AT_ONCE, end - at)));
      }
    }
  }

  /** At least one file must have been appended. */
  finish(): void {
    this.#write(encodeFooter({ ...(this.#lastFooter as Footer), rowGroups: this.#rowGroups }));
  }

  #write(bytes: Uint8Array): void {
    writeFileSync(this.#descriptor, bytes);
    this.#size += bytes.length;
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}
