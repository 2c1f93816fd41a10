// Where everything in a timeline goes, for a canvas and an SVG file alike. It draws at most one bar for each pixel.
import { formatBytes } from "../../kernel/base/sizes.ts";
import { formatTime } from "../../kernel/base/tables.ts";
import type { Gauge, TimelineLane, TimelineView } from "../../kernel/base/views.ts";
import { colourAt } from "../palette.ts";

/** A colour of `undefined` is that of the text. */
export interface Pen {
  rect(x: number, y: number, width: number, height: number, colour?: string, opacity?: number): void;
  text(text: string, x: number, y: number, align: "start" | "end", colour?: string): void;
}

/** The stretch of time that is shown. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export const GUTTER = 84;
export const FONT_SIZE = 11;
const AXIS_HEIGHT = 22;
const LANE_HEIGHT = 26;
const GAUGE_HEIGHT = 44;
const TICK_SPACING = 100;
const CHARACTER_WIDTH = 6.5;

export function heightOf({ lanes, gauges }: TimelineView): number {
  return AXIS_HEIGHT + lanes.length * LANE_HEIGHT + gauges.length * GAUGE_HEIGHT + 6;
}

export const laneAt = (y: number): number => Math.floor((y - AXIS_HEIGHT) / LANE_HEIGHT);

export const laneName = ({ worker }: Pick<TimelineLane, "worker">): string => `Worker ${worker}`;

export const formatGauge = ({ unit }: Gauge, value: number): string =>
  unit === "bytes" ? formatBytes(value) : `${value}%`;

/** The position of the first time that is at or past the one wanted. */
export function firstFrom(times: readonly number[], wanted: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Scene {
  constructor(
    private readonly view: TimelineView,
    private readonly span: Span,
    private readonly width: number,
  ) {}

  timeAt(x: number): number {
    return this.span.from + ((x - GUTTER) / (this.width - GUTTER)) * (this.span.to - this.span.from);
  }

  draw(pen: Pen): void {
    const { lanes, gauges } = this.view;
    this.#drawAxis(pen);
    lanes.forEach((lane, at) => this.#drawLane(pen, lane, AXIS_HEIGHT + at * LANE_HEIGHT));
    gauges.forEach((gauge, at) =>
      this.#drawGauge(pen, gauge, AXIS_HEIGHT + lanes.length * LANE_HEIGHT + at * GAUGE_HEIGHT),
    );
  }

  /** Marks a bar with a line above and below. */
  mark(pen: Pen, lane: number, bar: number): void {
    const { starts, ends } = this.view.lanes[lane];
    const [left, right] = [this.#xOf(starts[bar]), this.#xOf(ends[bar])];
    for (const y of [0, LANE_HEIGHT - 2])
      pen.rect(left, AXIS_HEIGHT + lane * LANE_HEIGHT + y, Math.max(right - left, 2), 2);
  }

  #xOf(time: number): number {
    const share = (time - this.span.from) / (this.span.to - this.span.from);
    return GUTTER + Math.round(Math.min(Math.max(share, 0), 1) * (this.width - GUTTER));
  }

  #drawAxis(pen: Pen): void {
    const { from, to } = this.span;
    const rough = ((to - from) * TICK_SPACING) / (this.width - GUTTER);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
    const [unit, name] = to >= 1000 && step >= 1 ? [1000, "s"] : [1, "ms"];
    for (let tick = Math.ceil(from / step); tick * step < to; tick++) {
      const x = this.#xOf(tick * step);
      pen.rect(x, 6, 1, heightOf(this.view) - 12, undefined, 0.14);
      const label = `${Number(((tick * step) / unit).toPrecision(12))} ${name}`;
      if (x + label.length * CHARACTER_WIDTH < this.width) pen.text(label, x + 4, 15, "start");
    }
  }

  #drawLane(pen: Pen, lane: TimelineLane, top: number): void {
    const { starts, ends, operations } = lane;
    pen.text(laneName(lane), GUTTER - 8, top + 17, "end");
    let painted = GUTTER;
    for (let bar = firstFrom(ends, this.span.from); bar < starts.length && starts[bar] <= this.span.to; bar++) {
      const start = this.#xOf(starts[bar]);
      const [left, right] = [Math.max(painted, start), Math.max(this.#xOf(ends[bar]), start + 1)];
      if (right <= left) continue;
      painted = right;
      const width = right - left;
      pen.rect(left, top + 3, width > 3 ? width - 1 : width, LANE_HEIGHT - 6, colourAt(operations[bar]));
      const { name } = this.view.operations[operations[bar]];
      if (width > name.length * CHARACTER_WIDTH + 10) pen.text(name, left + 5, top + 17, "start", "#000000");
    }
  }

  /** Each sample stands for the time since the one before it. */
  #drawGauge(pen: Pen, gauge: Gauge, top: number): void {
    const { name, unit, times, values } = gauge;
    const peak = Math.max(0, ...values);
    const [bottom, colour] = [top + GAUGE_HEIGHT, colourAt(unit === "percent" ? 4 : 6)];
    pen.text(name, GUTTER - 8, top + 24, "end");
    pen.text(formatGauge(gauge, peak), GUTTER - 8, top + 38, "end");
    pen.rect(GUTTER, bottom, this.width - GUTTER, 1, undefined, 0.3);
    values.forEach((value, at) => {
      const [left, right] = [this.#xOf(times[at - 1] ?? 0), this.#xOf(times[at])];
      const height = Math.round(((GAUGE_HEIGHT - 10) * value) / peak);
      if (right === left || !(height > 0)) return;
      pen.rect(left, bottom - height, right - left, height, colour, 0.35);
      pen.rect(left, bottom - height, right - left, 1, colour);
    });
  }
}

export function describeBar({ operations }: TimelineView, lane: TimelineLane, bar: number): string {
  const { name } = operations[lane.operations[bar]];
  const [count, block] = [lane.counts[bar], lane.blocks[bar]];
  const task = count > 1 ? `${count} short tasks, such as ${name}` : block < 0 ? name : `${name}[${block}]`;
  return `${task} · ${formatTime(lane.ends[bar] - lane.starts[bar])} · from ${formatTime(lane.starts[bar])} · ${laneName(lane)}`;
}

export const wholeSpan = ({ duration }: TimelineView): Span => ({ from: 0, to: Math.max(duration, 0.01) });
