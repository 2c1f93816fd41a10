// A result as the engines hold it: a head, which is its serialized tree, and a body, which is the raw bytes of its arrays.
import { deserialize, serialize } from "node:v8";
import { bytesOf } from "../../base/bytes.ts";
import { alignUp } from "../../memory/free-list.ts";
import type { Region, Slabs } from "../../memory/slab.ts";
import { REFERENCE, type Reference, TreeMapper } from "../../memory/tree.ts";
import type { Stored } from "../../scheduler/block.ts";
import { NO_REGIONS, selfContained } from "../stored.ts";
import type { Blob } from "./frames.ts";

export type Piece = readonly [head: Blob, body: Blob];

const PADDING = new Uint8Array(alignUp(1));

/** Lays a tree's arrays end to end, without copying them. */
class BodyWriter extends TreeMapper {
  readonly spans: Uint8Array[] = [];
  #length = 0;

  write(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (!ArrayBuffer.isView(value)) return this.mapChildren(value, (child) => this.write(child));
    const array = value as Uint8Array;
    if (array.length === 0) return array;
    const [offset, padded] = [this.#length, alignUp(array.byteLength)];
    this.spans.push(bytesOf(array));
    if (padded > array.byteLength) this.spans.push(PADDING.subarray(0, padded - array.byteLength));
    this.#length += padded;
    return { [REFERENCE]: [array[Symbol.toStringTag], 0, offset, array.length] satisfies Reference };
  }
}

/** The body borrows the result's memory. */
export function toPiece(stored: Stored, slabs: Slabs): Piece {
  const { form, tree } = selfContained(stored, slabs);
  const body = new BodyWriter();
  const head = serialize({ form, tree: stored.regions.length > 0 ? body.write(tree) : tree });
  return [[head], body.spans];
}

/** @param body Where the body is, unless it is empty. */
export function fromPiece(head: Buffer, body?: Region): Stored {
  return { ...(deserialize(head) as Stored), regions: body ? [body] : NO_REGIONS };
}

/** The result's arrays are views of the body. */
export function fromFetched(head: Buffer, body: Buffer): Stored {
  const region = body.length > 0 ? { slab: 0, offset: body.byteOffset, bytes: body.length } : undefined;
  return selfContained(fromPiece(head, region), new Map([[0, body.buffer as SharedArrayBuffer]]));
}
