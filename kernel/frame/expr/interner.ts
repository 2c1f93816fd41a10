// Makes equal bound expressions one object, so that whatever goes by identity computes each once.
import { isDeepStrictEqual } from "node:util";
import type { Bound } from "./bound.ts";
import { argsOf, mapNodes } from "./walk.ts";

export class Interner {
  readonly #ids = new Map<Bound, number>();
  /** By what they do and their operands. Only these are compared in full, so wide frames plan quickly. */
  readonly #alike = new Map<string, Bound[]>();

  /** The first expression that it was given which equals this one. The same holds for each part. */
  readonly intern = (root: Bound): Bound =>
    mapNodes(root, (given, args: Bound[]) => {
      const node = args.every((arg, at) => arg === argsOf(given)[at]) ? given : { ...given, args };
      const key = `${labelOf(node)} ${args.map((arg) => this.#ids.get(arg)).join()}`;
      const alike = this.#alike.get(key) ?? [];
      const known = alike.find((other) => isSame(other, node));
      if (known) return known;
      this.#ids.set(node, this.#ids.size);
      this.#alike.set(key, [...alike, node]);
      return node;
    });
}

function labelOf(node: Bound): string | number | bigint | boolean {
  if (node.kind === "literal") return typeof node.value === "object" ? "" : node.value;
  return node.kind === "field" ? node.index : node.kind === "tile" ? node.op : node.name;
}

/** An option may hold expressions that share operands, so a pair that is known to be equal is not compared again. */
function isSame(a: unknown, b: unknown, known = new Map<unknown, unknown>()): boolean {
  if (!isContainer(a) || !isContainer(b)) return isDeepStrictEqual(a, b);
  if (a === b || known.get(a) === b) return true;
  const keys = Object.keys(a);
  if (keys.length !== Object.keys(b).length || !keys.every((key) => isSame(a[key], b[key], known))) return false;
  known.set(a, b);
  return true;
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return Array.isArray(value) || (typeof value === "object" && value?.constructor === Object);
}
