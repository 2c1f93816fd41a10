// Concatenates a wide frame a hundred times and sums a column: in a loop, and through futures beside Ray (`concat.py`).
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Client, type DataFrame, dd, type Frame } from "dask-ts";

const [ROWS, COLUMNS, COPIES] = [10_000, 1000, 100];
const REPEATS = 3;

interface Timing {
  readonly ms: number;
  readonly answer: number;
}

async function best(run: () => Promise<unknown>): Promise<Timing> {
  const timings: Timing[] = [];
  while (timings.length < REPEATS) {
    const start = performance.now();
    const answer = (await run()) as number;
    timings.push({ ms: performance.now() - start, answer });
  }
  return timings.reduce((a, b) => (a.ms < b.ms ? a : b));
}

function inLoop(frame: Frame, copies: number): Promise<unknown> {
  let all: DataFrame = dd.concat([frame]);
  for (let count = 1; count < copies; count++) all = dd.concat([all, frame]);
  return all.col("0").sum().compute();
}

function throughFutures(client: Client, frame: Frame, copies: number): Promise<unknown> {
  const futures = client.map((_copy: number) => frame, Array(copies).keys());
  return dd.fromDelayed(futures).col("0").sum().compute();
}

/** @param python One that has Ray and pandas. */
export async function measureConcat(python: string, scale: number): Promise<void> {
  const copies = Math.round(COPIES * scale);
  const columnAt = (at: number): BigInt64Array => new BigInt64Array(ROWS).map((_, row) => BigInt((row + at) % 100));
  const columns = Object.fromEntries(Array.from({ length: COLUMNS }, (_, at) => [at, columnAt(at)]));

  // Ray goes first, so that the two never hold their memory at once.
  const isolated = join(import.meta.dirname, "..", "..", "test", "cluster", "isolated.sh");
  const script = [
    python,
    "-B",
    join(import.meta.dirname, "..", "peers", "concat.py"),
    ...[ROWS, COLUMNS, copies, REPEATS].map(String),
  ];
  const output = execFileSync("sh", [isolated, ...script], { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  const ray = JSON.parse(output) as Timing;

  const frame = await dd.fromColumns(columns).compute();
  const loop = await best(() => inLoop(frame, copies));
  await using client = await Client.local();
  const futures = await best(() => throughFutures(client, frame, copies));
  if (loop.answer !== ray.answer || futures.answer !== ray.answer) throw new Error("The sums differ.");
  console.log(`\nconcat of ${copies} frames (ms)\nin a loop        ${loop.ms.toFixed(0)}`);
  console.log(
    `through futures  ${futures.ms.toFixed(0)}, Ray ${ray.ms.toFixed(0)}: ${(ray.ms / futures.ms).toFixed(2)} × Ray`,
  );
}
