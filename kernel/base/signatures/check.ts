// Finds what is wrong with the arguments of a call.
import { DaskError, nearest, quote, unknownName } from "../errors.ts";
import type { Kind, Parameter, Signature, SignatureTable, TypeId, ValueType } from "./table.ts";

const WORDS: Record<Kind, string> = {
  string: "a string",
  number: "a number",
  bigint: "a bigint",
  boolean: "true or false",
  symbol: "a symbol",
  function: "a function",
  null: "null",
  list: "a list",
  record: "a plain object",
  instance: "an object of the right class",
  signal: "an AbortSignal",
};

const SHOWN_KEYS = 4;

export class ArgumentChecker {
  /** How many arguments a call needs. */
  readonly least: number;

  constructor(
    private readonly types: SignatureTable["types"],
    private readonly caller: string,
    private readonly signature: Signature,
  ) {
    this.least = signature.parameters.findLastIndex(({ isRequired }) => isRequired) + 1;
  }

  /** An argument or option that is `undefined` counts as left out. */
  faultIn(args: readonly unknown[]): DaskError | undefined {
    const { parameters, hasRest } = this.signature;
    let hasOptions = false;
    for (let at = 0; at < Math.max(args.length, this.least); at++) {
      const value = args[at];
      const parameter = parameters[hasRest ? Math.min(at, parameters.length - 1) : at] as Parameter | undefined;
      if (value === undefined && !parameter?.isRequired) continue;
      const fault = parameter && !hasOptions ? this.#faultOfArgument(parameter, value) : this.#surplus(value, at);
      if (fault) return fault;
      hasOptions ||= parameter !== undefined && this.types[parameter.type].options !== undefined && isRecord(value);
    }
    return undefined;
  }

  #faultOfArgument({ name, type }: Parameter, value: unknown): DaskError | undefined {
    if (value === undefined) return new DaskError(`${this.#usage()} needs its argument ${name}, which is undefined.`);
    const { kinds, options } = this.types[type];
    if (isRecord(value) && !kinds.includes("record")) return this.#misplaced(value, `in place of ${name}`);
    if (!options || kinds.length > 1 || isRecord(value)) return this.#faultOfValue(name, type, value);
    const example = `such as { ${Object.keys(options)[0]}: … }`;
    return new DaskError(`${this.#usage()} takes its options in an object, ${example}, not ${describe(value)}.`);
  }

  #surplus(value: unknown, at: number): DaskError | undefined {
    if (isRecord(value))
      return givenKeys(value).length > 0 ? this.#misplaced(value, `as argument ${at + 1}`) : undefined;
    return new DaskError(`${this.#usage()} has no use for argument ${at + 1}, which is ${describe(value)}.`);
  }

  #misplaced(options: object, where: string): DaskError {
    const takesOptions = this.signature.parameters.some(({ type }) => this.types[type].options);
    return new DaskError(
      `${this.#usage()} takes no options${takesOptions ? " there" : ""}, but got ${describe(options)} ${where}.`,
    );
  }

  #faultOfValue(name: string, id: TypeId, value: unknown): DaskError | undefined {
    const type = this.types[id];
    const kind = kindOf(value);
    if (!type.kinds.includes(kind as Kind))
      return type.choices.includes(value as string) ? undefined : this.#mismatch(name, type, value);
    if (kind === "record" && type.options) return this.#faultOfOptions(type.options, value as Record<string, unknown>);
    if (kind !== "list" || type.items === undefined) return undefined;
    for (const item of value as unknown[]) {
      const fault = this.#faultOfValue(`each item of ${name}`, type.items, item);
      if (fault) return fault;
    }
    return undefined;
  }

  #faultOfOptions(known: Readonly<Record<string, TypeId>>, options: Record<string, unknown>): DaskError | undefined {
    for (const name of givenKeys(options)) {
      const fault = Object.hasOwn(known, name)
        ? this.#faultOfValue(name, known[name], options[name])
        : unknownName(`${this.caller} option`, name, Object.keys(known));
      if (fault) return fault;
    }
    return undefined;
  }

  #mismatch(name: string, type: ValueType, value: unknown): DaskError {
    const allowed = [...type.choices.map((choice) => JSON.stringify(choice)), ...type.kinds.map((kind) => WORDS[kind])];
    const expected = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(allowed);
    return new DaskError(`${this.caller}: ${name} must be ${expected}, not ${describe(value)}.${hintFor(value, type)}`);
  }

  #usage(): string {
    return `${this.caller}(${this.signature.parameters.map(({ name }) => name).join(", ")})`;
  }
}

function hintFor(value: unknown, { choices }: ValueType): string {
  if (value instanceof Promise) return " Is an await missing?";
  const words = choices.filter((choice) => typeof choice === "string");
  const word = typeof value === "string" && words.length > 0 ? nearest(value, words) : undefined;
  return word?.isClose ? ` Did you mean ${quote(word.best)}?` : "";
}

/** Written as `{ … }` in any realm, or without a prototype. */
function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function kindOf(value: unknown): Kind | "undefined" {
  const kind = typeof value;
  if (kind !== "object") return kind;
  if (value === null) return "null";
  if (value instanceof AbortSignal) return "signal";
  return Array.isArray(value) ? "list" : isRecord(value) ? "record" : "instance";
}

function givenKeys(record: object): string[] {
  return Object.keys(record).filter((key) => Reflect.get(record, key) !== undefined);
}

/** A misplaced URL or credential must not reach a log, so only a short word is quoted, and of a record only the keys. */
function describe(value: unknown): string {
  const kind = kindOf(value);
  if (typeof value === "string") return /^[\w .,-]{0,16}$/.test(value) ? quote(value) : WORDS.string;
  if (kind === "function" || kind === "list" || kind === "signal") return WORDS[kind];
  if (kind === "instance") return `an object of class ${(value as object).constructor?.name}`;
  if (!isRecord(value)) return String(value);
  const keys = Object.keys(value);
  return `{ ${[...keys.slice(0, SHOWN_KEYS), ...(keys.length > SHOWN_KEYS ? ["…"] : [])].join(", ")} }`;
}
