// The hidden folder in which a write is prepared, and the one step of a commit that is not a single rename.
//
// A folder that exists may hold other files, or be someone's working folder, and S3 renames no folders, so the parts
// are exchanged one by one. For that time the folder holds a marker, named like a part but with other contents, so that
// no program reads it as complete. If the writer is killed meanwhile, the next read or write puts the old parts back.
import { basename } from "node:path";
import { DaskError, quote } from "../../base/errors.ts";
import type { Listing, StoredFile, WritableBackend } from "../storage/backends/backend.ts";
import { namesIn, removeEmptyFolders } from "../storage/backends/local.ts";
import { ownedName } from "../storage/backends/owner.ts";
import { parentOf, type Place, storageOf, within } from "../storage/backends/place.ts";
import { mapAtOnce, REQUESTS_AT_ONCE, Transient, withRetries } from "../storage/backends/requests.ts";

/** Ends the name of every file in a staging folder, which keeps it out of globs that enter hidden folders. */
export const STAGED = ".staged";

export const KIND = ".dask-ts-write";
const MARKER = "part.unfinished";
const MARKED = /part\.unfinished(\.dask-ts-write-\w*-\d+-[\da-f]{8})[^/]*$/;
/** A folder of the old parts that have left. */
export const OLD = "old";
/** A list of the new parts. It appears once every old part has left, so any file of such a name is then new. */
export const ARRIVING = "arriving";
/** A list of the markers that stand among the parts, for globs that would miss the first. */
export const OTHER_MARKERS = "markers";

const PROBE = "probe";

/** Ends a marker. It is not UTF-8 and leaves a quote open, so readers of text fail on it too. */
const UNREADABLE = Buffer.from('"\xff', "latin1");

const MINUTE_MS = 60_000;
/** A writer renews its marker each minute, and gives up well before a reader on another machine would take it for dead. */
const RENEWED_AFTER_MS = MINUTE_MS;
const GIVEN_UP_AFTER_MS = 30 * MINUTE_MS;
export const DEAD_AFTER_MS = 60 * MINUTE_MS;

export function newStaging(folder: Place): Place {
  return within(folder, ownedName(KIND));
}

/** Whether a name within a folder is inside one of its staging folders. */
export function isStaged(name: string): boolean {
  return name.startsWith(`${KIND}-`) || name.includes(`/${KIND}-`);
}

/** Such files, as Zarr has, leave first and arrive last, so they never describe a mix of old and new. */
export function describesOthers(name: string): boolean {
  return /^([._]|zarr\.json$)/.test(basename(name));
}

/** With a staging folder, only that write's markers count. */
export function isMarker({ path }: Place, staging?: Place): boolean {
  const [, name] = MARKED.exec(path) ?? [];
  return name !== undefined && (!staging || name === basename(staging.path));
}

/** The files in a folder of a staging folder, by the names that they will have. */
export async function stagedIn(backend: WritableBackend, folder: Place): Promise<Listing> {
  const listing = await backend.list(folder, `**/*${STAGED}`, { dot: true });
  return new Map(Array.from(listing, ([name, file]) => [name.slice(0, -STAGED.length), file]));
}

export class Exchange {
  readonly #folder: Place;
  /** The first is the one that our readers look for. */
  readonly #markers: string[];
  #markedAt = Date.now();

  /** @param shapes Names that readers' globs match, with a `*` where a marker's own name goes. */
  constructor(
    readonly backend: WritableBackend,
    readonly staging: Place,
    shapes: readonly string[],
  ) {
    this.#folder = parentOf(staging);
    this.#markers = [...new Set(shapes.map((shape) => shape.replace("*", MARKER + basename(staging.path))))];
  }

  /** @param findOld Is called once no other exchange can begin. */
  async run(arriving: Listing, findOld: () => Promise<Listing>): Promise<void> {
    const { backend, staging } = this;
    // Whoever may put files but not remove them must learn so now, since the marker would stay for ever.
    await backend.put(within(staging, PROBE), "");
    await backend.remove([within(staging, PROBE)]);
    if (this.#markers.length > 1) await backend.put(within(staging, OTHER_MARKERS), this.#markers.slice(1).join("\n"));
    await withRetries(() => this.#claim());
    const old = await findOld();
    const renew = (): Promise<void> => this.#renew();
    await moveAll(backend, old, "leaving", (name) => within(staging, `${OLD}/${name}${STAGED}`), renew);
    const list = within(staging, ARRIVING + STAGED);
    await backend.put(list, [...arriving.keys()].join("\n"));
    await backend.move((await backend.find(list)) as StoredFile, within(staging, ARRIVING));
    await moveAll(backend, arriving, "arriving", (name) => within(this.#folder, name), renew);
    await renew();
    // The write is committed when the first marker goes.
    await this.#unmark();
    removeEmptyFolders(this.#folder, old.keys());
  }

  /** Each writer marks before it looks, so of two that come together at least one sees the other, and stands back. */
  async #claim(): Promise<void> {
    for (const marker of this.#markers) await this.#mark(marker);
    const markers = await markersIn(this.backend, this.#folder);
    if (markers.every((marker) => isMarker(marker, this.staging))) return;
    await this.#unmark();
    throw new Transient(`Another write to ${quote(this.#folder.path)} has not finished.`);
  }

  async #unmark(): Promise<void> {
    for (const marker of this.#markers.toReversed()) await this.backend.remove([within(this.#folder, marker)]);
  }

  async #renew(): Promise<void> {
    const age = Date.now() - this.#markedAt;
    if (age > GIVEN_UP_AFTER_MS) throw new DaskError(`The write to ${quote(this.#folder.path)} stalled. Try again.`);
    if (age <= RENEWED_AFTER_MS) return;
    this.#markedAt = Date.now();
    await this.#mark(this.#markers[0]);
  }

  #mark(marker: string): Promise<void> {
    return this.backend.put(within(this.#folder, marker), markerContents(this.staging, new Date()));
  }
}

export function markerContents(staging: Place, time: Date): Buffer {
  const text = `A write to this folder has not finished, as of ${time.toISOString()}. The old parts are in ${staging.path}.\n`;
  return Buffer.concat([Buffer.from(text), UNREADABLE]);
}

export function writtenMeanwhile({ path }: Place): DaskError {
  return new DaskError(`Something else wrote ${quote(path)} meanwhile. Try again.`);
}

export async function moveAll(
  backend: WritableBackend,
  files: Listing,
  direction: "leaving" | "arriving",
  placeOf: (name: string) => Place,
  beforeEach?: () => Promise<void>,
): Promise<void> {
  for (const describes of direction === "leaving" ? [true, false] : [false, true]) {
    const some = [...files].filter(([name]) => describesOthers(name) === describes);
    await mapAtOnce(some, REQUESTS_AT_ONCE, async ([name, file]) => {
      await beforeEach?.();
      await backend.move(file, placeOf(name));
    });
  }
}

export async function markersIn(backend: WritableBackend, folder: Place): Promise<StoredFile[]> {
  // Every read asks, and a glob takes many times as long as a look at the names.
  if (storageOf(folder) === "local" && !namesIn(folder.path).some((name) => name.startsWith(MARKER))) return [];
  return [...(await backend.list(folder, `${MARKER}${KIND}-*`)).values()].filter((file) => isMarker(file));
}

export function stagingOf(marker: Place): Place {
  return within(parentOf(marker), (MARKED.exec(marker.path) as RegExpExecArray)[1]);
}
