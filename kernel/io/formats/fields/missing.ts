// What stands for a missing value, and how a parser is told of it.
import type { TextFormatArena } from "./kernels.ts";

export interface MissingValues {
  /** These are missing in any column. Those that are numerals are so in any notation. */
  readonly words: readonly string[];
  /** These are missing among numbers and dates. Among text they may be names, as NA is Namibia's. */
  readonly names: readonly string[];
}

export const NONE_MISSING: MissingValues = { words: [], names: [] };

const NUMERAL = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:e([+-]?\d{1,3}))?$/i;

export function setMissingWords(arena: TextFormatArena, { words, names }: MissingValues): void {
  const counted = (list: readonly string[]): Buffer =>
    Buffer.concat(list.flatMap((word) => [Buffer.of(Buffer.byteLength(word)), Buffer.from(word)]));
  const first = counted(words);
  const address = arena.copyIn(Buffer.concat([first, counted(names), Buffer.of(0)]));
  arena.exports.setMissingWords(address, address + first.length);
}

export function setMissingNumbers(arena: TextFormatArena, { words }: MissingValues): void {
  const entries = words.flatMap((word) => {
    const [, sign, whole, fraction = "", power = "0"] = NUMERAL.exec(word) ?? [];
    if (whole === undefined) return [];
    const significant = (whole + fraction).replace(/0+$/, "");
    const digits = BigInt(significant);
    if (digits >= 2n ** 64n) return [];
    const entry = Buffer.alloc(16);
    entry.writeBigUInt64LE(digits);
    entry.writeInt32LE(digits === 0n ? 0 : Number(power) + whole.length - significant.length, 8);
    entry.writeInt32LE(sign.length, 12);
    return [entry];
  });
  arena.exports.setMissingNumbers(arena.copyIn(Buffer.concat(entries)), entries.length);
}
