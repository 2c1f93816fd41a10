import { citeOrigin, type Origin } from "../base/origin.ts";
import type { Layer } from "../graph/layer.ts";
import { type Crate, type Parcel, Shipment } from "../shipping/shipment.ts";
import { stepsOf } from "./steps.ts";
import type { StepOrder } from "./wire.ts";

let outboxes = 0;

/** Users' functions and values, packed for workers. A worker keeps what it has been sent until the outbox is closed. */
export class Outbox {
  readonly id = outboxes++;
  readonly #shipment = new Shipment();
  readonly #early = new Map<unknown, Parcel>();
  readonly #onClose = new Set<(id: number) => void>();
  #layers = 0;

  /** Takes the snapshot of a step's `user` now, for a run that starts later. */
  packEarly(user: unknown, origin: Origin | undefined): void {
    this.#early.set(user, this.#pack(user, origin));
  }

  packSteps(layer: Layer): StepOrder[] {
    return stepsOf(layer).map(({ operation, params, user }) => ({
      operation: operation.name,
      params,
      user: user === undefined ? undefined : this.#pack(user, layer.origin),
    }));
  }

  #pack(user: unknown, origin: Origin | undefined): Parcel {
    try {
      return (this.#early.size > 0 && this.#early.get(user)) || this.#shipment.pack(user);
    } catch (error) {
      throw citeOrigin(error, origin);
    }
  }

  crate(id: number): Crate {
    return this.#shipment.crate(id);
  }

  newLayerId(): number {
    return this.#layers++;
  }

  onClose(forget: (id: number) => void): void {
    this.#onClose.add(forget);
  }

  /** No run that uses it may be left. */
  close(): void {
    for (const forget of this.#onClose) forget(this.id);
  }
}
