/** A piece that many tasks share, and that goes to each worker once. */
export interface Crate {
  readonly id: number;
  readonly text: string;
}

export interface Parcel {
  readonly crates: readonly number[];
  readonly body: unknown;
}

/** Packs the user's functions and values of one computation. */
export class Shipment {
  private readonly crates: Crate[] = [];

  pack(value: unknown): Parcel {
    if (typeof value !== "function") return { crates: [], body: structuredClone(value) };
    const id = this.crates.length;
    this.crates.push({ id, text: String(value) });
    return { crates: [id], body: undefined };
  }

  crate(id: number): Crate {
    return this.crates[id];
  }
}
