// What a collection's readers saw of the files. An overwrite compares that with what it is about to replace, since it
// would otherwise drop whatever was written in between.
import { realpathSync } from "node:fs";
import type { Seen } from "../../plan/lineage.ts";
import type { Listing, StoredFile } from "./backends/backend.ts";
import { nameWithin, type Place, storageOf } from "./backends/place.ts";

/** Some files at one time. */
export interface Files {
  /** A folder, or one file, whose name in the listing is then empty. */
  readonly root: Place;
  readonly listing: Listing;
  /** Whether a file of this name would be in the listing. */
  readonly covers: (name: string) => boolean;
}

export interface Snapshot extends Files, Seen {
  readonly takenAt: number;
}

export function snapshotOfFile(file: StoredFile): Snapshot {
  return { root: file, listing: new Map([["", file]]), covers: (name) => name === "", takenAt: Date.now() };
}

/** Gives nothing if none of the snapshot's files is the dataset's. */
export function compare(snapshot: Snapshot, dataset: Files): { readonly changed?: string } | undefined {
  const [from, to] = [snapshot.root, dataset.root].map(realPath);
  const seen = new Map<string, StoredFile>();
  for (const [ownName, file] of snapshot.listing) {
    const name = renamed(ownName, from, to);
    if (name !== undefined && (dataset.listing.has(name) || dataset.covers(name))) seen.set(name, file);
  }
  if (seen.size === 0) return undefined;
  for (const [name, { path }] of seen) if (!dataset.listing.has(name)) return { changed: path };
  for (const [name, { path, size, version, modifiedAt = 0 }] of dataset.listing) {
    const old = seen.get(name);
    const ownName = renamed(name, to, from);
    // Of a file that the reader did not ask for, only its time tells. A time in the future is another clock's.
    const isNew =
      (ownName !== undefined && snapshot.covers(ownName)) ||
      (Math.floor(modifiedAt) > snapshot.takenAt && Math.floor(modifiedAt) <= Date.now());
    if (old ? old.size !== size || old.version !== version : isNew) return { changed: path };
  }
  return {};
}

/** The name that a file below one root has below another, if it lies there too. */
function renamed(name: string, from: Place, to: Place): string | undefined {
  return nameWithin(to, { path: `${from.path}/${name}` });
}

function realPath(place: Place): Place {
  if (storageOf(place) !== "local") return place;
  try {
    return { path: realpathSync.native(place.path) };
  } catch {
    // It has been removed, so no overwrite can be of it.
    return place;
  }
}
