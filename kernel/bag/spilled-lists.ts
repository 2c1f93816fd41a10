import { closeSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import type { Eventually } from "../base/eventually.ts";
import { Stream } from "../graph/stream.ts";
import { openSpillFile, readSpilled, writeSpilled } from "../memory/spill.ts";
import { readItems } from "./items.ts";
import type { Pair } from "./keys.ts";
import { packPairs } from "./packing.ts";

/** Where a list lies in the file. Its pairs follow their positions. */
export interface SpilledList {
  readonly offset: number;
  readonly length: number;
  readonly bytes: number;
}

/** A task's own spill file of `[key, value]` pairs, each with its position in the task's input. */
export class SpilledLists implements Disposable {
  #file: number | undefined;
  #size = 0;

  write(pairs: readonly Pair[], positions: readonly number[]): SpilledList {
    const packed = serialize(packPairs(pairs, false));
    const list = { offset: this.#size, length: pairs.length, bytes: packed.length };
    for (const bytes of [new Uint8Array(Float64Array.from(positions).buffer), packed]) {
      writeSpilled((this.#file ??= openSpillFile()), this.#size, bytes);
      this.#size += bytes.length;
    }
    return list;
  }

  read(lists: readonly SpilledList[], take: (pair: Pair, position: number) => void): Eventually<void> {
    let positions: Float64Array;
    const parts = new Stream((sink) => {
      lists.every(({ offset, length, bytes }) => {
        const contents = Buffer.allocUnsafeSlow(8 * length + bytes);
        readSpilled(this.#file as number, offset, contents);
        positions = new Float64Array(contents.buffer, 0, length);
        return sink(deserialize(contents.subarray(8 * length)));
      });
    });
    return readItems([parts], (pairs) => {
      pairs.forEach((pair, at) => take(pair as Pair, positions[at]));
      return true;
    });
  }

  [Symbol.dispose](): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }
}
