// The ranges of a file that have been fetched for a reader which cannot wait.
import { copyBytes } from "../../../base/bytes.ts";
import { KIB, MIB } from "../../../base/sizes.ts";
import type { FileReader } from "../../storage/storage.ts";

interface Extent {
  readonly start: number;
  readonly end: number;
  readonly bytes: Buffer;
}

/** A fetch takes in more than was missed, and twice as much each time that the reader goes on where the last ended. */
const LEAST_AHEAD = 16 * KIB;
const MOST_AHEAD = 4 * MIB;
const KEPT_BYTES = 8 * MIB;

/** Memory for the fetches of a long scan. Fresh memory would cost fresh pages. */
const spares: Buffer[] = [];
const MOST_SPARES = 4;

export class Extents implements Disposable {
  /** Where the latest read began. */
  lastRead: number | undefined;
  /** The newest is last. */
  readonly #extents: Extent[] = [];
  #missed: { start: number; end: number } | undefined;
  #ahead = LEAST_AHEAD;

  constructor(private readonly reader: FileReader) {}

  get hasMissed(): boolean {
    return this.#missed !== undefined;
  }

  /** Forgets old ranges. None is forgotten within a call, so each of its attempts gets further than the last. */
  startCall(): void {
    let held = this.#extents.reduce((bytes, extent) => bytes + extent.bytes.length, 0);
    while (held > KEPT_BYTES && this.#extents.length > 1) held -= this.#dropOldest();
  }

  /** Fills `target` from `start`, or notes the miss and returns false. */
  copy(target: Buffer, start: number): boolean {
    this.lastRead = start;
    const end = start + target.length;
    const found = this.#extents.findLast((extent) => extent.start <= start && end <= extent.end);
    if (found) copyBytes(target, 0, found.bytes.subarray(start - found.start, end - found.start));
    else if (end > start) this.#missed ??= { start, end };
    return found !== undefined || end === start;
  }

  async fetchMissed(): Promise<void> {
    const { start, end } = this.#missed as { start: number; end: number };
    this.#missed = undefined;
    const goesOn = this.#extents.some((extent) => extent.start <= start && start <= extent.end + LEAST_AHEAD);
    this.#ahead = goesOn ? Math.min(2 * Math.max(this.#ahead, end - start), MOST_AHEAD) : LEAST_AHEAD;
    // Whole multiples of the missed length, since the next reads are likely to be as long.
    const length = (end - start) * Math.max(1, Math.floor(this.#ahead / (end - start)));
    const isLarge = length > MOST_AHEAD / 2 && length <= MOST_AHEAD;
    const bytes = isLarge ? (spares.pop() ?? Buffer.allocUnsafeSlow(MOST_AHEAD)) : Buffer.allocUnsafeSlow(length);
    const count = await this.reader.read(bytes.subarray(0, length), start);
    this.#extents.push({ start, end: start + count, bytes });
  }

  #dropOldest(): number {
    const { bytes } = this.#extents.shift() as Extent;
    if (bytes.length === MOST_AHEAD && spares.length < MOST_SPARES) spares.push(bytes);
    return bytes.length;
  }

  [Symbol.dispose](): void {
    while (this.#extents.length > 0) this.#dropOldest();
  }
}
