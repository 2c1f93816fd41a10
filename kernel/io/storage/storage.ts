// Finds the files of a dataset, wherever it is stored. Formats know storage by this module alone.
import { basename, sep } from "node:path";
import { isDynamicPattern } from "tinyglobby";
import { DaskError, quote } from "../../base/errors.ts";
import { undoInterruptedWrites } from "../commit/recovery.ts";
import { describesOthers, isMarker, isStaged } from "../commit/staging.ts";
import { topFolder } from "../hive/folders.ts";
import type { Listing, StoredFile } from "./backends/backend.ts";
import { backendOf } from "./backends/choose.ts";
import { missingFile } from "./backends/local.ts";
import type { StorageOptions } from "./backends/options.ts";
import { locateAll, parentOf, type Place, storageOf, within } from "./backends/place.ts";
import { mapAtOnce, REQUESTS_AT_ONCE, Transient, withRetries } from "./backends/requests.ts";
import { listDataFiles, matcherOf } from "./data-files.ts";
import { type Snapshot, snapshotOfFile } from "./snapshots.ts";

export type { FileReader, Listing, StoredFile } from "./backends/backend.ts";
export type { StorageOptions } from "./backends/options.ts";
export { mapFiles, openFile, readFile, readRange } from "./reading.ts";

/** A glob, a file, a folder, a URL, or a list of them. */
export type Paths = string | readonly string[];

/** What one path names. */
export interface Match {
  /** The last folder that the path names outright. */
  readonly folder: Place;
  readonly files: readonly StoredFile[];
  readonly snapshot: Snapshot;
}

/**
 * Lists the files that `paths` name, in the order given. A path that exists is never read as a glob.
 * @param inFolder The glob that picks a dataset's files when a path is a folder.
 */
export async function listFiles(paths: Paths, inFolder: string, options?: StorageOptions): Promise<StoredFile[]> {
  return (await matchPaths(paths, inFolder, options)).flatMap(({ files }) => files);
}

export async function matchPaths(paths: Paths, inFolder: string, options?: StorageOptions): Promise<Match[]> {
  const places = locateAll([paths].flat(), options);
  if (places.length === 0) throw new DaskError("The list of files is empty.");
  return await mapAtOnce(places, REQUESTS_AT_ONCE, (place) => withRetries(() => match(place, inFolder)));
}

/** The file of exactly this name, if there is one. */
export async function findFile(folder: Place, name: string): Promise<StoredFile | undefined> {
  const place = within(folder, name);
  const found = describesOthers(place.path)
    ? await withRetries(() => find(place))
    : await (await backendOf(place)).find(place);
  return found === "folder" ? undefined : found;
}

/** Every file below a folder, hidden ones too. */
export async function listFolder(folder: Place): Promise<Listing> {
  const backend = await backendOf(folder);
  const listing = await withRetries(() => listWhole(folder, () => backend.list(folder, "**", { dot: true })));
  return new Map([...listing].filter(([name]) => !isStaged(name)));
}

/** Whether a small read anywhere in the file is cheap, as on a disk. */
export function seeksCheaply(file: StoredFile): boolean {
  return storageOf(file) === "local";
}

/** Names a dataset in a few words. */
export function describeFiles(files: readonly StoredFile[]): string {
  const first = basename(files[0].path);
  return files.length === 1 ? first : `${first} and ${files.length - 1} more`;
}

async function match(place: Place, inFolder: string): Promise<Match> {
  const found = await find(place);
  if (typeof found === "object") return { folder: parentOf(place), files: [found], snapshot: snapshotOfFile(found) };
  if (!found && !isPattern(place)) throw missing(place);

  // Only what follows the last folder that exists is a pattern, so that folders may have brackets in their names.
  let folder = found ? place : parentOf(place);
  const backend = await backendOf(place);
  while (!found && isPattern(folder) && !(await backend.find(folder))) folder = parentOf(folder);
  const glob = found ? inFolder : withSlashes(place.path.slice(folder.path.length)).replace(/^\//, "");
  const escaped = glob.replace(/[()]/g, "\\$&");
  const takenAt = Date.now();
  const listing = await listWhole(folder, () => (found ? listDataFiles(folder, glob) : backend.list(folder, escaped)));
  const names = [...listing.keys()];
  if (names.length === 0) {
    if (!found && !/[*?[{]/.test(glob)) throw missing(place);
    throw new DaskError(`No file matches ${quote(found ? `${place.path}/${glob}` : place.path)}.`);
  }
  const covers = matcherOf(escaped, Boolean(found));
  const files = inNaturalOrder(names).map((name) => listing.get(name) as StoredFile);
  return { folder, files, snapshot: { root: folder, listing, covers, takenAt } };
}

/** A file may be absent only because a write was killed while it replaced the folder's files. */
async function find(place: Place): Promise<StoredFile | "folder" | undefined> {
  const backend = await backendOf(place);
  const found = await backend.find(place);
  if (found || storageOf(place) === "http" || isPattern(place)) return found;
  return (await undoInterruptedWrites(topFolder(parentOf(place)))) ? await backend.find(place) : undefined;
}

/** Never gives a mix of two writes' files: no exchange is under way before the listing, in it, or after it. */
async function listWhole(folder: Place, list: () => Promise<Listing>): Promise<Listing> {
  // A web server's refusal to list is the clearer error.
  if (storageOf(folder) !== "http") await undoInterruptedWrites(topFolder(folder));
  const listing = await list();
  const marker = [...listing.values()].find((file) => isMarker(file));
  if (!(await undoInterruptedWrites(topFolder(marker ? parentOf(marker) : folder))) && !marker) return listing;
  throw new Transient(`A write has not finished, as ${quote((marker ?? folder).path)} shows.`);
}

const withSlashes = (path: string): string => path.replaceAll(sep, "/");

function isPattern(place: Place): boolean {
  return storageOf(place) !== "http" && isDynamicPattern(withSlashes(place.path));
}

function missing(place: Place): DaskError {
  if (storageOf(place) === "local") return missingFile(place.path);
  const hint = storageOf(place) === "http" && place.path.includes("*") ? " A web server takes no globs." : "";
  return new DaskError(`There is no file ${quote(place.path)}.${hint}`);
}

/** Puts part-2 before part-10. */
function inNaturalOrder(names: readonly string[]): string[] {
  const keyed = names.map((name) => ({ name, key: name.replace(/\d+/g, (digits) => digits.padStart(20, "0")) }));
  keyed.sort((a, b) => ((a.key === b.key ? a.name < b.name : a.key < b.key) ? -1 : 1));
  return keyed.map(({ name }) => name);
}
