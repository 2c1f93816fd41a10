import { type Listener, listeners } from "../scheduler/events.ts";

/** Seconds since 1970. */
export function now(): number {
  return (performance.timeOrigin + performance.now()) / 1000;
}

/** Watches every computation from `register()` until `unregister()` or the end of a `using`. */
export abstract class Recorder implements Disposable {
  #registration: Disposable | undefined;

  /**
   * Begins a period of watching.
   * @internal
   */
  protected abstract start(): Listener & Partial<Disposable>;

  register(): this {
    if (this.#registration) return this;
    const listener = this.start();
    const added = listeners.add(listener);
    this.#registration = { [Symbol.dispose]: () => [added, listener].forEach((each) => each[Symbol.dispose]?.()) };
    return this;
  }

  unregister(): void {
    this.#registration?.[Symbol.dispose]();
    this.#registration = undefined;
  }

  [Symbol.dispose](): void {
    this.unregister();
  }
}
