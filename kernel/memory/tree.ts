// A tree of plain data whose large typed arrays are in the block store.
import { isPlainObject } from "../base/objects.ts";
import type { Region, Slabs } from "./slab.ts";
import { readSpilled } from "./spill.ts";

/** It is cheap to send: each large array is a reference into `regions`. */
export interface StoredTree {
  readonly tree: unknown;
  readonly regions: readonly Region[];
}

/** Gives memory whose contents are arbitrary, aligned for any typed array. */
export type Workspace = (bytes: number) => Uint8Array;

export type Reference = [className: string, region: number, offset: number, length: number];

export const REFERENCE = "\0reference";

/** Consecutive batches often hold the very same dictionary. It is stored once, and keeps its identity when read. */
const SHARED_KEY = "dictionary";

interface ArrayClass {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): ArrayBufferView;
  readonly BYTES_PER_ELEMENT: number;
}

export const privateWorkspace: Workspace = (bytes) => Buffer.allocUnsafeSlow(bytes);

export function arrayClass(name: string): ArrayClass {
  return (globalThis as unknown as Record<string, ArrayClass>)[name];
}

/** Copies one level of a tree. A shared child is mapped only once for as long as consecutive parts have it. */
export class TreeMapper {
  #shared: Map<object, unknown> | undefined;
  #before: Map<object, unknown> | undefined;

  mapChildren(node: object, map: (child: unknown, isShared: boolean) => unknown): unknown {
    if (Array.isArray(node)) return node.map((child) => map(child, false));
    if (!isPlainObject(node)) return node;
    const copy: Record<string, unknown> = { ...node };
    for (const key of Object.keys(copy)) {
      const child = copy[key];
      if (typeof child !== "object" || child === null) continue;
      copy[key] = key === SHARED_KEY ? this.#once(child, map) : map(child, false);
    }
    return copy;
  }

  /** Begins another part of a stream, forgetting the shared children that the last one did not use. */
  nextPart(): void {
    [this.#before, this.#shared] = [this.#shared, undefined];
  }

  #once(child: object, map: (child: unknown, isShared: boolean) => unknown): unknown {
    const mapped = this.#shared?.get(child) ?? this.#before?.get(child) ?? map(child, true);
    (this.#shared ??= new Map()).set(child, mapped);
    return mapped;
  }
}

/** Lends the arrays of stored trees as views, which are valid until the regions are freed and must not be written to. */
export class TreeReader extends TreeMapper {
  readonly #regions: readonly Region[];
  readonly #slabs: Slabs;

  constructor(regions: readonly Region[], slabs: Slabs) {
    super();
    this.#regions = regions;
    this.#slabs = slabs;
  }

  /** @param workspace Where arrays that were spilled are read to. */
  read(value: unknown, workspace: Workspace): unknown {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || this.#regions.length === 0)
      return value;
    if (REFERENCE in value) return this.#view(value[REFERENCE] as Reference, workspace);
    return this.mapChildren(value, (child, isShared) => this.read(child, isShared ? privateWorkspace : workspace));
  }

  #view([className, at, offset, length]: Reference, workspace: Workspace): ArrayBufferView {
    const Class = arrayClass(className);
    const region = this.#regions[at];
    const backing = this.#slabs.get(region.slab) as SharedArrayBuffer | number;
    if (typeof backing !== "number") return new Class(backing, region.offset + offset, length);
    const target = workspace(length * Class.BYTES_PER_ELEMENT);
    readSpilled(backing, region.offset + offset, target);
    return new Class(target.buffer, target.byteOffset, length);
  }
}
