// What all requests to a server share: retries, a bound on how many run at once, and Stop.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { DaskError, Stopped } from "../../../base/errors.ts";
import { stopFlag } from "../../../base/stop.ts";
import type { ContentRange } from "./backend.ts";

/** A failure that another attempt may not meet. */
export class Transient extends DaskError {
  /** How long the server asked to be left alone. */
  readonly pauseMs: number;

  /** @param retryAfter The header of that name: seconds, or a date. */
  constructor(message: string, retryAfter?: string | null) {
    super(message);
    const text = retryAfter?.trim() ?? "";
    this.pauseMs = /^\d+(\.\d+)?$/.test(text) ? 1000 * Number(text) : Date.parse(text) - Date.now() || 0;
  }
}

const ATTEMPTS = 6;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 120_000;
const STOP_POLL_MS = 50;

export const isTransientStatus = (status: number): boolean => [408, 429, 500, 502, 503, 504].includes(status);

/** A header that makes no sense has a start that no request has. */
export function parseContentRange(header: string): ContentRange {
  const [, start, size] = /^bytes[ =](\d+)-\d+\/(?:(\d+)|\*)$/i.exec(header) ?? [];
  return { start: Number(start), size: size ? Number(size) : undefined };
}

/** A server may mark an ETag as weak in some answers only, and some leave its quotes out of listings. */
export function isSameVersion(a: string, b: string): boolean {
  return a.replace(/^W\/|"/g, "") === b.replace(/^W\/|"/g, "");
}

/** The system's name for a network failure, such as ECONNRESET. Messages are not used, since they may quote a URL. */
export function codeOf(error: unknown): string {
  const { code, cause, name } = error as NodeJS.ErrnoException;
  return typeof code === "string" ? code : cause ? codeOf(cause) : name;
}

export async function withRetries<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (let tried = 1; ; tried++) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof Transient)) throw error;
      if (tried === ATTEMPTS) throw new DaskError(`${error.message} It was tried ${ATTEMPTS} times.`);
      if (error.pauseMs > LONGEST_PAUSE_MS) {
        throw new DaskError(
          `${error.message} It asks to be tried again in ${Math.ceil(error.pauseMs / 1000)} seconds.`,
        );
      }
      // The pauses differ, so that workers that were turned away together do not come back together.
      const pause = Math.max(0, error.pauseMs) + FIRST_PAUSE_MS * 2 ** tried * (0.5 + Math.random() / 2);
      await sleep(pause, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}

/** Aborts when this thread is asked to stop, or when it is disposed of. A thread that only waits checks nothing else. */
export class StopWatcher implements Disposable {
  readonly #controller = new AbortController();
  readonly #timer = setInterval(() => stopFlag[0] !== 0 && this[Symbol.dispose](), STOP_POLL_MS).unref();
  readonly signal = this.#controller.signal;

  constructor() {
    setMaxListeners(0, this.signal);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#controller.abort(new Stopped());
  }
}

/** Gives the results in order. After a failure nothing more is begun, and what has begun is waited for. */
export async function mapAtOnce<Item, Result>(
  items: readonly Item[],
  most: number,
  map: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  let next = 0;
  const failures: { index: number; error: unknown }[] = [];
  const work = async (): Promise<void> => {
    while (next < items.length && failures.length === 0) {
      const index = next++;
      try {
        results[index] = await map(items[index], index);
      } catch (error) {
        failures.push({ index, error });
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(most, items.length) }, work));
  if (failures.length > 0) throw failures.sort((a, b) => a.index - b.index)[0].error;
  return results;
}

/** How many small requests to keep under way, so that their round trips overlap. */
export const REQUESTS_AT_ONCE = 16;
