// Zooms and pans a drawing. Panning is the browser's own scrolling, so the wheel, touch and arrow keys work as anywhere.
import type { Point, Size } from "./layout.ts";

const LARGEST_SCALE = 4;
/** At first a drawing shrinks no further than this, and scrolls instead, since its labels could not be read. */
const READABLE_SCALE = 0.6;
const STEP = 1.25;

export class Viewport {
  readonly #frame: HTMLElement;
  #drawing: Element;
  #size: Size = { width: 1, height: 1 };
  #scale = 1;
  /** Until the user zooms, the scale follows the frame's size, down to this. */
  #leastFit: number | undefined = READABLE_SCALE;

  constructor(frame: HTMLElement) {
    this.#frame = frame;
    this.#drawing = frame.appendChild(document.createElement("div"));
    new ResizeObserver(() => this.#refit()).observe(frame, { box: "border-box" });
    frame.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    frame.addEventListener("pointermove", (event) => this.#onDrag(event));
  }

  /** Keeps the user's zoom. */
  show(drawing: Element, size: Size): void {
    this.#drawing = drawing;
    this.#size = size;
    this.#frame.style.setProperty("--drawing-height", `${size.height}px`);
    this.#resize(this.#scale);
    this.#frame.replaceChildren(drawing);
    this.#refit();
  }

  zoomIn = (): void => this.#zoom(STEP);

  zoomOut = (): void => this.#zoom(1 / STEP);

  fit = (): void => {
    this.#leastFit = 0;
    this.#refit();
  };

  get #fittingScale(): number {
    const { offsetWidth, offsetHeight } = this.#frame;
    return Math.min(1, offsetWidth / this.#size.width, offsetHeight / this.#size.height);
  }

  #refit(): void {
    if (this.#leastFit !== undefined) this.#resize(Math.max(this.#fittingScale, this.#leastFit));
  }

  #resize(scale: number): void {
    this.#scale = scale;
    this.#drawing.setAttribute("width", `${Math.floor(this.#size.width * scale)}`);
    this.#drawing.setAttribute("height", `${Math.floor(this.#size.height * scale)}`);
  }

  /** Keeps the part of the drawing that is under `pivot` in its place. */
  #zoom(factor: number, pivot = centreOf(this.#frame)): void {
    const before = this.#drawing.getBoundingClientRect();
    this.#leastFit = undefined;
    this.#resize(Math.min(Math.max(this.#scale * factor, this.#fittingScale / 2), LARGEST_SCALE));
    const after = this.#drawing.getBoundingClientRect();
    const growth = after.width / before.width;
    this.#frame.scrollBy(
      after.x + (pivot.x - before.x) * growth - pivot.x,
      after.y + (pivot.y - before.y) * growth - pivot.y,
    );
  }

  /** A pinch arrives as a wheel event with Control. */
  #onWheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    this.#zoom(STEP ** (-event.deltaY / 100), { x: event.clientX, y: event.clientY });
  }

  #onDrag(event: PointerEvent): void {
    if (event.pointerType !== "mouse" || event.buttons !== 1) return;
    // A hand that trembles in a click is not dragging.
    if (!this.#frame.hasPointerCapture(event.pointerId) && Math.hypot(event.movementX, event.movementY) < 2) return;
    this.#frame.setPointerCapture(event.pointerId);
    this.#frame.scrollBy(-event.movementX, -event.movementY);
  }
}

function centreOf(element: Element): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
