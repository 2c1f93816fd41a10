import { checkCount } from "../base/errors.ts";
import { checkStop } from "../base/stop.ts";
import { counted, formatTime } from "../base/tables.ts";
import { type View, VIEW } from "../base/views.ts";
import { Viewed } from "./viewed.ts";

export interface TimeitOptions {
  /** The calls in each run. By default, enough to last a fifth of a second. */
  readonly number?: number;
  /** The number of runs. 7 unless given. */
  readonly repeat?: number;
}

const LONG_ENOUGH_MS = 200;

/** How long one call took, in seconds. */
export class Timing extends Viewed {
  readonly best: number;
  readonly mean: number;
  readonly stdev: number;

  /**
   * @param timings The time of one call in each run.
   * @internal
   */
  constructor(
    readonly timings: readonly number[],
    readonly number: number,
  ) {
    super();
    const meanOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value) / values.length;
    this.best = timings.reduce((a, b) => Math.min(a, b));
    this.mean = meanOf(timings);
    this.stdev = Math.sqrt(meanOf(timings.map((time) => (time - this.mean) ** 2)));
  }

  /** @internal */
  [VIEW](): View {
    const [mean, stdev] = [this.mean, this.stdev].map((seconds) => formatTime(seconds * 1000));
    return {
      kind: "text",
      text: `${mean} ± ${stdev} a call (${counted(this.timings.length, "run")} of ${counted(this.number, "call")})`,
    };
  }
}

/** Times a function, as IPython's `%timeit` does. A promise that it returns is awaited. */
export async function timeit(fn: () => unknown, options: TimeitOptions = {}): Promise<Timing> {
  const repeat = checkCount("repeat", options.repeat ?? 7, 1);
  let number = checkCount("number", options.number ?? 1, 1);
  if (options.number === undefined) while ((await timeCalls(fn, number)) < LONG_ENOUGH_MS) number *= 10;
  const timings: number[] = [];
  while (timings.length < repeat) timings.push((await timeCalls(fn, number)) / number / 1000);
  return new Timing(timings, number);
}

async function timeCalls(fn: () => unknown, number: number): Promise<number> {
  const start = performance.now();
  for (let call = 0; call < number; call++) {
    checkStop();
    const result = fn();
    if (result instanceof Promise) await result;
  }
  return performance.now() - start;
}
