// Gathers finished tasks into a timeline. Its size is bounded: past a limit, runs of very short tasks become one bar.
import { getOrInsert } from "../base/maps.ts";
import type { Gauge, TimelineLane, TimelineView } from "../base/views.ts";

const MOST_BARS = 200_000;
const MOST_OPERATIONS = 500;
const MOST_SAMPLES = 2000;

type Operation = {
  -readonly [Key in keyof TimelineView["operations"][number]]: TimelineView["operations"][number][Key];
};

class Lane implements TimelineLane {
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly operations: number[] = [];
  readonly blocks: number[] = [];
  readonly counts: number[] = [];

  constructor(readonly worker: number) {}

  /** Joins the last bar if the two last no longer than `grain` together. Returns how many bars it made. */
  add(start: number, end: number, operation: number, block: number, count: number, grain: number): number {
    const last = this.starts.length - 1;
    if (last >= 0 && end - this.starts[last] < grain) {
      if (end - start > this.ends[last] - this.starts[last]) this.operations[last] = operation;
      this.ends[last] = Math.max(end, this.ends[last]);
      this.counts[last] += count;
      return 0;
    }
    this.starts.push(start);
    this.ends.push(end);
    this.operations.push(operation);
    this.blocks.push(block);
    this.counts.push(count);
    return 1;
  }

  coarsened(grain: number): Lane {
    const lane = new Lane(this.worker);
    this.starts.forEach((start, at) =>
      lane.add(start, this.ends[at], this.operations[at], this.blocks[at], this.counts[at], grain),
    );
    return lane;
  }
}

export class TimelineBuilder {
  taskCount = 0;
  readonly #operations: Operation[] = [];
  readonly #positions = new Map<string, number>();
  readonly #lanes = new Map<number, Lane>();
  #bars = 0;
  #grain = 0;
  #duration = 0;

  /** @param start Milliseconds since 1970, as all times here. */
  constructor(readonly start: number) {}

  /** A worker's tasks come in order of time. */
  add(worker: number, name: string, block: number, start: number, end: number): void {
    const operation = this.#positionOf(name);
    this.#operations[operation].count++;
    this.#operations[operation].time += end - start;
    this.taskCount++;
    const lane = getOrInsert(this.#lanes, worker, () => new Lane(worker));
    const [from, to] = [this.#offset(start), this.#offset(end)];
    this.#duration = Math.max(this.#duration, to);
    this.#bars += lane.add(from, to, operation, block, 1, this.#grain);
    if (this.#bars <= MOST_BARS) return;
    this.#grain = this.#grainFor(MOST_BARS / 2);
    this.#bars = 0;
    for (const each of this.#coarsened(this.#grain)) {
      this.#lanes.set(each.worker, each);
      this.#bars += each.starts.length;
    }
  }

  /** @param gauges Their times count from 1970. */
  view(gauges: readonly Gauge[], mostBars = MOST_BARS): TimelineView {
    const lanes = this.#bars > mostBars ? this.#coarsened(this.#grainFor(mostBars)) : [...this.#lanes.values()];
    const sampled = gauges.map((gauge) => thinned({ ...gauge, times: gauge.times.map((time) => this.#offset(time)) }));
    return {
      kind: "timeline",
      start: this.start,
      duration: Math.max(this.#duration, ...sampled.map(({ times }) => times.at(-1) ?? 0)),
      operations: this.#operations,
      lanes: lanes.sort((a, b) => a.worker - b.worker),
      gauges: sampled,
    };
  }

  /** Any two neighbouring bars span at least a grain, which bounds their number. */
  #grainFor(bars: number): number {
    return Math.max((2 * this.#duration * this.#lanes.size) / bars, 0.001);
  }

  #coarsened(grain: number): Lane[] {
    return Array.from(this.#lanes.values(), (lane) => lane.coarsened(grain));
  }

  /** Whole microseconds, which keep the JSON short. */
  #offset(time: number): number {
    return Math.max(0, Math.round((time - this.start) * 1000) / 1000);
  }

  #positionOf(name: string): number {
    const known = this.#positions.get(name);
    if (known !== undefined) return known;
    if (this.#positions.size >= MOST_OPERATIONS && name !== "other") return this.#positionOf("other");
    this.#positions.set(name, this.#operations.length);
    return this.#operations.push({ name, count: 0, time: 0 }) - 1;
  }
}

/** Keeps the peak of each stretch of samples. */
function thinned(gauge: Gauge): Gauge {
  const stride = Math.ceil(gauge.times.length / MOST_SAMPLES);
  const ends = [...gauge.times.keys()].filter((at) => at % stride === stride - 1 || at === gauge.times.length - 1);
  return {
    ...gauge,
    times: ends.map((end) => gauge.times[end]),
    values: ends.map((end) => Math.max(...gauge.values.slice(end - (end % stride), end + 1))),
  };
}
