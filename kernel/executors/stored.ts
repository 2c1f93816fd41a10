// Puts a task's result into the block store's form, and takes it out again.
import { deserialize, serialize } from "node:v8";
import { andThen, type Eventually } from "../base/eventually.ts";
import { KIB } from "../base/sizes.ts";
import { checkStop } from "../base/stop.ts";
import { Arena } from "../compute/runtime/arena.ts";
import type { Operation } from "../graph/operation.ts";
import { Buckets, type Sink, type Storable, STORED_FORM, StoredStream, Stream } from "../graph/stream.ts";
import type { Region, Slabs } from "../memory/slab.ts";
import type { TreeWriter } from "../memory/tree-writer.ts";
import { privateWorkspace, TreeReader, type Workspace } from "../memory/tree.ts";
import type { Stored } from "../scheduler/block.ts";
import { copyResult, FOR_STORING, packResult, unpackResult } from "../shipping/results.ts";

export const NO_REGIONS: readonly Region[] = [];

/** A result keeps its lists of parts in the store too, if it has more arrays than this and they average less than that. */
const MOST_LISTED_ARRAYS = 256;
const LARGE_ARRAY = 128 * KIB;
/** The same for a stream in memory. Its readers are sent only the arrays that they need, unless its list is packed. */
const LARGE_ARRAY_IN_MEMORY = 4 * KIB;

export type Store = (value: unknown, returns: Operation["returns"], writer: TreeWriter) => Eventually<Stored>;

export const storeOnWorker: Store = (value, returns, writer) =>
  returns === "block"
    ? andThen(storeBlock(value, writer, checkStop), (stored) => withListsPacked(stored, writer))
    : written("user value", writer.write(packResult(value, FOR_STORING), false), writer);

/** @param checkAlive Throws if the memory may no longer be written to. */
export function storeHere(checkAlive: () => void): Store {
  return (value, returns, writer) =>
    returns === "block"
      ? storeBlock(value, writer, checkAlive)
      : { form: "live", tree: copyResult(value), regions: NO_REGIONS };
}

export function written(form: Stored["form"], tree: unknown, writer: TreeWriter): Stored {
  return { form, tree, regions: writer.finish(), inlineBytes: writer.inlineBytes };
}

function storeBlock(block: unknown, writer: TreeWriter, checkAlive: () => void): Eventually<Stored> {
  const writePart = (part: unknown): unknown => {
    checkAlive();
    writer.nextPart();
    return writer.write((part as Partial<Storable> | null)?.[STORED_FORM]?.() ?? part, false);
  };
  const finish = (form: Stored["form"], tree: unknown): Stored => {
    checkAlive();
    return written(form, tree, writer);
  };
  if (block instanceof Stream) {
    const tree: unknown[] = [];
    return andThen(
      block.drain((part) => tree.push(writePart(part)) > 0),
      () => finish("stream", tree),
    );
  }
  if (block instanceof Buckets) {
    const tree = Array.from({ length: block.count }, (): unknown[] => []);
    return andThen(
      block.fill((bucket, part) => tree[bucket].push(writePart(part))),
      () => finish("buckets", tree),
    );
  }
  checkAlive();
  return written("block", writer.write(block, true), writer);
}

/**
 * The parts of a shuffle are described by millions of small objects. As bytes in the store they spill like the data, and
 * the scheduler's thread neither holds nor copies them.
 */
function withListsPacked(stored: Stored, writer: TreeWriter): Stored {
  const largeArray = stored.form === "stream" && !writer.hasSpilled ? LARGE_ARRAY_IN_MEMORY : LARGE_ARRAY;
  const mostListed = Math.max(MOST_LISTED_ARRAYS, writer.written / largeArray);
  if (stored.form === "block" || writer.references <= mostListed) return stored;
  const pack = (parts: unknown): unknown => writer.write(serialize(parts), false);
  return { ...stored, tree: mapLists(stored, pack) };
}

function mapLists({ form, tree }: Stored, map: (list: unknown) => unknown): unknown {
  if (form === "buckets") return (tree as unknown[]).map(map);
  return form === "stream" ? map(tree) : tree;
}

function partsIn(list: unknown, reader: TreeReader): unknown[] {
  return Array.isArray(list) ? list : (deserialize(reader.read(list, privateWorkspace) as Uint8Array) as unknown[]);
}

export function forTravel(stored: Stored): Stored {
  return stored.form === "live" ? { form: "user value", tree: packResult(stored.tree), regions: NO_REGIONS } : stored;
}

export function bucketOf({ tree, regions }: Stored, bucket: number): Stored {
  return { form: "stream", tree: (tree as unknown[])[bucket], regions };
}

export function trimmed(stored: Stored, trim: (part: never) => unknown): Stored {
  const { form, tree } = stored;
  return form === "stream" && Array.isArray(tree) ? { ...stored, tree: (tree as never[]).map(trim) } : stored;
}

/** The same result with its arrays in the tree itself, to be serialized at once for another process. */
export function selfContained(stored: Stored, slabs: Slabs): Stored {
  const travelling = forTravel(stored);
  const reader = new TreeReader(travelling.regions, slabs);
  const tree = mapLists(travelling, (list) => partsIn(list, reader));
  return { form: travelling.form, tree: reader.read(tree, privateWorkspace), regions: NO_REGIONS };
}

/** @param workspace Where a spilled block is read to. A spilled stream is read a part at a time. */
export function load(
  { form, tree, regions }: Stored,
  slabs: Slabs,
  workspace: Workspace,
  borrows = false,
): Eventually<unknown> {
  if (form === "live") return copyResult(tree);
  if (form === "stream") return loadStream(tree, () => new TreeReader(regions, slabs), workspace);
  const value = regions.length === 0 ? tree : new TreeReader(regions, slabs).read(tree, workspace);
  return form === "user value" ? unpackResult(value, borrows) : value;
}

function loadStream(list: unknown, newReader: () => TreeReader, workspace: Workspace): Stream<unknown> {
  const drain = (sink: Sink<unknown>): void => {
    const reader = newReader();
    using scratch = new Arena();
    partsIn(list, reader).every((part) => {
      scratch.clear();
      reader.nextPart();
      return sink(reader.read(part, scratch.workspace));
    });
  };
  return new StoredStream(drain, () => newReader().read(partsIn(list, newReader()), workspace) as unknown[]);
}
