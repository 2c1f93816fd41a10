// The hidden folder in which a write is prepared, and the one step of a commit that is not a single rename.
//
// A folder that exists may hold other files, or be someone's working folder, so its parts are exchanged one by one.
// For that moment it holds a marker, named like a part but with other contents, so that no program reads it as
// complete. If the process is killed meanwhile, the next read or write of the folder puts the old parts back.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, extname, join } from "node:path";
import { globSync } from "tinyglobby";
import { DaskError, quote } from "../base/errors.ts";
import type { StoredFile } from "./storage.ts";

/** Ends the name of every file in a staging folder, which keeps it out of globs that enter hidden folders. */
export const STAGED = ".staged";

const HOST = hostname().replace(/\W/g, "_");
const STAGING = /^\.dask-ts-write-(\w*)-(\d+)-\w+$/;
const MARKER = "part.unfinished";
/** A folder of the old parts that have left. */
const OLD = "old";
/** A list of the new parts. It appears once every old part has left, so any file of such a name is then new. */
const ARRIVING = "arriving";

export function makeStaging(folder: string): string {
  const staging = join(folder, `.dask-ts-write-${HOST}-${process.pid}-${crypto.randomUUID().slice(0, 8)}`);
  mkdirSync(staging);
  return staging;
}

/** In the folder that holds `staging`, replaces the files named `old` by the staged files in `source`. */
export function exchange(staging: string, source: string, old: readonly string[], extension: string): void {
  const folder = dirname(staging);
  const marker = join(folder, MARKER + basename(staging) + extension);
  writeFileSync(marker, `A write to this folder has not finished. The old parts are in ${staging}.\n`);
  for (const name of old) move(join(folder, name), join(staging, OLD, name + STAGED));
  const list = join(staging, ARRIVING);
  writeFileSync(list + STAGED, stagedIn(source).join("\n"));
  renameSync(list + STAGED, list);
  unstage(source, folder);
  rmSync(marker);
  for (const name of old) removeEmptyFolders(folder, dirname(name));
}

export function unstage(source: string, folder: string): void {
  for (const name of stagedIn(source)) move(join(source, name + STAGED), join(folder, name));
}

/** Removes a staging folder, after undoing its exchange if that stopped halfway. Each step may be repeated. */
export function removeStaging(staging: string): void {
  const folder = dirname(staging);
  const marker = existsSync(folder) && readdirSync(folder).find((name) => stagingNamedBy(name) === basename(staging));
  if (marker) {
    const list = join(staging, ARRIVING);
    if (existsSync(list)) {
      // The list only picks among the folder's own files, so nothing in it can reach outside.
      const arriving = new Set(readFileSync(list, "utf8").split("\n"));
      for (const name of globSync("**", { cwd: folder, followSymbolicLinks: false })) {
        if (arriving.has(name)) rmSync(join(folder, name));
      }
      rmSync(list);
    }
    unstage(join(staging, OLD), folder);
    rmSync(join(folder, marker));
  }
  rmSync(staging, { recursive: true, force: true });
}

/** Clears away what killed processes have left in a folder. */
export function removeAbandoned(folder: string): void {
  for (const name of readdirSync(folder).filter(isAbandoned)) removeStaging(join(folder, name));
}

/** For a reader: tells whether its files had to be restored, and so must be listed again. */
export function undoInterruptedWrites(files: readonly StoredFile[]): boolean {
  const stagings = files.flatMap(({ path }) => {
    const name = stagingNamedBy(basename(path));
    return name ? [join(dirname(path), name)] : [];
  });
  for (const staging of stagings) {
    if (!isAbandoned(basename(staging)) || !existsSync(staging)) {
      throw new DaskError(`A write to ${quote(dirname(staging))} has not finished. Its old parts are in ${staging}.`);
    }
    removeStaging(staging);
  }
  return stagings.length > 0;
}

function stagingNamedBy(marker: string): string | undefined {
  return marker.startsWith(MARKER) ? basename(marker, extname(marker)).slice(MARKER.length) : undefined;
}

function isAbandoned(name: string): boolean {
  const [, host, pid] = STAGING.exec(name) ?? [];
  if (host !== HOST) return false;
  try {
    // Signal 0 only asks whether the process exists.
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** The names that a folder's staged files will have. */
function stagedIn(folder: string): string[] {
  return globSync(`**/*${STAGED}`, { cwd: folder, dot: true }).map((name) => name.slice(0, -STAGED.length));
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

function removeEmptyFolders(root: string, folder: string): void {
  for (; folder !== "."; folder = dirname(folder)) {
    const path = join(root, folder);
    if (existsSync(path) && readdirSync(path).length === 0) rmdirSync(path);
  }
}
