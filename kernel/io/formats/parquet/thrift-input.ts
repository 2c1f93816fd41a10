// Steps through bytes in Thrift's compact protocol. hyparquet's reader cannot skip a field: it builds the metadata of
// every column chunk, which takes ten times as long over a wide file's footer.

/** The codes of the protocol's types. A field that is a boolean has its value in its code. */
export const CODE = {
  true: 1,
  false: 2,
  i8: 3,
  i16: 4,
  i32: 5,
  i64: 6,
  double: 7,
  binary: 8,
  list: 9,
  set: 10,
  struct: 12,
} as const;

/** A list of this many items or more gives its length in a number of its own. */
export const LONG_LIST = 15;

/** Parquet's own structs nest eight deep. */
const DEEPEST = 32;
const LONGEST_VARINT = 2 ** 70;

export class CutShort extends Error {
  constructor() {
    super("its metadata ends too soon");
  }
}

export function malformed(): Error {
  return new Error("a field of its metadata is absent or has the wrong type");
}

export class Input {
  constructor(
    readonly bytes: Buffer,
    public at = 0,
    readonly end = bytes.length,
  ) {}

  byte(): number {
    if (this.at >= this.end) throw new CutShort();
    return this.bytes[this.at++];
  }

  /** Sizes and counts all fit in a number. */
  varint(): number {
    let value = 0;
    for (let weight = 1; weight < LONGEST_VARINT; weight *= 0x80) {
      const byte = this.byte();
      value += (byte & 0x7f) * weight;
      if (byte < 0x80) return value;
    }
    throw malformed();
  }

  integer(): number {
    const folded = this.varint();
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  }

  /** Moves on by so many bytes, and tells where they start. */
  pass(length: number): number {
    if (length > this.end - this.at) throw new CutShort();
    this.at += length;
    return this.at - length;
  }

  /** Each item takes at least a byte, so no list is longer than the bytes that are left. */
  listLength(header: number): number {
    const length = header >> 4 === LONG_LIST ? this.varint() : header >> 4;
    if (length > this.end - this.at) throw new CutShort();
    return length;
  }

  skip(code: number, depth = 0): void {
    if (depth > DEEPEST) throw malformed();
    switch (code) {
      case CODE.true:
      case CODE.false:
        return;
      case CODE.i8:
        return void this.byte();
      case CODE.i16:
      case CODE.i32:
      case CODE.i64:
        while (this.byte() >= 0x80);
        return;
      case CODE.double:
        return void this.pass(8);
      case CODE.binary:
        return void this.pass(this.varint());
      case CODE.list:
      case CODE.set:
        return this.#skipList(depth + 1);
      case CODE.struct:
        return this.#skipStruct(depth + 1);
      default:
        throw malformed();
    }
  }

  #skipList(depth: number): void {
    const header = this.byte();
    // In a list, a boolean takes a byte.
    const code = Math.max(header & 0x0f, CODE.i8);
    for (let left = this.listLength(header); left > 0; left--) this.skip(code, depth);
  }

  #skipStruct(depth: number): void {
    for (let header = this.byte(); header !== 0; header = this.byte()) {
      if (header >> 4 === 0) this.varint();
      this.skip(header & 0x0f, depth);
    }
  }
}
