// The value of the chunks that were never written.
import { damaged } from "../../../base/damage.ts";
import { isFloat } from "../../../values/numeric-types.ts";
import { halfTable, storedSize, type StoredType } from "../../arrays/items.ts";

/** @param given As the metadata writes it. Zarr 2 may have none, which reads as 0. */
export function parseFillValue(given: unknown, type: StoredType): number | bigint {
  if (given === null || given === undefined || typeof given === "boolean") return Number(given ?? 0);
  if (type !== "float16" && !isFloat(type)) {
    if (typeof given === "bigint" || Number.isInteger(given)) return given as number | bigint;
  } else if (typeof given === "number" || typeof given === "bigint") {
    return Number(given);
  } else if (typeof given === "string") {
    if (/^(NaN|[-+]?Infinity)$/.test(given)) return Number(given);
    const bits = Buffer.from(given.slice(2), "hex");
    if (given.startsWith("0x") && bits.length === storedSize(type)) {
      if (type === "float16") return halfTable()[bits.readUInt16BE()];
      return type === "float32" ? bits.readFloatBE() : bits.readDoubleBE();
    }
  }
  throw damaged(`its fill_value is no ${type}`);
}

/** What a typed array of the stored items takes for the value. For float16, that is the bits of the nearest one. */
export function storedFillValue(value: number | bigint, type: StoredType): number | bigint {
  if (type === "int64" || type === "uint64") return BigInt(value);
  if (type !== "float16") return Number(value);
  const table = halfTable();
  const exact = table.findIndex((half) => Object.is(half, value));
  if (exact >= 0) return exact;
  const error = (bits: number): number => Math.abs(table[bits] - Number(value));
  return table.reduce((nearest, _, bits) => (error(bits) < error(nearest) ? bits : nearest), 0);
}
