// Safe writes. Tasks fill a hidden staging folder beside the target, and the result is moved into place last.
import { mkdirSync, realpathSync, renameSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { DaskError, quote } from "../base/errors.ts";
import type { Listing, StoredFile, WritableBackend } from "./backends/backend.ts";
import { writableBackendOf } from "./backends/choose.ts";
import { isInside, namesIn } from "./backends/local.ts";
import type { StorageOptions } from "./backends/options.ts";
import { locate, parentOf, type Place, storageOf, within } from "./backends/place.ts";
import { codeOf, mapAtOnce, REQUESTS_AT_ONCE, withRetries } from "./backends/requests.ts";
import { isPiece, ONE_FILE, type Staging } from "./output.ts";
import { removeAbandoned, removeStaging, undoInterruptedWrites } from "./recovery.ts";
import { Exchange, isMarker, isStaged, moveAll, newStaging, stagedIn, writtenMeanwhile } from "./staging.ts";
import { isData } from "./storage.ts";

/** Which of a folder's files are a dataset. */
export interface Dataset {
  /** The glob by which the format's reader finds a folder's data. */
  readonly dataFiles: string;
  /** Whether its wildcards match names that begin with a dot. */
  readonly dot?: boolean;
  /** Whether a data file is named as a writer would name it. Any other stops an overwrite. */
  isOwn(name: string): boolean;
  /** A glob of files that describe the data, and so go with it. */
  readonly summaries?: string;
  /** How parts are named, such as "*.parquet", so that other programs take a marker for one and fail on it. */
  readonly partName?: string;
  /** Whether other datasets may be written to the folder too, so that it cannot arrive as a whole. */
  readonly sharesFolder?: boolean;
}

export interface WriteTarget {
  readonly path: string;
  readonly storageOptions?: StorageOptions;
  readonly isOneFile: boolean;
  readonly overwrite?: boolean;
  /** Whether a folder's files stay. One file is replaced, so the writer must copy it first. */
  readonly append?: boolean;
  /** Needed for a folder. */
  readonly dataset?: Dataset;
}

/** The final names of staged files, where they differ. */
export type Renames = ReadonlyMap<string, string>;

/**
 * Refuses at once what could not be committed, lets `produce` fill the staging folder, and commits. Whatever happens,
 * the staging folder is removed. `produce` gets the data files that are there already.
 */
export async function writeSafely(
  target: WriteTarget,
  produce: (staging: Staging, existing: Listing) => Promise<Renames> | Promise<void>,
): Promise<void> {
  const place = locate(target.path, target.storageOptions);
  const write = new Write(await writableBackendOf(place), place, target);
  const staging = await write.begin();
  try {
    const renames = await produce({ folder: within(staging, "new") }, write.existing);
    await write.commit(staging, renames ?? new Map());
  } finally {
    // The write's own outcome is the one to report. What cannot be cleared away now is left to a later read or write.
    await removeStaging(write.backend, staging).catch(() => {});
  }
}

class Write {
  existing: Listing = new Map();
  readonly #isLocal: boolean;
  readonly #dataset: Dataset;

  constructor(
    readonly backend: WritableBackend,
    private place: Place,
    readonly target: WriteTarget,
  ) {
    this.#isLocal = storageOf(place) === "local";
    this.#dataset = target.dataset as Dataset;
  }

  async begin(): Promise<Place> {
    const { backend } = this;
    const { isOneFile } = this.target;
    const found = await backend.find(this.place);
    if (found && isOneFile === (found === "folder")) {
      throw new DaskError(
        `Cannot write to ${quote(this.place.path)}, which is not a ${isOneFile ? "file" : "folder"}.`,
      );
    }
    if (found && this.#isLocal) this.place = { path: realpathSync(this.place.path) };
    const isExchanged = !isOneFile && (found !== undefined || !this.#isLocal || this.#dataset.sharesFolder);
    const home = isExchanged ? this.place : parentOf(this.place);
    await removeAbandoned(backend, home);
    if (isExchanged) await withRetries(() => undoInterruptedWrites(home));
    this.existing = await this.#dataFiles();
    await this.#replaced(this.existing);
    const staging = newStaging(home);
    if (this.#isLocal) makeStaging(staging, this.place);
    return staging;
  }

  async commit(staging: Place, renames: Renames): Promise<void> {
    const staged = [...(await stagedIn(this.backend, within(staging, "new")))].filter(([name]) => !isPiece(name));
    const arriving = new Map(staged.map(([name, file]) => [renames.get(name) ?? name, file]));
    // On a cluster whose machines share no disk, each worker would have written to a folder of its own.
    if (arriving.size === 0 || [...renames.values()].some((name) => !arriving.has(name))) {
      throw new DaskError(`The workers' files are not in ${quote(staging.path)}. Write to S3 or to a disk they share.`);
    }
    const [old] = this.existing.values();
    if (old && this.#isLocal) {
      const { mode } = statSync(old.path);
      // A disk serves the flushes that wait together by one commit of its journal.
      await mapAtOnce([...arriving.values()], REQUESTS_AT_ONCE, ({ path }) => prepareToReplace(path, mode));
    }

    if (this.target.isOneFile) await this.#commitFile(arriving.get(ONE_FILE) as StoredFile);
    else if (parentOf(staging).path === this.place.path) await this.#exchange(staging, arriving);
    else await this.#commitNewFolder(within(staging, "whole"), arriving);
  }

  async #commitFile(file: StoredFile): Promise<void> {
    const now = await this.#dataFiles();
    await this.#replaced(now);
    if (this.target.append && now.get(ONE_FILE)?.version !== this.existing.get(ONE_FILE)?.version) {
      throw writtenMeanwhile(this.place);
    }
    await this.backend.move(file, this.place);
  }

  async #commitNewFolder(whole: Place, arriving: Listing): Promise<void> {
    await moveAll(this.backend, arriving, "arriving", (name) => within(whole, name));
    if (namesIn(this.place.path).length > 0) throw writtenMeanwhile(this.place);
    renameSync(whole.path, this.place.path);
  }

  async #exchange(staging: Place, arriving: Listing): Promise<void> {
    const { partName = "*" } = this.#dataset;
    const deepest = dirname([...arriving.keys()].find(isData) ?? "");
    const shapes = [`*${partName.split("*")[1]}`, deepest === "." ? partName : `${deepest}/${partName}`];
    await new Exchange(this.backend, staging, shapes).run(arriving, async () => {
      const data = await this.#dataFiles();
      const replaced = await this.#replaced(data);
      if ([...arriving.keys()].some((name) => data.has(name) && !replaced.has(name)))
        throw writtenMeanwhile(this.place);
      return replaced;
    });
  }

  async #dataFiles(): Promise<Listing> {
    if (this.target.isOneFile) {
      const found = await this.backend.find(this.place);
      return new Map(typeof found === "object" ? [[ONE_FILE, found]] : []);
    }
    const { dataFiles, dot } = this.#dataset;
    const listing = await this.backend.list(this.place, dataFiles, { dot, ignoreCase: true });
    const isRead = (name: string): boolean => !isStaged(name) && (isData(name) || this.#dataset.isOwn(name));
    return new Map([...listing].filter(([name, file]) => isRead(name) && !isMarker(file)));
  }

  /** The files that the write takes the place of. */
  async #replaced(data: Listing): Promise<Listing> {
    const { place, target } = this;
    if (data.size > 0 && !target.overwrite && !target.append) {
      throw new DaskError(`${quote(place.path)} already holds data. Pass { overwrite: true } to replace it.`);
    }
    if (target.isOneFile) return data;
    const { summaries } = this.#dataset;
    const listed = summaries ? await this.backend.list(place, summaries) : [];
    const described = [...listed].filter(([name]) => isInside(place, name));
    // A summary of only the old parts would hide those that are appended.
    if (target.append) return new Map(described);
    const stranger = [...data.keys()].find((name) => !this.#dataset.isOwn(name) || !isInside(place, name));
    if (stranger !== undefined) {
      throw new DaskError(
        `Cannot overwrite ${quote(place.path)}: ${quote(stranger)} is not one of the dataset's own parts, yet would ` +
          "be read with them. Move it, or write to another folder.",
      );
    }
    return new Map([...data, ...described]);
  }
}

/** The system's own message would name the hidden folder, which the user has never heard of. */
function makeStaging(staging: Place, target: Place): void {
  try {
    mkdirSync(staging.path, { recursive: true });
  } catch (cause) {
    const folder = quote(parentOf(staging).path);
    const reason = `no folder can be made in ${folder} (${codeOf(cause)}). It must be a folder that you may write to`;
    throw new DaskError(`Cannot write to ${quote(target.path)}: ${reason}.`, { cause });
  }
}

/** New data reaches the disk before the old is given up, and is no more widely readable. */
async function prepareToReplace(path: string, mode: number): Promise<void> {
  await using file = await open(path, "r+");
  await file.sync();
  await file.chmod(mode);
}
