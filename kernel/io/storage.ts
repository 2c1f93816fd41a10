// Finds and reads the files of a dataset.
import { closeSync, fstatSync, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import { globSync, isDynamicPattern } from "tinyglobby";
import { DaskError, quote } from "../base/errors.ts";

/** A file as it was when it was listed. */
export interface StoredFile {
  readonly path: string;
  readonly size: number;
  readonly modified: number;
}

/** A glob, a file, a folder, or a list of them. */
export type Paths = string | readonly string[];

/** Puts part-2 before part-10. */
const naturalOrder = (a: string, b: string): number => {
  const padded = (path: string): string => path.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  return (padded(a) === padded(b) ? a < b : padded(a) < padded(b)) ? -1 : 1;
};

export function absolutePath(path: string): string {
  if (typeof path !== "string" || path === "") throw new DaskError(`Expected a path, not ${JSON.stringify(path)}.`);
  return resolve(path.replace(/^~(?=$|[\\/])/, homedir));
}

/**
 * Lists the files that `paths` name, in the order given. A path that exists is never read as a glob.
 * @param inFolder The glob that picks a dataset's files when a path is a folder.
 */
export function listFiles(paths: Paths, inFolder: string): StoredFile[] {
  const patterns = [paths].flat();
  if (patterns.length === 0) throw new DaskError("The list of files is empty.");
  return patterns
    .flatMap((pattern) => expand(pattern, inFolder))
    .map((path) => {
      const { size, mtimeMs } = statSync(path);
      return { path, size, modified: mtimeMs };
    });
}

function expand(pattern: string, inFolder: string): string[] {
  const path = absolutePath(pattern);
  const found = statIfAny(path);
  if (found && !found.isDirectory()) return [path];
  if (!found && !isDynamicPattern(pattern.replaceAll(sep, "/"))) throw missingFile(path);

  // Only what follows the last folder that exists is a pattern, so that folders may have brackets in their names.
  let folder = path;
  while (!statIfAny(folder) && folder !== dirname(folder)) folder = dirname(folder);
  const glob = found ? inFolder : path.slice(folder.length).split(sep).filter(Boolean).join("/");
  const ignore = found ? ["**/_*", "**/_*/**"] : [];
  const literalParentheses = glob.replace(/[()]/g, "\\$&");
  const matches = globSync(literalParentheses, {
    cwd: folder,
    ignore,
    expandDirectories: false,
    caseSensitiveMatch: !found,
  });
  if (matches.length === 0) throw new DaskError(`No file matches ${quote(join(folder, glob))}.`);
  return matches.sort(naturalOrder).map((match) => join(folder, match));
}

function statIfAny(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

function missingFile(path: string): DaskError {
  const name = basename(path).toLowerCase();
  const siblings = statIfAny(dirname(path))?.isDirectory() ? readdirSync(dirname(path)) : [];
  const folded = siblings.map((sibling) => sibling.toLowerCase());
  const near = siblings.length > 0 ? closest(name, folded) : undefined;
  const hint = near && distance(name, near) <= 2 ? ` Did you mean ${quote(siblings[folded.indexOf(near)])}?` : "";
  return new DaskError(`There is no file ${quote(path)}.${hint}`);
}

/** Reads ranges of a file, and refuses one that has changed since it was listed. */
export class FileReader implements Disposable {
  readonly #descriptor: number;

  constructor(readonly file: StoredFile) {
    if (!statIfAny(file.path)) throw missingFile(file.path);
    this.#descriptor = openSync(file.path, "r");
    const { size, mtimeMs } = fstatSync(this.#descriptor);
    if (size !== file.size || mtimeMs !== file.modified) {
      closeSync(this.#descriptor);
      throw this.#changed();
    }
  }

  /** Fills `target` from `position`, or as far as the file goes, and returns the number of bytes read. */
  read(target: Uint8Array, position: number): number {
    const wanted = Math.max(0, Math.min(target.length, this.file.size - position));
    for (let filled = 0; filled < wanted;) {
      const count = readSync(this.#descriptor, target, filled, wanted - filled, position + filled);
      if (count === 0) throw this.#changed();
      filled += count;
    }
    return wanted;
  }

  #changed(): DaskError {
    return new DaskError(`${quote(this.file.path)} has changed since it was opened. Call its reader again.`);
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}

/** Names a dataset in a few words. */
export function describeFiles(files: readonly StoredFile[]): string {
  const first = basename(files[0].path);
  return files.length === 1 ? first : `${first} and ${files.length - 1} more`;
}
