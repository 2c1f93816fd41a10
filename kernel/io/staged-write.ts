// Safe writes. Tasks fill a hidden staging folder beside the target, and the result is moved into place last.
import { chmodSync, closeSync, fsyncSync, mkdirSync, openSync, realpathSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { DaskError, quote } from "../base/errors.ts";
import { exchange, makeStaging, removeAbandoned, removeStaging, STAGED, unstage } from "./old-staging.ts";
import { absolutePath } from "./storage.ts";

export interface Format {
  /** Such as ".parquet". */
  readonly extension: string;
  /** The glob by which the format's reader finds a folder's data. */
  readonly dataFiles: string;
}

/** Parts as we, Dask, Spark, pyarrow, Polars and DuckDB name them, at the top or in Hive's folders. */
const PART = /^([^/=]+=[^/]*\/)*(part[-.]\d+[-.][^/]*|(data_\d+|[0-9a-f]{32}-\d+|0\d{7})\.\w+)$/;
/** What those programs leave beside the parts to describe them. */
const SUMMARIES = ["_metadata", "_common_metadata", "_SUCCESS", "._SUCCESS.crc", ".part-*.crc", "*=*/**/.part-*.crc"];

/** Call `discard` in the end, whether or not `commit` was reached. */
export class StagedWrite {
  /** Whether the result is one file, which goes to `filePath`. Otherwise it is a folder of `partPaths`. */
  readonly isOneFile: boolean;
  readonly filePath: string;
  /** For one file, these are there for the writer's own use. */
  readonly partPaths: readonly string[];
  readonly #target: string;
  readonly #staging: string;
  readonly #parts: string;
  readonly #format: Format;
  readonly #overwrite: boolean;

  /** Refuses at once whatever `commit` would refuse. */
  constructor(path: string, format: Format, parts: number, overwrite: boolean) {
    const absolute = absolutePath(path);
    if (path.includes("*")) throw new DaskError(`Cannot write to the pattern ${quote(path)}. Name a file or a folder.`);
    const found = statSync(absolute, { throwIfNoEntry: false });
    this.#target = found ? realpathSync(absolute) : absolute;
    this.#format = format;
    this.#overwrite = overwrite;
    this.isOneFile = !found?.isDirectory() && path.toLowerCase().endsWith(format.extension);

    const home = found?.isDirectory() ? this.#target : dirname(this.#target);
    mkdirSync(home, { recursive: true });
    removeAbandoned(home);
    this.#replacedFiles();
    this.#staging = makeStaging(home);
    this.filePath = join(this.#staging, `file${STAGED}`);
    this.#parts = join(this.#staging, "parts");
    mkdirSync(this.#parts);
    // The numbers are padded, since other programs sort names as text.
    const number = (index: number): string => String(index).padStart(String(parts - 1).length, "0");
    const name = (index: number): string => `part.${number(index)}${format.extension}${STAGED}`;
    this.partPaths = Array.from({ length: parts }, (_, index) => join(this.#parts, name(index)));
  }

  commit(): void {
    const replaced = this.#replacedFiles();
    if (replaced.length > 0) {
      const { mode } = statSync(join(this.#target, replaced[0]));
      for (const path of this.isOneFile ? [this.filePath] : this.partPaths) prepareToReplace(path, mode);
    }
    if (this.isOneFile) {
      renameSync(this.filePath, this.#target);
    } else if (dirname(this.#staging) === this.#target) {
      exchange(this.#staging, this.#parts, replaced, this.#format.extension);
    } else {
      if (replaced.length > 0) throw new DaskError(`Something else wrote ${quote(this.#target)} meanwhile. Try again.`);
      unstage(this.#parts, this.#parts);
      renameSync(this.#parts, this.#target);
    }
  }

  discard(): void {
    removeStaging(this.#staging);
  }

  /** The files that the write would replace, relative to the target. */
  #replacedFiles(): string[] {
    const cwd = this.#target;
    const found = statSync(cwd, { throwIfNoEntry: false });
    if (!found) return [];
    if (this.isOneFile ? !found.isFile() : !found.isDirectory()) {
      throw new DaskError(`Cannot write to ${quote(cwd)}, which is not a ${this.isOneFile ? "file" : "folder"}.`);
    }
    const ignore = ["**/_*", "**/_*/**"];
    const data = this.isOneFile ? [""] : globSync(this.#format.dataFiles, { cwd, ignore, caseSensitiveMatch: false });
    if (data.length === 0) return [];
    if (!this.#overwrite) {
      throw new DaskError(`${quote(cwd)} already holds data. Pass { overwrite: true } to replace it.`);
    }
    if (this.isOneFile) return data;
    const stranger = data.find((name) => !PART.test(name) || !isInside(cwd, name));
    if (stranger !== undefined) {
      throw new DaskError(
        `Cannot overwrite ${quote(cwd)}: ${quote(stranger)} is not one of the dataset's own parts, yet would be ` +
          "read with them. Move it, or write to another folder.",
      );
    }
    return [...data, ...globSync(SUMMARIES, { cwd, expandDirectories: false }).filter((name) => isInside(cwd, name))];
  }
}

/** A file that is reached through a link belongs to some other place. */
function isInside(folder: string, name: string): boolean {
  return realpathSync(join(folder, name)) === join(folder, name);
}

/** New data reaches the disk before the old is given up, and is no more widely readable. */
function prepareToReplace(path: string, mode: number): void {
  const descriptor = openSync(path, "r+");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  chmodSync(path, mode);
}
