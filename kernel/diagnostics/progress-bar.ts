import { DaskError } from "../base/errors.ts";
import { checkConstruction } from "../base/signatures/wrap.ts";
import { formatCount } from "../base/sizes.ts";
import type { Listener, RunInfo } from "../scheduler/events.ts";
import { now, Recorder } from "./recorder.ts";

export interface ProgressBarOptions {
  /** Work that takes fewer seconds than this shows nothing. 0 unless given. */
  readonly minimum?: number;
  /** Standard error unless given. */
  readonly out?: { write(text: string): unknown; readonly isTTY?: boolean };
}

const WIDTH = 30;
const REDRAW_SECONDS = 0.1;
/** A log gets a line at most this often, and only when the work has moved on by a tenth. */
const LOG_SECONDS = 1;

let isInCell = false;

/** Says that standard error is a cell's output, where a carriage return redraws the line as in a terminal. */
export function drawBarsForCells(): void {
  isInCell = true;
}

export function barText(done: number, total: number): string {
  return `[${"#".repeat(total > 0 ? Math.floor((WIDTH * done) / total) : WIDTH).padEnd(WIDTH)}]`;
}

/** Shows how many tasks have ended. Computations that overlap share one bar. */
export class ProgressBar extends Recorder {
  readonly #options: ProgressBarOptions;

  constructor(...args: [options?: ProgressBarOptions]) {
    checkConstruction("ProgressBar", args);
    super();
    const [options = {}] = args;
    const { minimum = 0, out = process.stderr } = options;
    if (!(minimum >= 0)) throw new DaskError("minimum must be a number of seconds.");
    if (typeof out?.write !== "function") throw new DaskError("out must be a stream, such as process.stdout.");
    this.#options = options;
  }

  /** @internal */
  protected start(): Listener {
    let bar: Bar | undefined;
    return {
      runStarted: (run) => (bar ??= new Bar(this.#options)).add(run),
      tasksFinished: () => bar?.update(),
      runEnded: (run, failure) => {
        if (bar?.end(run, failure !== undefined)) bar = undefined;
      },
    };
  }
}

class Bar {
  readonly #running = new Set<RunInfo>();
  readonly #start = now();
  /** Those of the runs that have ended. */
  readonly #ended = { done: 0, total: 0, hasFailed: false };
  #drawn = { time: this.#start, tenths: 0, length: 0 };

  constructor(private readonly options: ProgressBarOptions) {}

  add(run: RunInfo): void {
    this.#running.add(run);
  }

  update(): void {
    if (now() - this.#drawn.time >= (this.#redraws ? REDRAW_SECONDS : LOG_SECONDS)) this.#draw(false);
  }

  /** Says whether that was the last run. */
  end(run: RunInfo, hasFailed: boolean): boolean {
    if (!this.#running.delete(run)) return false;
    this.#ended.done += run.done;
    this.#ended.total += run.total;
    this.#ended.hasFailed ||= hasFailed;
    if (this.#running.size === 0) this.#draw(true);
    return this.#running.size === 0;
  }

  get #redraws(): boolean {
    const { out } = this.options;
    return Boolean(out ? out.isTTY : isInCell || process.stderr.isTTY);
  }

  #draw(isLast: boolean): void {
    const { minimum = 0, out = process.stderr } = this.options;
    const time = now();
    let { done, total } = this.#ended;
    for (const run of this.#running) [done, total] = [done + run.done, total + run.total];
    const percent = total > 0 ? Math.floor((100 * done) / total) : 100;
    const tenths = Math.floor(percent / 10);
    if (time - this.#start < minimum || !(isLast || this.#redraws || tenths > this.#drawn.tenths)) return;
    const state = isLast && this.#ended.hasFailed ? "stopped" : "completed";
    const tasks = `${formatCount(done)} of ${formatCount(total)} tasks`;
    const line = `${barText(done, total)} ${percent}% ${state} | ${tasks} | ${(time - this.#start).toFixed(1)} s`;
    out.write(this.#redraws ? `\r${line.padEnd(this.#drawn.length)}${isLast ? "\n" : ""}` : `${line}\n`);
    this.#drawn = { time, tenths, length: line.length };
  }
}
