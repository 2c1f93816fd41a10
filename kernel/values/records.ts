// Rows as objects.
import type { Reader, Row } from "./convert.ts";

type MakeReader = (readers: readonly Reader[]) => (row: number) => Row;

const MOST_KEPT = 256;
const makers = new Map<string, MakeReader>();

/** A name as the key of an object literal. Only in brackets is "__proto__" a key like any other. */
export function keyCode(name: string): string {
  return name === "__proto__" ? `["${name}"]` : JSON.stringify(name);
}

/** V8 builds an object from a literal many times faster than from names in a loop, so each shape gets its own code. */
export function recordReader(names: readonly string[], readers: readonly Reader[]): (row: number) => Row {
  const code = `return (row) => ({ ${names.map((name, at) => `${keyCode(name)}: readers[${at}](row)`).join()} });`;
  if (makers.size === MOST_KEPT) makers.clear();
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- names enter the code only as JSON strings
  if (!makers.has(code)) makers.set(code, new Function("readers", code) as MakeReader);
  return (makers.get(code) as MakeReader)(readers);
}
