// Turns a value, and all that it reaches, into entries. It works from a queue, so depth costs no stack.
import { DaskError } from "../base/errors.ts";
import { describeData, type Packing } from "./data.ts";
import { type Entry, isObject, type Module, type Packed, type Reference, type Slot, type Step } from "./format.ts";
import { CannotTravel } from "./refusals.ts";

/** Longer texts get an entry, so that each is sent once. */
const LONG_TEXT = 1024;
const STEPS_SHOWN = 12;

/** What differs between packing for a worker, packing a result, and copying within a thread. */
export interface Policy {
  /** Whether memory must be copied now, because it may change before the entries are read. */
  copies(bytes: number): boolean;
  /** Describes what is not plain data: a function, a symbol, a class's prototype, or a module. */
  describeCode(value: WeakKey, packer: Packer): Entry | undefined;
  /** Finds a value that is packed somewhere else. */
  elsewhere?(value: unknown): Reference | undefined;
  /** Stands in for a value that cannot travel, which is otherwise an error. */
  substitute?(value: unknown): Entry;
}

export class Packer implements Packed, Packing {
  readonly entries: Entry[] = [];
  readonly modules: Module[] = [];
  readonly values: unknown[] = [];
  /** The crates that the entries refer to. */
  readonly crates = new Set<number>();
  /** Roughly how many slots the entries have. */
  slotCount = 0;
  mayWriteItems = false;

  private readonly positions = new Map<unknown, number>();
  private readonly holders: number[] = [];
  private readonly steps: Step[] = [];
  private current = -1;

  constructor(readonly policy: Policy) {}

  /** The value becomes the first entry. */
  pack(value: unknown): this {
    this.add(value, undefined);
    for (this.current = 0; this.current < this.values.length; this.current++) {
      this.entries.push(this.describe(this.values[this.current]));
    }
    return this;
  }

  /** The entries as plain data. */
  get packed(): Packed {
    return { entries: this.entries, modules: this.modules };
  }

  /** What holds the value that is being described. */
  get holder(): unknown {
    return this.values[this.holders[this.current]];
  }

  slot(value: unknown, step?: Step): Slot {
    this.slotCount++;
    if (isInline(value)) return value;
    const position = this.positions.get(value);
    if (position !== undefined) return [position];
    const packed = this.policy.elsewhere?.(value);
    if (packed) this.crates.add(packed[1] as number);
    return packed ?? this.add(value, step);
  }

  needs(module: Module): void {
    if (!this.modules.some(({ url, isRequired }) => url === module.url && isRequired === module.isRequired))
      this.modules.push(module);
  }

  private add(value: unknown, step: Step): Reference {
    this.positions.set(value, this.values.length);
    this.holders.push(this.current);
    this.steps.push(step);
    return [this.values.push(value) - 1];
  }

  private describe(value: unknown): Entry {
    if (!isObject(value) && typeof value !== "symbol") {
      this.slotCount += String(value).length;
      return { kind: "itself", value };
    }
    try {
      return this.policy.describeCode(value, this) ?? describeData(value as object, this);
    } catch (error) {
      if (!(error instanceof CannotTravel)) throw error;
      if (this.policy.substitute) return this.policy.substitute(value);
      throw new DaskError(`${this.path()} cannot travel between threads: it is ${error.message}`);
    }
  }

  /** Such as "The variable `db.pool[0]`, which query uses, reached through `query` in main,". */
  private path(): string {
    const clauses: string[] = [];
    let members: string[] = [];
    for (let at = this.current; at > 0; at = this.holders[at]) {
      const step = this.steps[at];
      if (typeof step === "object") {
        const user = (this.values[this.holders[at]] as { name: string }).name || "an unnamed function";
        const variable = `\`${step.variable}${shorten(members.reverse()).join("")}\``;
        const isFirst = clauses.length === 0;
        clauses.push(
          isFirst ? `The variable ${variable}, which ${user} uses,` : `reached through ${variable} in ${user},`,
        );
        members = [];
      } else if (step !== undefined) {
        members.push(memberText(step));
      }
    }
    if (clauses.length > 0) return shorten(clauses).join(" ");
    return members.length > 0 ? `The value at \`${shorten(members.reverse()).join("")}\`` : "The value";
  }
}

export function isInline(value: unknown): value is Exclude<Slot, Reference> {
  if (typeof value === "string") return value.length < LONG_TEXT;
  return !isObject(value) && typeof value !== "symbol";
}

export function memberText(key: PropertyKey): string {
  if (typeof key !== "string") return `[${String(key)}]`;
  return /^[\p{ID_Start}_$#][\p{ID_Continue}$]*$/u.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

function shorten(parts: readonly string[]): readonly string[] {
  return parts.length <= STEPS_SHOWN ? parts : [...parts.slice(0, STEPS_SHOWN - 1), "…", ...parts.slice(-1)];
}
