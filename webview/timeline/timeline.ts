// A timeline that can be explored: zoom, pan, and one task at a time. A canvas keeps it smooth however many there are.
import { counted, formatTime } from "../../kernel/base/tables.ts";
import type { TimelineView } from "../../kernel/base/views.ts";
import { onKeys, partOf, toElement } from "../dom.ts";
import type { Host } from "../host.ts";
import { markup } from "../markup.ts";
import { iconButton, zoomButtons, zoomKeys } from "../toolkit.ts";
import {
  describeBar,
  firstFrom,
  FONT_SIZE,
  formatGauge,
  GUTTER,
  heightOf,
  laneAt,
  type Pen,
  Scene,
  type Span,
  wholeSpan,
} from "./scene.ts";
import { totalsMarkup } from "./totals.ts";
import { chromeTrace } from "./trace.ts";

const HELP =
  "Timeline. Plus and minus zoom, 0 fits, left and right pan, up and down choose a worker, " +
  "and N and P go to its next and previous task.";
const STEP = 1.5;
const SHORTEST_SPAN = 0.01;

export class TimelineExplorer {
  readonly element = toElement(markup`
    <figure class="card timeline">
      <figcaption class="bar"><span class="title"></span></figcaption>
      <canvas tabindex="0" role="application" aria-label="${HELP}"></canvas>
      <div class="tooltip" role="status"></div>
      <div class="totals" tabindex="0" role="region" aria-label="Totals by operation"></div>
    </figure>`);
  readonly #canvas = partOf<HTMLCanvasElement>(this.element, "canvas");
  #view: TimelineView;
  /** Absent while all of it is shown, so that a live timeline grows. */
  #zoomed: Span | undefined;
  #selected: { readonly lane: number; readonly bar: number } | undefined;

  constructor(view: TimelineView, host: Host) {
    this.#view = view;
    const canvas = this.#canvas;
    const zoomable = {
      zoomIn: () => this.#zoom(1 / STEP),
      zoomOut: () => this.#zoom(STEP),
      fit: () => this.#zoom(Infinity),
    };
    const save = iconButton("Save as a Chrome trace", "save", () => host.save("trace.json", chromeTrace(this.#view)));
    partOf(this.element, ".bar").append(...zoomButtons(zoomable), save);
    onKeys(canvas, {
      ...zoomKeys(zoomable),
      arrowleft: () => this.#pan(-canvas.clientWidth / 8),
      arrowright: () => this.#pan(canvas.clientWidth / 8),
      arrowup: () => this.#step(-1, 0),
      arrowdown: () => this.#step(1, 0),
      n: () => this.#step(0, 1),
      p: () => this.#step(0, -1),
    });
    canvas.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    canvas.addEventListener("pointermove", (event) => this.#onPointer(event));
    for (const name of ["pointerleave", "blur"]) canvas.addEventListener(name, () => this.#point(undefined, "", 0, 0));
    // The canvas's colour has a transition only so that a change of theme can be heard.
    canvas.addEventListener("transitionend", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(canvas);
    this.update(view);
  }

  update(view: TimelineView): void {
    this.#view = view;
    const tasks = counted(
      view.operations.reduce((sum, { count }) => sum + count, 0),
      "task",
    );
    const title = `${tasks} on ${counted(view.lanes.length, "worker")} in ${formatTime(view.duration)}`;
    partOf(this.element, ".title").textContent = title;
    partOf(this.element, ".totals").replaceChildren(view.operations.length > 0 ? toElement(totalsMarkup(view)) : "");
    this.#canvas.style.height = `${heightOf(view)}px`;
    this.#selected = undefined;
    this.#draw();
  }

  get #span(): Span {
    return this.#zoomed ?? wholeSpan(this.#view);
  }

  get #scene(): Scene {
    return new Scene(this.#view, this.#span, this.#canvas.clientWidth - 12);
  }

  #draw(): void {
    const canvas = this.#canvas;
    if (canvas.clientWidth < 2 * GUTTER) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvasPen(canvas);
    this.#scene.draw(pen);
    if (this.#selected) this.#scene.mark(pen, this.#selected.lane, this.#selected.bar);
  }

  #moveTo(from: number, length: number): void {
    const { to: end } = wholeSpan(this.#view);
    const start = Math.min(Math.max(from, 0), end - length);
    this.#zoomed = length < end ? { from: start, to: start + length } : undefined;
    this.#draw();
  }

  /** Keeps the time at `pivot` in its place. */
  #zoom(factor: number, pivot = (this.#span.from + this.#span.to) / 2): void {
    const { from, to } = this.#span;
    const length = Math.max((to - from) * factor, SHORTEST_SPAN);
    this.#moveTo(pivot - ((pivot - from) * length) / (to - from), length);
  }

  #pan(pixels: number): void {
    this.#moveTo(this.#scene.timeAt(GUTTER + pixels), this.#span.to - this.#span.from);
  }

  #onWheel(event: WheelEvent): void {
    const { ctrlKey, metaKey, deltaX, deltaY, offsetX } = event;
    if (ctrlKey || metaKey) this.#zoom(STEP ** (deltaY / 100), this.#scene.timeAt(offsetX));
    else if (Math.abs(deltaX) > Math.abs(deltaY)) this.#pan(deltaX);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #onPointer({ buttons, pointerId, movementX, offsetX, offsetY }: PointerEvent): void {
    if (buttons === 1) {
      this.#canvas.setPointerCapture(pointerId);
      return this.#pan(-movementX);
    }
    const [earliest, time, latest] = [-1, 0, 1].map((pixels) => this.#scene.timeAt(offsetX + pixels));
    const lane = laneAt(offsetY);
    const { starts = [], ends = [] } = this.#view.lanes[lane] ?? {};
    const bar = firstFrom(ends, earliest);
    if (offsetX < GUTTER) return this.#point(undefined, "", 0, 0);
    if (starts[bar] <= latest)
      return this.#point({ lane, bar }, describeBar(this.#view, this.#view.lanes[lane], bar), offsetX, offsetY);
    const readings = this.#view.gauges.map(
      (gauge) => `${gauge.name} ${formatGauge(gauge, gauge.values[firstFrom(gauge.times, time)] ?? 0)}`,
    );
    this.#point(undefined, [formatTime(time), ...readings].join(" · "), offsetX, offsetY);
  }

  #step(lanes: number, bars: number): void {
    const [view, before] = [this.#view, this.#selected];
    if (view.lanes.length === 0) return;
    const within = (position: number, length: number): number => Math.min(Math.max(position, 0), length - 1);
    const lane = before ? within(before.lane + lanes, view.lanes.length) : 0;
    const { starts, ends } = view.lanes[lane];
    const time = before ? view.lanes[before.lane].starts[before.bar] : this.#span.from;
    const bar = within(before?.lane === lane ? before.bar + bars : firstFrom(ends, time), starts.length);
    const { from, to } = this.#span;
    if (ends[bar] < from || starts[bar] > to) this.#moveTo(starts[bar] - (to - from) / 2, to - from);
    this.#point({ lane, bar }, describeBar(view, view.lanes[lane], bar), GUTTER, heightOf(view) - 20);
  }

  #point(selected: { lane: number; bar: number } | undefined, text: string, x: number, y: number): void {
    const tooltip = partOf(this.element, ".tooltip");
    tooltip.textContent = text;
    const left = Math.max(0, Math.min(x + 12, this.#canvas.clientWidth - tooltip.offsetWidth - 4));
    tooltip.style.translate = `${left}px ${this.#canvas.offsetTop + y + 16}px`;
    this.#selected = selected;
    this.#draw();
  }
}

function canvasPen(canvas: HTMLCanvasElement): Pen {
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const { color: ink, fontFamily } = getComputedStyle(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `${FONT_SIZE}px ${fontFamily}`;
  return {
    rect(x, y, width, height, fillStyle = ink, globalAlpha = 1) {
      Object.assign(context, { fillStyle, globalAlpha }).fillRect(x, y, width, height);
    },
    text(text, x, y, textAlign, fillStyle = ink) {
      Object.assign(context, { fillStyle, textAlign, globalAlpha: 1 }).fillText(text, x, y);
    },
  };
}
