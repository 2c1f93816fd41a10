// What the public functions take. The build reads it from their types, so the declarations are its only source.

/** A result of `typeof`, or one of the kinds of object: a `record` is written as `{ … }`, and an `instance` has a class other than `AbortSignal`. */
export type Kind =
  | "string"
  | "number"
  | "bigint"
  | "boolean"
  | "symbol"
  | "function"
  | "null"
  | "list"
  | "record"
  | "instance"
  | "signal";

/** A position in the table's `types`. */
export type TypeId = number;

/** A value fits if it is of one of the `kinds`, or is one of the `choices`. */
export interface ValueType {
  readonly kinds: readonly Kind[];
  readonly choices: readonly (string | number | boolean)[];
  /** What a list holds. Only lists of primitives have it, so that no check loops over a user's rows. */
  readonly items?: TypeId;
  /** All that a record may hold. Without it, the keys are the user's own. */
  readonly options?: Readonly<Record<string, TypeId>>;
}

export interface Parameter {
  readonly name: string;
  readonly type: TypeId;
  readonly isRequired: boolean;
}

/** Overloads are merged, position by position. */
export interface Signature {
  readonly parameters: readonly Parameter[];
  /** Whether the last parameter takes any number of arguments. */
  readonly hasRest: boolean;
  readonly isAsync: boolean;
}

/** By name. A namespace's or class's own functions follow its name, as in `da.linalg.svd` and `Client.local`. */
export type Signatures = Readonly<Record<string, Signature>>;

export interface SignatureTable {
  readonly types: readonly ValueType[];
  readonly functions: Signatures;
  readonly constructors: Signatures;
  /** By the name of their class. */
  readonly methods: Readonly<Record<string, Signatures>>;
}
