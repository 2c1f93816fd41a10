// Gives Thrift's numbered fields their names and types. hyparquet parses the compact protocol; writing it is here.
import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";

export interface Thrift<T> {
  /** The type's code in the compact protocol. */
  readonly code: number;
  /** Checks and names what hyparquet parsed. */
  read(parsed: unknown): T;
  write(value: T, out: number[]): void;
}

export type Value<Type> = Type extends Thrift<infer T> ? T : never;

type Fields = Record<string, readonly [id: number, type: Thrift<unknown>]>;
type Values<F extends Fields> = { readonly [Name in keyof F]: Value<F[Name][1]> };

const TRUE = 1;
const FALSE = 2;
const LONG_LIST = 15;

function expect<T>(holds: boolean, parsed: unknown): T {
  if (!holds) throw new Error("a field of its metadata is absent or has the wrong type");
  return parsed as T;
}

function writeVarint(value: number, out: number[]): void {
  for (; value >= 0x80; value = Math.floor(value / 0x80)) out.push((value % 0x80) | 0x80);
  out.push(value);
}

/** Sizes and counts all fit in a number. */
function integer(code: number): Thrift<number> {
  return {
    code,
    read: (parsed) => Number(expect(typeof parsed === "number" || typeof parsed === "bigint", parsed)),
    write: (value, out) => writeVarint(value < 0 ? -2 * value - 1 : 2 * value, out),
  };
}

export const i32 = integer(5);
export const i64 = integer(6);
export const i8: Thrift<number> = { ...integer(3), write: (value, out) => out.push(value) };

/** Its value is in the header of its field. */
export const bool: Thrift<boolean> = {
  code: TRUE,
  read: (parsed) => expect(typeof parsed === "boolean", parsed),
  write: () => undefined,
};

export const binary: Thrift<Uint8Array> = {
  code: 8,
  read: (parsed) => new Uint8Array(expect<Uint8Array>(parsed instanceof Uint8Array, parsed)),
  write(bytes, out) {
    writeVarint(bytes.length, out);
    for (const byte of bytes) out.push(byte);
  },
};

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export const text: Thrift<string> = {
  code: binary.code,
  read: (parsed) => utf8.decode(expect<Uint8Array>(parsed instanceof Uint8Array, parsed)),
  write: (value, out) => binary.write(Buffer.from(value), out),
};

export function list<T>(item: Thrift<T>): Thrift<readonly T[]> {
  return {
    code: 9,
    read: (parsed) => expect<unknown[]>(Array.isArray(parsed), parsed).map((value) => item.read(value)),
    write(values, out) {
      out.push((Math.min(values.length, LONG_LIST) << 4) | item.code);
      if (values.length >= LONG_LIST) writeVarint(values.length, out);
      for (const value of values) item.write(value, out);
    },
  };
}

/** Fields that are not listed are dropped. A union is a struct whose fields are all optional. */
export function struct<Required extends Fields, Optional extends Fields = Record<never, never>>(
  required: Required,
  optional?: Optional,
): Thrift<Values<Required> & Partial<Values<Optional>>> {
  const fields = Object.entries({ ...required, ...optional })
    .map(([name, [id, type]]) => ({ name, id, type, key: `field_${id}`, isRequired: name in required }))
    .sort((a, b) => a.id - b.id);
  return {
    code: 12,
    read(parsed) {
      const numbered = expect<Record<string, unknown>>(typeof parsed === "object", parsed);
      const named: Record<string, unknown> = {};
      for (const { name, type, key, isRequired } of fields) {
        if (isRequired || numbered[key] !== undefined) named[name] = type.read(numbered[key]);
      }
      return named as Values<Required> & Partial<Values<Optional>>;
    },
    write(named, out) {
      let last = 0;
      for (const { name, id, type } of fields) {
        const value: unknown = named[name];
        if (value === undefined) continue;
        // No struct of ours has ids more than 15 apart, which would need the long form.
        out.push(((id - last) << 4) | (value === false ? FALSE : type.code));
        type.write(value, out);
        last = id;
      }
      out.push(0);
    },
  };
}

/** Reads the struct at the start of `bytes`, and tells how many bytes it took. */
export function decodeThrift<T>(type: Thrift<T>, bytes: Uint8Array): { value: T; size: number } {
  const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
  return { value: type.read(deserializeTCompactProtocol(reader)), size: reader.offset };
}

export function encodeThrift<T>(type: Thrift<T>, value: T): Buffer {
  const out: number[] = [];
  type.write(value, out);
  return Buffer.from(out);
}
