// Times what a user waits for.
const REPEATS = 5;
const LABEL_WIDTH = 44;

export const REPORT_HEAD = `${"waits (ms)".padEnd(LABEL_WIDTH)}   first  median`;

export function median(times: readonly number[]): number {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
}

export async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Prints the first try, which may load code, and the median of all. */
export async function report(label: string, measure: (repeat: number) => Promise<number>): Promise<void> {
  const times: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) times.push(await measure(repeat));
  console.log(label.padEnd(LABEL_WIDTH) + [times[0], median(times)].map((ms) => ms.toFixed(0).padStart(8)).join(""));
}
