import type { Progress } from "../base/messages.ts";

/** Work shorter than this shows no progress. */
const QUIET_MS = 300;
const INTERVAL_MS = 100;

/** Thins out the reports of a cell's progress. It reads the clock, since a timer cannot fire during synchronous work. */
export class ProgressThrottle {
  private nextAt = 0;
  private isShown = false;

  constructor(private readonly show: (progress: Progress) => void) {}

  startCell(): void {
    this.nextAt = performance.now() + QUIET_MS;
    this.isShown = false;
  }

  report(progress: Progress): void {
    const now = performance.now();
    const isEnd = progress.done === progress.total;
    if (isEnd ? !this.isShown : now < this.nextAt) return;
    this.nextAt = now + INTERVAL_MS;
    this.isShown = !isEnd;
    this.show(progress);
  }
}
