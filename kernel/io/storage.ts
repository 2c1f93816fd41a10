// Finds and reads the files of a dataset.
import { closeSync, fstatSync, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import { globSync, isDynamicPattern } from "tinyglobby";
import { DaskError, quote } from "../base/errors.ts";
import { undoInterruptedWrites } from "./staging.ts";

/** A file as it was when it was listed. It is plain data. Copy it whole, since a backend may add to it. */
export interface StoredFile {
  /** A path or URL without secrets, which is safe to show. */
  readonly path: string;
  readonly size: number;
  /** Differs once the contents do. */
  readonly version: string;
}

/** How to reach remote storage. */
export type StorageOptions = Readonly<Record<string, unknown>>;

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
export async function listFiles(paths: Paths, inFolder: string, _options?: StorageOptions): Promise<StoredFile[]> {
  const files = listNow(paths, inFolder);
  return await Promise.resolve(undoInterruptedWrites(files) ? listNow(paths, inFolder) : files);
}

function listNow(paths: Paths, inFolder: string): StoredFile[] {
  const patterns = [paths].flat();
  if (patterns.length === 0) throw new DaskError("The list of files is empty.");
  return patterns
    .flatMap((pattern) => expand(pattern, inFolder))
    .map((path) => {
      const { size, mtimeMs } = statSync(path);
      return { path, size, version: String(mtimeMs) };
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
export interface FileReader extends Disposable {
  readonly file: StoredFile;
  /** Fills `target` from `position`, or as far as the file goes, and gives the number of bytes read. */
  read(target: Uint8Array, position: number): Promise<number>;
  /**
   * Says that this range will be read from its start onwards, so that a remote file needs few requests for it. Several
   * ranges may be read in turns. A read outside them all fetches only its own bytes.
   */
  willRead(start: number, end: number): void;
}

export function openFile(file: StoredFile): FileReader {
  return new LocalReader(file);
}

/** A range in memory of its own, cut short where the file ends. */
export async function readRange(reader: FileReader, start: number, length: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, reader.file.size - start)));
  await reader.read(bytes, start);
  return bytes;
}

class LocalReader implements FileReader {
  readonly #descriptor: number;

  constructor(readonly file: StoredFile) {
    if (!statIfAny(file.path)) throw missingFile(file.path);
    this.#descriptor = openSync(file.path, "r");
  }

  read(target: Uint8Array, position: number): Promise<number> {
    const wanted = Math.max(0, Math.min(target.length, this.file.size - position));
    for (let filled = 0; filled < wanted;) {
      const count = readSync(this.#descriptor, target, filled, wanted - filled, position + filled);
      if (count === 0) break;
      filled += count;
    }
    const { size, mtimeMs } = fstatSync(this.#descriptor);
    if (size === this.file.size && String(mtimeMs) === this.file.version) return Promise.resolve(wanted);
    return Promise.reject(
      new DaskError(`${quote(this.file.path)} has changed since it was opened. Call its reader again.`),
    );
  }

  /** The system reads ahead by itself. */
  willRead(): void {}

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}

/** Names a dataset in a few words. */
export function describeFiles(files: readonly StoredFile[]): string {
  const first = basename(files[0].path);
  return files.length === 1 ? first : `${first} and ${files.length - 1} more`;
}
