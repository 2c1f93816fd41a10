// What a user's function returns. A packed result stands alone, so any thread can read it in any later computation.
import { andThen, type Eventually } from "../base/eventually.ts";
import { getOrInsert } from "../base/maps.ts";
import { MIB } from "../base/sizes.ts";
import { describeCode, isCode } from "./code.ts";
import { type Entry, isObject, type Packed } from "./format.ts";
import { isCopy } from "./identity.ts";
import { loadModules } from "./imports.ts";
import { Packer, type Policy } from "./packer.ts";
import { Reviver } from "./reviver.ts";

/** A class that came from another thread is packed once, however many results hold its instances. */
const packedClasses = new WeakMap<WeakKey, Packed>();

/** The block store takes large arrays at once. Small ones wait in a batch while other tasks run. */
const STANDING_ALONE: Policy = {
  copies: (bytes) => bytes < MIB,
  describeCode,
};

export const FOR_RESULTS: Policy = {
  ...STANDING_ALONE,
  describeCode: (value, packer) =>
    typeof value === "function" && isCopy(value) ? describeCopy(value, packer) : describeCode(value, packer),
};

/** For a result that is written to the block store before anything else runs. */
export const FOR_STORING: Policy = { ...FOR_RESULTS, copies: () => false };

const keep = (value: unknown): Entry => ({ kind: "itself", value });

const WITHIN_THREAD: Policy = {
  copies: () => false,
  describeCode: (value) => (isCode(value) ? keep(value) : undefined),
  substitute: keep,
};

function describeCopy(copy: WeakKey, packer: Packer): Entry {
  const packed = getOrInsert(packedClasses, copy, () => new Packer(STANDING_ALONE).pack(copy).packed);
  for (const module of packed.modules) packer.needs(module);
  return { kind: "nested", packed };
}

/** Gives a tree of plain objects, arrays, primitives and typed arrays. A primitive is its own packed form. */
export function packResult(value: unknown, policy = FOR_RESULTS): unknown {
  return isObject(value) || typeof value === "symbol" ? new Packer(policy).pack(value).packed : value;
}

/** Gives a copy that owns its memory, unless it `borrows`. It waits only if a module must be loaded first. */
export function unpackResult(packed: unknown, borrows = false): Eventually<unknown> {
  if (!isObject(packed)) return packed;
  return andThen(loadModules((packed as Packed).modules), () => new Reviver(packed as Packed, { borrows }).revive());
}

/** Copies the data in a value. Functions, prototypes and whatever cannot be copied stay the originals. */
export function copyResult(value: unknown): unknown {
  return typeof value === "object" && value !== null
    ? new Reviver(new Packer(WITHIN_THREAD).pack(value)).revive()
    : value;
}
