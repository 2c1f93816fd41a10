import type { Eventually } from "../base/eventually.ts";

export function packResult(value: unknown): unknown {
  return value;
}

export function unpackResult(packed: unknown): Eventually<unknown> {
  return copyResult(packed);
}

export function copyResult(value: unknown): unknown {
  return typeof value === "object" ? structuredClone(value) : value;
}
