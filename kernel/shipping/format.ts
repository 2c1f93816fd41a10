// A packed value is a flat list of entries that refer to each other by position, so it may have cycles and any depth.
import type { Exact } from "../values/exact.ts";

/** An entry of this list, or of the crate with the given id. */
export type Reference = readonly [index: number, crate?: number];

export type Slot = Reference | string | number | bigint | boolean | null | undefined;

export interface Packed {
  readonly entries: readonly Entry[];
  /** The modules that must be loaded before the entries can be revived. */
  readonly modules: readonly Module[];
}

export interface Module {
  readonly specifier: string;
  readonly url: string;
  /** Whether it is loaded by `require`. What that returns is then its default export. */
  readonly isRequired?: boolean;
}

/** Where every thread finds a value for itself: under a module's namespace, or else under the global object. */
export interface Name {
  readonly module?: Module;
  readonly path: readonly string[];
}

/** A property that is not enumerable, or is an accessor. */
export interface SpecialProperty {
  readonly key: Slot;
  readonly enumerable: boolean;
  readonly value?: Slot;
  readonly accessors?: readonly [get: Slot, set: Slot];
}

export interface Properties {
  /** Keys and values by turns. */
  fields?: Slot[];
  special?: SpecialProperty[];
  /** Absent when it is the usual one for the kind. */
  prototype?: Slot;
}

/** A function's text, and the place where the text starts in its script, counted from 0. */
export interface Code {
  readonly form: "expression" | "class" | "method";
  readonly text: string;
  readonly isStrict: boolean;
  readonly script: string;
  readonly line: number;
  readonly column: number;
  /** The outer variables that it assigns. */
  readonly assigned: readonly string[];
  /** The outer variables that a class's computed keys use, which are needed while the class is defined. */
  readonly inKeys: readonly string[];
  readonly privateStatics: readonly string[];
}

export interface Variable {
  readonly name: string;
  readonly value: Slot;
  /** The user's program, the top level of an imported module, or one call of a function in such a module. */
  readonly owner: "program" | "module" | "call";
  /** The same for variables that come from one declaration. */
  readonly declaration: string;
}

export interface FunctionEntry extends Properties {
  readonly kind: "function";
  readonly name: string;
  readonly code: Code;
  readonly variables: readonly Variable[];
  /** Whether its own properties, such as static fields, are the program's state and not an imported module's. */
  readonly isProgram: boolean;
  /** Tells which copies on other threads are the same class. */
  readonly identity?: string;
  /** What `super` means. */
  readonly parent?: Slot;
  /** The `prototype` property of a function that is not a class. */
  readonly instances?: Slot;
  readonly privateStatics: readonly Slot[];
}

export type Accessor = "value" | "get" | "set";

export type Entry = Properties &
  (
    | { readonly kind: "object" | "error" }
    | { readonly kind: "array"; readonly length: number; readonly items: readonly Slot[] | Float64Array }
    | { readonly kind: "map" | "set"; readonly items: readonly Slot[] }
    | { readonly kind: "bytes"; readonly bytes: Uint8Array }
    | { readonly kind: "view"; readonly type: string; readonly buffer: Slot }
    | { readonly kind: "constructed"; readonly type: string; readonly args: readonly unknown[] }
    | { readonly kind: "exact"; readonly value: Exact }
    | { readonly kind: "symbol"; readonly description?: string; readonly identity?: string }
    | { readonly kind: "named"; readonly name: Name }
    | { readonly kind: "require" | "import"; readonly script: string }
    | FunctionEntry
    | {
        readonly kind: "bound";
        readonly isProgram: boolean;
        readonly target: Slot;
        readonly receiver: Slot;
        readonly args: readonly Slot[];
      }
    /** An object that defining a class makes: its prototype, or one of its methods. */
    | { readonly kind: "member"; readonly owner: Slot; readonly key: Slot; readonly accessor: Accessor }
    | { readonly kind: "alias"; readonly target: Slot }
    /** The first entry of a list of its own. */
    | { readonly kind: "nested"; readonly packed: Packed }
    /** A long text, or in a copy within one thread, anything that is not copied. */
    | { readonly kind: "itself"; readonly value: unknown }
  );

// Names that stand in a function's text for what cannot be evaluated again. They are no longer than what they replace.
export const SUPERCLASS = "ǁ";
export const IMPORT_META = "ǂ";
export const IMPORT = "ǀ";
export const keyName = (position: number): string => String.fromCharCode(0xa000 + position);

export type AnyFunction = (...args: unknown[]) => unknown;

export function isReference(slot: Slot): slot is Reference {
  return typeof slot === "object" && slot !== null;
}

export function isObject(value: unknown): value is object {
  return (typeof value === "object" && value !== null) || typeof value === "function";
}

export function prototypeOf(value: object): object | null {
  return Object.getPrototypeOf(value) as object | null;
}

/** How a value is reached from its holder: a property's key, an item's position, or a variable's name. */
export type Step = PropertyKey | { readonly variable: string } | undefined;
