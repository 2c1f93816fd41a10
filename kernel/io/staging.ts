// The hidden folder in which a write is prepared, and the one step of a commit that is not a single rename.
//
// A folder that exists may hold other files, or be someone's working folder, so its parts are exchanged one by one.
// For that moment it holds a marker, named like a part but with other contents, so that no program reads it as
// complete. If the process is killed meanwhile, the next read or write of the folder puts the old parts back.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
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
const SOME_OLD = "some-old";
/** What `SOME_OLD` is renamed to once every old part is in it. From then on, any part in the folder is new. */
const ALL_OLD = "all-old";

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
  mkdirSync(join(staging, SOME_OLD));
  for (const name of old) move(join(folder, name), join(staging, SOME_OLD, name + STAGED));
  renameSync(join(staging, SOME_OLD), join(staging, ALL_OLD));
  unstage(source, folder);
  rmSync(marker);
  for (const name of old) removeEmptyFolders(folder, dirname(name));
}

export function unstage(source: string, folder: string): void {
  for (const name of filesIn(source)) move(join(source, name), join(folder, name.slice(0, -STAGED.length)));
}

/** Removes a staging folder, after undoing its exchange if that stopped halfway. Each step may be repeated. */
export function removeStaging(staging: string): void {
  const folder = dirname(staging);
  const marker = existsSync(folder) && readdirSync(folder).find((name) => stagingNamedBy(name) === basename(staging));
  if (marker) {
    if (existsSync(join(staging, ALL_OLD))) {
      const placed = globSync(`**/*${extname(marker)}`, { cwd: folder, ignore: [marker, "**/_*", "**/_*/**"] });
      for (const name of placed) rmSync(join(folder, name));
      renameSync(join(staging, ALL_OLD), join(staging, SOME_OLD));
    }
    unstage(join(staging, SOME_OLD), folder);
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

function filesIn(folder: string): string[] {
  return globSync("**", { cwd: folder, dot: true });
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
