// Reads a remote file in few requests. A range that the caller has announced is fetched in windows that grow, with the
// next few under way while one is used. Anything else is fetched exactly, so unwanted columns cost nothing.
import { quote } from "../../../base/errors.ts";
import { KIB, MIB } from "../../../base/sizes.ts";
import type { FileReader, StoredFile } from "./backend.ts";
import { fetchRange } from "./ranges.ts";
import { codeOf, StopWatcher, Transient, withRetries } from "./requests.ts";

interface Range {
  readonly start: number;
  readonly end: number;
}

interface Window extends Range {
  readonly bytes: Promise<Buffer>;
}

interface Span {
  readonly start: number;
  end: number;
  /** Consecutive. */
  windows: Window[];
}

const FIRST_WINDOW = 512 * KIB;
const SMALLEST_WINDOW = 64 * KIB;
const LARGEST_WINDOW = 8 * MIB;
const WINDOWS_AHEAD = 3;
/** How many of the following spans are begun together with one, so that their round trips overlap. */
const SPANS_AHEAD = 8;
/** Short spans that are this near share a request. */
const LARGEST_GAP = 2 * KIB;
const MOST_HELD = 48 * MIB;

const covers = (range: Range, position: number): boolean => range.start <= position && position < range.end;

export class RemoteReader implements FileReader {
  readonly #stop = new StopWatcher();
  readonly #announced: Range[] = [];
  readonly #spans: Span[] = [];
  /** The spans that hold windows, the longest unread first. */
  readonly #active = new Set<Span>();
  #held = 0;
  /** How many spans were last announced together, and so may be read in turns. */
  #rivals = 1;
  /** Spans before this one have been begun. */
  #begun = 0;

  constructor(readonly file: StoredFile) {}

  willRead(start: number, end: number): void {
    if (start < Math.min(end, this.file.size)) this.#announced.push({ start, end: Math.min(end, this.file.size) });
  }

  async read(target: Uint8Array, position: number): Promise<number> {
    this.#admitAnnounced();
    const end = Math.min(position + target.length, this.file.size);
    for (let at = position; at < end;) {
      const window = this.#windowAt(at, end - at);
      if (!window) {
        await this.#fetch(target.subarray(at - position, end - position), at);
        break;
      }
      at += (await window.bytes).copy(target, at - position, at - window.start);
    }
    return Math.max(0, end - position);
  }

  #admitAnnounced(): void {
    if (this.#announced.length === 0) return;
    this.#begun = this.#spans.length;
    let last: Span | undefined;
    for (const { start, end } of this.#announced.splice(0).sort((a, b) => a.start - b.start)) {
      if (last && start <= last.end + LARGEST_GAP && end - last.start <= FIRST_WINDOW) {
        last.end = Math.max(last.end, end);
      } else {
        this.#spans.push((last = { start, end, windows: [] }));
      }
    }
    this.#rivals = this.#spans.length - this.#begun;
  }

  #windowAt(position: number, wanted: number): Window | undefined {
    const index = this.#spans.findLastIndex((span) => covers(span, position));
    if (index < 0) return undefined;
    const span = this.#spans[index];
    let window = span.windows.find((each) => covers(each, position));
    if (window) {
      // The window before is kept, since a reader may step back over a header or an unfinished row.
      this.#drop(span, span.windows.indexOf(window) - 1);
    } else {
      if (span.windows.length > 0 && position < span.windows[0].start) return undefined;
      this.#drop(span, span.windows.length);
      window = this.#extend(span, position, Math.min(wanted, LARGEST_WINDOW));
    }
    this.#active.delete(span);
    this.#active.add(span);
    // A reader that stays within the first window, as for `head()`, causes no more to be fetched.
    if (position >= span.start + Math.min(FIRST_WINDOW, this.#largestWindow) / 2) this.#readAhead(span, window);
    this.#beginSpans(index + 1, index + 1 + SPANS_AHEAD);
    for (const oldest of this.#active) {
      if (this.#held <= MOST_HELD || oldest === span) break;
      this.#drop(oldest, oldest.windows.length);
      this.#active.delete(oldest);
    }
    return window;
  }

  get #largestWindow(): number {
    const share = Math.floor(MOST_HELD / (this.#rivals * (WINDOWS_AHEAD + 2)));
    return Math.max(SMALLEST_WINDOW, Math.min(LARGEST_WINDOW, share));
  }

  #readAhead(span: Span, current: Window): void {
    while (span.windows.length - span.windows.indexOf(current) <= WINDOWS_AHEAD) {
      const { end } = span.windows[span.windows.length - 1];
      if (end === span.end || this.#held + this.#largestWindow > MOST_HELD) return;
      this.#extend(span, end, 0);
    }
  }

  #beginSpans(from: number, to: number): void {
    for (const span of this.#spans.slice(Math.max(from, this.#begun), to)) {
      if (span.windows.length === 0) this.#extend(span, span.start, 0);
    }
    this.#begun = Math.max(this.#begun, Math.min(to, this.#spans.length));
  }

  #extend(span: Span, start: number, least: number): Window {
    const usual = Math.min(this.#largestWindow, Math.max(FIRST_WINDOW, start - span.start));
    const isShort = span.end - span.start <= FIRST_WINDOW;
    // A short span may hold several ranges, which can be read in any order.
    if (isShort) start = span.start;
    const end = isShort ? span.end : Math.min(span.end, start + Math.max(least, usual));
    const buffer = Buffer.allocUnsafeSlow(end - start);
    const window = { start, end, bytes: this.#fetch(buffer, start).then(() => buffer) };
    // A failure matters only to a read that gets this far, and that read awaits it.
    window.bytes.catch(() => {});
    span.windows.push(window);
    this.#active.add(span);
    this.#held += buffer.length;
    return window;
  }

  #drop(span: Span, count: number): void {
    for (const { start, end } of span.windows.splice(0, count)) this.#held -= end - start;
  }

  /** An answer that is short or breaks off is continued from where it got to. Only one with no bytes is a failure. */
  async #fetch(target: Uint8Array, start: number): Promise<void> {
    for (let filled = 0; filled < target.length;) {
      filled += await withRetries(() => this.#fetchSome(target.subarray(filled), start + filled), this.#stop.signal);
    }
  }

  async #fetchSome(target: Uint8Array, start: number): Promise<number> {
    const body = await fetchRange(this.file, start, start + target.length, this.#stop.signal);
    let filled = 0;
    let reason = "the answer ended early";
    try {
      for await (const chunk of body) {
        const wanted = chunk.subarray(0, target.length - filled);
        target.set(wanted, filled);
        filled += wanted.length;
        if (wanted.length < chunk.length) break;
      }
    } catch (error) {
      reason = codeOf(error);
    }
    if (filled === 0) throw new Transient(`Cannot read ${quote(this.file.path)}: ${reason}.`);
    return filled;
  }

  [Symbol.dispose](): void {
    this.#stop[Symbol.dispose]();
  }
}
