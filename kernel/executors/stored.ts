// Puts a task's result into the block store's form, and takes it out again.
import { andThen, type Eventually } from "../base/eventually.ts";
import { Stream } from "../graph/stream.ts";
import type { Region, Slabs } from "../memory/slabs.ts";
import { readTree, type SharedMemory, TreeWriter } from "../memory/tree.ts";
import type { Stored } from "../scheduler/block.ts";
import { copyResult, packResult, unpackResult } from "../shipping/results.ts";

const NO_REGIONS: readonly Region[] = [];

/** @param checkAlive Throws if the memory may no longer be written to. */
export function storeBlock(block: unknown, memory: SharedMemory, checkAlive: () => void): Eventually<Stored> {
  const writer = new TreeWriter(memory);
  const write = (part: unknown): unknown => {
    checkAlive();
    return writer.write(part);
  };
  if (!(block instanceof Stream)) return { form: "block", tree: write(block), regions: writer.regions };
  const parts: unknown[] = [];
  const drained = block.drain((part) => parts.push(write(part)) > 0);
  return andThen(drained, () => ({ form: "stream", tree: parts, regions: writer.regions }));
}

export function storeUserValue(value: unknown, memory: SharedMemory): Stored {
  const writer = new TreeWriter(memory);
  return { form: "user value", tree: writer.write(packResult(value)), regions: writer.regions };
}

export function keepLive(value: unknown): Stored {
  return { form: "live", tree: copyResult(value), regions: NO_REGIONS };
}

export function forTravel(stored: Stored): Stored {
  return stored.form === "live" ? { form: "user value", tree: packResult(stored.tree), regions: NO_REGIONS } : stored;
}

export function load(stored: Stored, slabs: Slabs): Eventually<unknown> {
  const tree = readTree(stored, slabs);
  switch (stored.form) {
    case "block":
      return tree;
    case "stream":
      return Stream.of(tree as unknown[]);
    case "user value":
      return unpackResult(tree);
    case "live":
      return copyResult(tree);
  }
}
