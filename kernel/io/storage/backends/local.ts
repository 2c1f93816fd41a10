// The disk. Its calls are synchronous, since a trip through Node's thread pool costs more than a cached read does.
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import { globSync } from "tinyglobby";
import { DaskError, quote } from "../../../base/errors.ts";
import type { FileReader, Listing, ListOptions, StoredFile, WritableBackend } from "./backend.ts";
import { retryWhileBusy } from "./busy.ts";
import { changedFile, type Place, storageOf } from "./place.ts";
import { codeOf } from "./requests.ts";

/** One call reads less than 2 GiB. */
const LARGEST_READ = 2 ** 30;

const settled = <T>(act: () => T): Promise<T> => new Promise((resolve) => resolve(act()));

export const LOCAL: WritableBackend = {
  find: ({ path }) => settled(() => find(path)),
  list: ({ path }, glob, options = {}) => settled(() => list(path, glob, options)),
  put: ({ path }, contents) =>
    settled(() => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, contents);
    }),
  move,
  publish: move,
  async remove(places) {
    for (const { path } of places) await retryWhileBusy(() => rmSync(path, { force: true }));
  },
  removeFolder: ({ path }) => retryWhileBusy(() => rmSync(path, { recursive: true, force: true })),
};

/** Moves a file, or a whole folder. */
export async function move(from: Place, { path }: Place): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  await retryWhileBusy(() => renameSync(from.path, path));
}

function statIfAny(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

function find(path: string): StoredFile | "folder" | undefined {
  const found = statIfAny(path);
  if (!found) return undefined;
  if (found.isDirectory()) return "folder";
  if (!found.isFile()) throw new DaskError(`${quote(path)} is a pipe or a device. Use an ordinary file.`);
  return { path, size: found.size, version: String(found.mtimeMs), modifiedAt: found.mtimeMs };
}

function list(cwd: string, glob: string, { dot, ignoreCase, isWanted }: ListOptions): Listing {
  const listing: Listing = new Map();
  if (!statIfAny(cwd)) return listing;
  for (const name of globSync(glob, { cwd, dot, expandDirectories: false, caseSensitiveMatch: !ignoreCase })) {
    if (isWanted && !isWanted(name)) continue;
    const file = find(join(cwd, name));
    if (typeof file === "object") listing.set(name, file);
  }
  return listing;
}

/** Whether a file is the folder's own. One that is reached through a link or by ".." belongs to some other place. */
export function isInside(folder: Place, name: string): boolean {
  if (name.split(/[\\/]/).includes("..")) return false;
  if (storageOf(folder) !== "local") return true;
  const path = join(folder.path, name);
  return typeof find(path) === "object" && realpathSync(path) === join(realpathSync(folder.path), name);
}

/** Removes the folders that held these files, as far as they are empty now. Elsewhere than on a disk there are none. */
export function removeEmptyFolders(root: Place, names: Iterable<string>): void {
  if (storageOf(root) !== "local") return;
  for (const innermost of new Set(Array.from(names, (name) => dirname(name)))) {
    for (let folder = innermost; folder !== dirname(folder); folder = dirname(folder)) {
      try {
        rmdirSync(join(root.path, folder));
      } catch {
        // It holds other files, or went with an earlier one.
      }
    }
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    // A folder may let its files be read by name, and yet not be listed.
    if (["ENOENT", "ENOTDIR", "EACCES", "EPERM"].includes(codeOf(error))) return [];
    throw error;
  }
}

export function missingFile(path: string): DaskError {
  const name = basename(path).toLowerCase();
  const siblings = namesIn(dirname(path));
  const folded = siblings.map((sibling) => sibling.toLowerCase());
  const near = siblings.length > 0 ? closest(name, folded) : undefined;
  const hint = near && distance(name, near) <= 2 ? ` Did you mean ${quote(siblings[folded.indexOf(near)])}?` : "";
  return new DaskError(`There is no file ${quote(path)}.${hint}`);
}

export class LocalReader implements FileReader {
  readonly #descriptor: number;

  constructor(readonly file: StoredFile) {
    try {
      this.#descriptor = openSync(file.path, "r");
    } catch (error) {
      throw (error as NodeJS.ErrnoException).code === "ENOENT" ? missingFile(file.path) : error;
    }
  }

  /** The file is checked after the read, so that no byte of a newer version is ever handed on. */
  read(target: Uint8Array, position: number): Promise<number> {
    return settled(() => {
      const wanted = Math.max(0, Math.min(target.length, this.file.size - position));
      for (let filled = 0; filled < wanted;) {
        const most = Math.min(wanted - filled, LARGEST_READ);
        const count = readSync(this.#descriptor, target, filled, most, position + filled);
        if (count === 0) throw changedFile(this.file);
        filled += count;
      }
      const { size, mtimeMs } = fstatSync(this.#descriptor);
      if (size !== this.file.size || String(mtimeMs) !== this.file.version) throw changedFile(this.file);
      return wanted;
    });
  }

  /** The system reads ahead by itself. */
  willRead(): void {}

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}
