// The receiving side of a computation, on a worker.
import type { Eventually } from "../base/eventually.ts";
import { getOrInsert } from "../base/maps.ts";
import { type AnyFunction, isObject, isReference, type Packed, type Slot, type Variable } from "./format.ts";
import { explainFrozenWrite, Guard, type Watched } from "./guard.ts";
import { loadModules } from "./imports.ts";
import { Reviver } from "./reviver.ts";
import type { Body, Crate, Parcel } from "./shipment.ts";
import { Variables } from "./variables.ts";

interface Opened {
  readonly reviver: Reviver;
  readonly watched: readonly Watched[];
}

const NOTHING_WATCHED: readonly Watched[] = [];

/** For each value that was unpacked, the outer arrays that its functions might write into. */
const delivered = new WeakMap<object, readonly Watched[]>();

/** The values that were unpacked, and whose functions plainly cannot keep what they are given. */
const forgetful = new WeakSet<object>();

export class Delivery {
  private readonly crates = new Map<number, Crate>();
  private readonly opened = new Map<number, Opened>();
  private readonly variables = new Variables(true);
  private readonly guard = new Guard();
  private readonly failures = new Map<number, unknown>();

  /** Takes over the crates' memory. A module that cannot be loaded fails only the tasks that need it. */
  async receive(crates: readonly Crate[]): Promise<void> {
    for (const crate of crates) this.crates.set(crate.id, crate);
    for (const { id, modules } of crates.filter(({ modules }) => modules.length > 0)) {
      await loadModules(modules)?.catch((error: unknown) => this.failures.set(id, error));
    }
  }

  /** The data in the result is the caller's own. Its functions and their variables are shared with other tasks. */
  unpack(parcel: Parcel): unknown {
    let [mayWriteItems, mayKeepValues] = [false, false];
    for (const id of parcel.crates) {
      if (this.failures.has(id)) throw this.failures.get(id);
      const crate = this.crates.get(id) as Crate;
      if (crate.holds === "code" && !this.opened.has(id)) this.open(crate);
      mayWriteItems ||= crate.mayWriteItems;
      mayKeepValues ||= crate.mayKeepValues;
    }
    const watched = mayWriteItems ? parcel.crates.flatMap((id) => this.opened.get(id)?.watched ?? []) : NOTHING_WATCHED;
    for (const array of watched) array.remember();

    const body = parcel.body as Body;
    const value = "modules" in body ? this.reviveData(body) : this.reviveList(body);
    if (isObject(value)) delivered.set(value, watched);
    if (isObject(value) && !mayKeepValues) forgetful.add(value);
    return value;
  }

  private code(index: number, crate: number): unknown {
    return this.opened.get(crate)?.reviver.revive(index);
  }

  private reviveList(slots: readonly Slot[]): unknown[] {
    return slots.map((slot) => (isReference(slot) ? this.code(slot[0], slot[1] as number) : slot));
  }

  private reviveData(body: Packed): unknown {
    const revivers = new Map<number, Reviver>();
    const crated = (index: number, id: number): unknown => {
      if (this.opened.has(id)) return this.code(index, id);
      return getOrInsert(revivers, id, () => new Reviver(this.crates.get(id) as Crate, { crated })).revive(index);
    };
    return new Reviver(body, { crated }).revive();
  }

  private open(crate: Crate): void {
    const outer: [Pick<Variable, "name" | "owner">, unknown][] = [];
    const functions: AnyFunction[] = [];
    const reviver = new Reviver(crate, {
      crated: (index, id) => this.code(index, id),
      shared: {
        variables: this.variables,
        onVariable: (variable, value) => outer.push([variable, value]),
        onFunction: (fn, { isProgram }) => isProgram && functions.push(fn),
      },
    });
    reviver.revive();

    const watched: Watched[] = [];
    for (const [{ owner }, value] of outer) if (owner !== "program") this.guard.exempt(value);
    for (const [{ name }, value] of outer) this.guard.protect(value, name, watched);
    for (const fn of functions) this.guard.protectStatics(fn, watched);
    this.opened.set(crate.id, { reviver, watched });
  }
}

/** Whether an operation's `user` is a copy that came from a parcel, and not the caller's original. */
export function isDelivered(user: object): boolean {
  return delivered.has(user);
}

/** Whether nothing that the functions in an operation's `user` are given or make outlives their call, but its result. */
export function keepsNothing(user: object): boolean {
  return forgetful.has(user);
}

/** Runs the functions in an operation's `user`. On a worker, it fails if they made a write that would be lost. */
export function guardWrites<T>(user: object, run: () => Eventually<T>): Eventually<T> {
  const watched = delivered.get(user);
  if (watched === undefined) return run();
  const undoWrites = (): Error | undefined => watched.map((array) => array.undoWrite()).find(Boolean);
  const finish = (result: T): T => {
    const error = undoWrites();
    if (error) throw error;
    return result;
  };
  const fail = (error: unknown): never => {
    undoWrites();
    explainFrozenWrite(error);
    throw error;
  };
  let result: Eventually<T>;
  try {
    result = run();
  } catch (error) {
    return fail(error);
  }
  return result instanceof Promise ? result.then(finish, fail) : finish(result);
}
