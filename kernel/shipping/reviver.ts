// Makes values from entries. Each is first created empty and later filled, so cycles work and depth costs no stack.
import { arrayClass } from "../memory/tree.ts";
import { fromExact } from "../values/exact.ts";
import { builtInClass, ownCopy } from "./data.ts";
import type { AnyFunction, Entry, FunctionEntry, Packed, Properties, Slot, Variable } from "./format.ts";
import { isReference } from "./format.ts";
import { adoptCopy, withIdentity } from "./identity.ts";
import { valueNamed } from "./imports.ts";
import { importFrom, requireFrom } from "./scripts.ts";
import { Variables } from "./variables.ts";

export interface Surroundings {
  /** Whether typed arrays may be views of the entries' memory. */
  readonly borrows?: boolean;
  /** Finds an entry of a crate. */
  readonly crated?: (index: number, crate: number) => unknown;
  /** Given for code that a computation's tasks share. It takes over the entries' memory, and makes its classes anew. */
  readonly shared?: {
    readonly variables: Variables;
    readonly onFunction: (fn: AnyFunction, entry: FunctionEntry) => void;
    readonly onVariable: (variable: Pick<Variable, "name" | "owner">, value: unknown) => void;
  };
}

export class Reviver {
  private readonly values = new Map<number, unknown>();
  private readonly unfilled = new Map<number, () => void>();
  private variables: Variables | undefined;

  constructor(
    private readonly packed: Packed,
    private readonly surroundings: Surroundings = {},
  ) {
    this.variables = surroundings.shared?.variables;
  }

  /** Makes an entry's value, and as much else as that reaches. */
  revive(index = 0): unknown {
    const value = this.at(index);
    for (const position of this.unfilled.keys()) this.fillNow(position);
    return value;
  }

  private fillNow(index: number): void {
    const fill = this.unfilled.get(index);
    this.unfilled.delete(index);
    fill?.();
  }

  private value(slot: Slot): unknown {
    if (!isReference(slot)) return slot;
    return slot[1] === undefined ? this.at(slot[0]) : this.surroundings.crated?.(slot[0], slot[1]);
  }

  private at(index: number): unknown {
    if (this.values.has(index)) return this.values.get(index);
    const entry = this.packed.entries[index];
    const value = entry.kind === "function" ? this.createFunction(entry, index) : this.create(entry);
    this.values.set(index, value);
    if (entry.kind !== "function" && ("items" in entry || entry.fields || entry.special || "prototype" in entry)) {
      this.unfilled.set(index, () => this.fill(value as object, entry));
    }
    return value;
  }

  private create(entry: Exclude<Entry, FunctionEntry>): unknown {
    switch (entry.kind) {
      case "object":
        return "prototype" in entry ? Object.create(this.value(entry.prototype) as object | null) : {};
      case "error":
        return new Error();
      case "array":
        return [];
      case "map":
        return new Map();
      case "set":
        return new Set();
      case "bytes":
        return this.surroundings.shared ? entry.bytes.buffer : ownCopy(entry.bytes);
      case "view": {
        const source = this.surroundings.borrows && isReference(entry.buffer) && this.packed.entries[entry.buffer[0]];
        if (source && source.kind === "bytes" && entry.type.endsWith("Array") && source.bytes.byteOffset % 8 === 0) {
          const [Class, { bytes }] = [arrayClass(entry.type), source];
          return new Class(bytes.buffer, bytes.byteOffset, bytes.length / Class.BYTES_PER_ELEMENT);
        }
        const buffer = this.value(entry.buffer) as ArrayBuffer;
        return entry.type === "Buffer" ? Buffer.from(buffer) : new (builtInClass(entry.type))(buffer);
      }
      case "constructed":
        return new (builtInClass(entry.type))(...entry.args);
      case "exact":
        return fromExact(entry.value);
      case "symbol":
        return createSymbol(entry.description, entry.identity);
      case "named":
        return valueNamed(entry.name);
      case "require":
        return requireFrom(entry.script);
      case "import":
        return importFrom(entry.script);
      case "bound": {
        const [receiver, ...args] = this.all([entry.receiver, ...entry.args]);
        const owner = entry.isProgram ? "program" : "call";
        this.surroundings.shared?.onVariable({ name: "this", owner }, receiver);
        args.forEach((arg, at) => this.surroundings.shared?.onVariable({ name: `arguments[${at}]`, owner }, arg));
        return (this.value(entry.target) as AnyFunction).bind(receiver, ...args);
      }
      case "member":
        return Reflect.getOwnPropertyDescriptor(this.value(entry.owner) as object, this.key(entry.key))?.[
          entry.accessor
        ];
      case "alias":
        return this.value(entry.target);
      case "nested":
        return new Reviver(entry.packed).revive();
      case "itself":
        return entry.value;
    }
  }

  private fill(target: object, entry: Entry): void {
    if (entry.kind === "array") {
      const array = target as unknown[];
      for (const item of entry.items) array.push(this.value(item));
      array.length = entry.length;
    } else if (entry.kind === "set") {
      for (const item of entry.items) (target as Set<unknown>).add(this.value(item));
    } else if (entry.kind === "map") {
      const { items } = entry;
      for (let at = 0; at < items.length; at += 2) {
        (target as Map<unknown, unknown>).set(this.value(items[at]), this.value(items[at + 1]));
      }
    }
    if ("prototype" in entry) Object.setPrototypeOf(target, this.value(entry.prototype) as object | null);
    this.defineProperties(target, entry);
  }

  private defineProperties(target: object, { fields = [], special = [], prototype }: Properties): void {
    for (let at = 0; at < fields.length; at += 2) {
      const key = this.key(fields[at]);
      const value = this.value(fields[at + 1]);
      // Assigning is faster, but would call an inherited setter such as `__proto__`.
      if (prototype === undefined && !(key in target)) (target as Record<PropertyKey, unknown>)[key] = value;
      else Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
    }
    for (const { key, enumerable, value, accessors } of special) {
      const [get, set] = this.all(accessors ?? []) as AnyFunction[];
      const content = accessors ? { get, set } : { value: this.value(value), writable: true };
      const configurable = Object.getOwnPropertyDescriptor(target, this.key(key))?.configurable ?? true;
      Object.defineProperty(target, this.key(key), { ...content, enumerable, configurable });
    }
  }

  private createFunction(entry: FunctionEntry, index: number): unknown {
    const { code, variables, identity } = entry;
    const { shared } = this.surroundings;
    const known = identity === undefined || shared ? undefined : withIdentity(identity);
    if (known) return known;

    this.variables ??= new Variables(false);
    const blank = this.variables.bind(code, variables);
    variables.forEach(({ name, value }, position) => {
      if (!code.inKeys.includes(name)) return;
      blank.set(position, this.value(value));
      if (isReference(value) && value[1] === undefined) this.fillNow(value[0]);
    });
    const fn = blank.define(this.value(entry.parent));
    if (typeof fn.name === "string" && fn.name !== entry.name) Object.defineProperty(fn, "name", { value: entry.name });
    if (code.form !== "class" && entry.instances !== undefined) fn.prototype = this.value(entry.instances);
    if (identity !== undefined) adoptCopy(fn, identity);

    this.unfilled.set(index, () => {
      variables.forEach((variable, position) => {
        const value = this.value(variable.value);
        blank.set(position, value);
        shared?.onVariable(variable, value);
      });
      if (code.form === "class" && isReference(entry.instances)) {
        this.defineProperties(fn.prototype as object, this.packed.entries[entry.instances[0]]);
      }
      const privateStatics = this.all(entry.privateStatics);
      if (privateStatics.length > 0) blank.setPrivateStatics(privateStatics);
      const owner = entry.isProgram ? "program" : "module";
      privateStatics.forEach((value, at) => shared?.onVariable({ name: code.privateStatics[at], owner }, value));
      this.defineProperties(fn, entry);
      shared?.onFunction(fn, entry);
    });
    return fn;
  }

  private all(slots: readonly Slot[]): unknown[] {
    return slots.map((slot) => this.value(slot));
  }

  private key(slot: Slot): PropertyKey {
    return this.value(slot) as PropertyKey;
  }
}

function createSymbol(description: string | undefined, identity: string | undefined): unknown {
  if (identity === undefined) return Symbol.for(description as string);
  const symbol = withIdentity(identity) ?? Symbol(description);
  adoptCopy(symbol, identity);
  return symbol;
}
