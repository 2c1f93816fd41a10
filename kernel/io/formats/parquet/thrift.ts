// Gives Thrift's numbered fields their names and types, and reads and writes them in the compact protocol.
import { CODE, Input, LONG_LIST, malformed } from "./thrift-input.ts";

export interface Thrift<T> {
  /** The type's code in the compact protocol. */
  readonly code: number;
  /** @param code The one that the bytes give. */
  read(input: Input, code: number): T;
  write(value: T, out: number[]): void;
}

export type Value<Type> = Type extends Thrift<infer T> ? T : never;

/** An array, or a list that is parsed an item at a time. */
export interface Items<T> extends Iterable<T> {
  readonly length: number;
  at(index: number): T | undefined;
}

type Fields = Record<string, readonly [id: number, type: Thrift<unknown>]>;
type Values<F extends Fields> = { readonly [Name in keyof F]: Value<F[Name][1]> };

export function writeVarint(value: number, out: number[]): void {
  for (; value >= 0x80; value = Math.floor(value / 0x80)) out.push((value % 0x80) | 0x80);
  out.push(value);
}

/** Writers disagree about the widths of integers, which are all encoded alike. */
function fits(code: number, type: Thrift<unknown>): boolean {
  if (type.code === CODE.true) return code === CODE.true || code === CODE.false;
  return code === type.code || (isVarint(code) && isVarint(type.code));
}

function isVarint(code: number): boolean {
  return code >= CODE.i16 && code <= CODE.i64;
}

function integer(code: number): Thrift<number> {
  return {
    code,
    read: (input) => input.integer(),
    write: (value, out) => writeVarint(value < 0 ? -2 * value - 1 : 2 * value, out),
  };
}

export const i32 = integer(CODE.i32);
export const i64 = integer(CODE.i64);
export const i8: Thrift<number> = {
  code: CODE.i8,
  read: (input) => input.byte(),
  write: (value, out) => out.push(value),
};

/** Its value is in the header of its field. */
export const bool: Thrift<boolean> = { code: CODE.true, read: (_, code) => code === CODE.true, write: () => undefined };

export const binary: Thrift<Uint8Array> = {
  code: CODE.binary,
  read: (input) => new Uint8Array(input.bytes.subarray(input.pass(input.varint()), input.at)),
  write(bytes, out) {
    writeVarint(bytes.length, out);
    for (let at = 0; at < bytes.length; at++) out.push(bytes[at]);
  },
};

export const text: Thrift<string> = {
  code: CODE.binary,
  read: (input) => input.bytes.toString("utf8", input.pass(input.varint()), input.at),
  write: (value, out) => binary.write(Buffer.from(value), out),
};

function readLength(input: Input, item: Thrift<unknown>): number {
  const header = input.byte();
  const length = input.listLength(header);
  if (length > 0 && !fits(header & 0x0f, item)) throw malformed();
  return length;
}

function writeItems<T>(item: Thrift<T>, values: Items<T>, out: number[]): void {
  out.push((Math.min(values.length, LONG_LIST) << 4) | item.code);
  if (values.length >= LONG_LIST) writeVarint(values.length, out);
  for (const value of values) item.write(value, out);
}

export function list<T>(item: Thrift<T>): Thrift<readonly T[]> {
  return {
    code: CODE.list,
    read(input) {
      const values: T[] = [];
      for (let left = readLength(input, item); left > 0; left--) values.push(item.read(input, item.code));
      return values;
    },
    write: (values, out) => writeItems(item, values, out),
  };
}

export class LazyList<T> implements Items<T> {
  readonly length: number;
  readonly #item: Thrift<T>;
  readonly #bytes: Buffer;
  readonly #borders: number[];

  constructor(item: Thrift<T>, input: Input) {
    this.length = readLength(input, item);
    this.#item = item;
    this.#bytes = input.bytes;
    this.#borders = [input.at];
    for (let left = this.length; left > 0; left--) {
      input.skip(item.code);
      this.#borders.push(input.at);
    }
  }

  /** Equal for lists that are encoded alike. */
  get serialized(): string {
    return this.#bytes.toString("latin1", this.#borders[0], this.#borders[this.length]);
  }

  at(index: number): T | undefined {
    if (index >= this.length) return undefined;
    return this.#item.read(new Input(this.#bytes, this.#borders[index]), this.#item.code);
  }

  *[Symbol.iterator](): Iterator<T> {
    for (let index = 0; index < this.length; index++) yield this.at(index) as T;
  }
}

/** Reads as a `LazyList`, for the lists of which a wide file has millions of items and a query wants few. */
export function lazyList<T>(item: Thrift<T>): Thrift<Items<T>> {
  return {
    code: CODE.list,
    read: (input) => new LazyList(item, input),
    write: (values, out) => writeItems(item, values, out),
  };
}

/** As in Thrift, a field that is not listed or has another type is dropped. A union's fields are all optional. */
export function struct<Required extends Fields, Optional extends Fields = Record<never, never>>(
  required: Required,
  optional?: Optional,
): Thrift<Values<Required> & Partial<Values<Optional>>> {
  const fields = Object.entries({ ...required, ...optional })
    .map(([name, [id, type]]) => ({ name, id, type, bit: name in required ? 1 << id : 0 }))
    .sort((a, b) => a.id - b.id);
  const byId = new Map(fields.map((field) => [field.id, field]));
  const requiredBits = fields.reduce((bits, { bit }) => bits | bit, 0);
  return {
    code: CODE.struct,
    read(input) {
      const named: Record<string, unknown> = {};
      let seenBits = 0;
      for (let id = 0, header = input.byte(); header !== 0; header = input.byte()) {
        id = header >> 4 === 0 ? input.integer() : id + (header >> 4);
        const code = header & 0x0f;
        const field = byId.get(id);
        if (field && fits(code, field.type)) {
          named[field.name] = field.type.read(input, code);
          seenBits |= field.bit;
        } else input.skip(code);
      }
      if (seenBits !== requiredBits) throw malformed();
      return named as Values<Required> & Partial<Values<Optional>>;
    },
    write(named, out) {
      let last = 0;
      for (const { name, id, type } of fields) {
        const value: unknown = named[name];
        if (value === undefined) continue;
        // No struct of ours has ids more than 15 apart, which would need the long form.
        out.push(((id - last) << 4) | (value === false ? CODE.false : type.code));
        type.write(value, out);
        last = id;
      }
      out.push(0);
    },
  };
}

/** Reads the struct at the start of `bytes`, and tells how many bytes it took. */
export function decodeThrift<T>(type: Thrift<T>, bytes: Buffer): { value: T; size: number } {
  const input = new Input(bytes);
  return { value: type.read(input, type.code), size: input.at };
}

export function encodeThrift<T>(type: Thrift<T>, value: T): Buffer {
  const out: number[] = [];
  type.write(value, out);
  return Buffer.from(out);
}
