// The sending side of a computation. Code and its variables are packed once, and so is any large value.
import { describeCode, isCode } from "./code.ts";
import type { Entry, Packed, Reference, Slot } from "./format.ts";
import { mayKeepValues } from "./keeping.ts";
import { isInline, Packer, type Policy } from "./packer.ts";

/** A piece that many tasks share, and that goes to each worker once. It refers only to crates with lower ids. */
export interface Crate extends Packed {
  readonly id: number;
  /** Tasks share code and its variables, but each gets its own copy of data. */
  readonly holds: "code" | "data";
  readonly mayWriteItems: boolean;
  readonly mayKeepValues: boolean;
}

export interface Parcel {
  /** Every crate that the parcel needs, in order of their ids. */
  readonly crates: readonly number[];
  readonly body: unknown;
}

/** A list of primitives and code, which is what most calls are, needs no entries. */
export type Body = Packed | readonly Slot[];

/** Data with more slots than this goes into a crate, where later parcels find it. */
const MOST_INLINE_SLOTS = 256;
const SHORT_LIST = 16;
const NO_CRATES: readonly number[] = [];

export class Shipment {
  private readonly crates: Crate[] = [];
  /** For each crate, itself and all that it needs. */
  private readonly needs: (readonly number[])[] = [];
  private readonly packed = { code: new Map<unknown, Reference>(), data: new Map<unknown, Reference>() };

  private readonly forCode: Policy = {
    copies: () => true,
    describeCode,
    elsewhere: (value) => this.packed.code.get(value),
  };

  private readonly forData: Policy = {
    copies: () => true,
    describeCode: () => undefined,
    elsewhere: (value) => (isCode(value) ? this.codeReference(value) : this.packed.data.get(value)),
  };

  /** Takes a snapshot. A value that several parcels share is taken as it was for the first. */
  pack(value: unknown): Parcel {
    const list = this.packList(value);
    if (list) return list;
    const elsewhere = this.forData.elsewhere?.(value);
    if (elsewhere) return this.parcelAt(elsewhere);
    const packer = new Packer(this.forData).pack(value);
    if (packer.slotCount > MOST_INLINE_SLOTS) return this.parcelAt(this.addCrate(packer, "data"));
    return { crates: this.allNeeds(packer.crates), body: packer.packed };
  }

  crate(id: number): Crate {
    return this.crates[id];
  }

  private packList(list: unknown): Parcel | undefined {
    if (!Array.isArray(list) || list.length > SHORT_LIST || list.constructor !== Array) return undefined;
    const body: Slot[] = [];
    let crates = NO_CRATES;
    for (let index = 0; index < list.length; index++) {
      const item: unknown = list[index];
      if (typeof item === "function") {
        const reference = this.codeReference(item);
        const id = reference[1] as number;
        crates = crates === NO_CRATES ? this.needs[id] : this.allNeeds([...crates, id]);
        body.push(reference);
      } else if (isInline(item) && index in list) {
        body.push(item);
      } else {
        return undefined;
      }
    }
    return { crates, body };
  }

  private parcelAt(reference: Reference): Parcel {
    const body: Packed = { entries: [{ kind: "alias", target: reference }], modules: [] };
    return { crates: this.needs[reference[1] as number], body };
  }

  private codeReference(value: unknown): Reference {
    const known = this.packed.code.get(value);
    if (known) return known;
    return this.addCrate(new Packer(this.forCode).pack(value), "code");
  }

  private addCrate(packer: Packer, holds: Crate["holds"]): Reference {
    const id = this.crates.length;
    const { packed, values, mayWriteItems } = packer;
    const entryAt = ([index, crate]: Reference): Entry =>
      (crate === undefined ? packed : this.crates[crate]).entries[index];
    const mayKeep = packed.entries.some((entry, index) => mayKeepValues(entry, values[index], entryAt));
    this.crates.push({ ...packed, id, holds, mayWriteItems, mayKeepValues: mayKeep });
    this.needs.push([...this.allNeeds(packer.crates), id]);
    values.forEach((value, index) => this.packed[holds].set(value, [index, id]));
    return [0, id];
  }

  private allNeeds(direct: Iterable<number>): readonly number[] {
    const lists = Array.from(direct, (id) => this.needs[id]);
    return lists.length === 1 ? lists[0] : [...new Set(lists.flat())].sort((a, b) => a - b);
  }
}
