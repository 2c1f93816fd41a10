import { DaskError } from "./errors.ts";

export const KIB = 1024;
export const MIB = 1024 * KIB;

const PREFIXES = ["", "k", "m", "g", "t", "p"];

/** Reads a number of bytes, or text such as "128MiB" or "2 GB". */
export function parseBytes(name: string, size: number | string): number {
  const [, digits, prefix = "", binary] =
    /^(\d*\.?\d+(?:e\+?\d+)?)\s*(?:([kmgtp])(i)?)?b?$/i.exec(`${size}`.trim()) ?? [];
  const bytes = Math.floor(Number(digits) * (binary ? 1024 : 1000) ** PREFIXES.indexOf(prefix.toLowerCase()));
  if (bytes >= 1) return bytes;
  throw new DaskError(`${name} must be a positive size such as 65536 or "128MiB", not ${JSON.stringify(size)}.`);
}

export function formatBytes(bytes: number): string {
  if (bytes < KIB) return `${bytes} B`;
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), PREFIXES.length - 1);
  return `${Number((bytes / KIB ** power).toFixed(2))} ${PREFIXES[power].toUpperCase()}iB`;
}

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}
