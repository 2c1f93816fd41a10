import { runInThisContext } from "node:vm";
import type { Crate, Parcel } from "./shipment.ts";

/** Unpacks the user's functions and values of one computation on a worker. */
export class Delivery {
  private readonly values = new Map<number, unknown>();

  receive(crates: readonly Crate[]): Promise<void> {
    for (const { id, text } of crates) this.values.set(id, runInThisContext(`(${text})`));
    return Promise.resolve();
  }

  unpack(parcel: Parcel): unknown {
    return parcel.crates.length > 0 ? this.values.get(parcel.crates[0]) : parcel.body;
  }
}
