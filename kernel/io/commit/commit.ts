// Safe writes. Tasks fill a hidden staging folder beside the target, and the result is moved into place last.
import { mkdirSync, realpathSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { DaskError, quote } from "../../base/errors.ts";
import { tablesAround } from "../formats/delta/table-formats.ts";
import type { Listing, StoredFile, WritableBackend } from "../storage/backends/backend.ts";
import { isRefusal, retryWhileBusy } from "../storage/backends/busy.ts";
import { writableBackendOf } from "../storage/backends/choose.ts";
import { move, namesIn } from "../storage/backends/local.ts";
import { parentOf, type Place, storageOf, within } from "../storage/backends/place.ts";
import { codeOf, mapAtOnce, REQUESTS_AT_ONCE, withRetries } from "../storage/backends/requests.ts";
import { isData } from "../storage/data-files.ts";
import { isPiece, ONE_FILE } from "./output.ts";
import { stageReceipt } from "./receipts.ts";
import { endWrite, removeAbandoned, undoInterruptedWrites } from "./recovery.ts";
import { type Dataset, Replacement, type WriteTarget } from "./replacement.ts";
import { rescue } from "./rescue.ts";
import { Exchange, moveAll, newStaging, stagedIn, writtenMeanwhile } from "./staging.ts";

/** The final names of staged files, where they differ. */
export type Renames = ReadonlyMap<string, string>;

/**
 * Refuses at once what could not be committed, lets `produce` fill the staging folder, and commits.
 * `produce` gets the data files that are there already.
 */
export async function writeSafely(
  target: WriteTarget,
  produce: (staging: Place, existing: Listing) => Promise<Renames> | Promise<void>,
): Promise<void> {
  const given = target.place;
  const backend = await writableBackendOf(given);
  const found = await backend.find(given);
  if (found && target.isOneFile === (found === "folder")) {
    throw new DaskError(
      `Cannot write to ${quote(given.path)}, which is not a ${target.isOneFile ? "file" : "folder"}.`,
    );
  }
  const place = found && storageOf(given) === "local" ? { path: realpathSync(given.path) } : given;
  const write = new Write(backend, place, target);
  const staging = await write.begin(found !== undefined);
  try {
    const renames = await produce(within(staging, "new"), write.existing);
    await write.commit(staging, renames ?? new Map());
  } finally {
    await endWrite(backend, staging, write.keepsStaging);
  }
}

class Write {
  existing: Listing = new Map();
  /** Whether it holds finished work that could be put nowhere else. */
  keepsStaging = false;
  readonly #replacement: Replacement;
  readonly #isLocal: boolean;
  readonly #dataset: Dataset;

  constructor(
    readonly backend: WritableBackend,
    readonly place: Place,
    readonly target: WriteTarget,
  ) {
    this.#isLocal = storageOf(place) === "local";
    this.#dataset = target.dataset as Dataset;
    this.#replacement = new Replacement(backend, place, target);
  }

  async begin(exists: boolean): Promise<Place> {
    const { backend } = this;
    const { isOneFile } = this.target;
    const isExchanged = !isOneFile && (exists || !this.#isLocal || this.#dataset.isPattern);
    const home = isExchanged ? this.place : parentOf(this.place);
    const [table] = await tablesAround([isOneFile ? home : this.place]);
    if (table) {
      throw new DaskError(
        `Cannot write to ${quote(this.place.path)}: ${quote(table.root.path)} is ${table.format}, whose metadata would ` +
          "not know of the change. Write to another folder.",
      );
    }
    await removeAbandoned(backend, home);
    if (isExchanged) await withRetries(() => undoInterruptedWrites(home));
    this.existing = await this.#replacement.dataFiles();
    await this.#replacement.replaced(this.existing);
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
    const isExchanged = !this.target.isOneFile && parentOf(staging).path === this.place.path;
    const whole = within(staging, "whole");
    try {
      await this.#prepareToReplace(arriving);
      if (this.target.isOneFile) await this.#commitFile(arriving.get(ONE_FILE) as StoredFile);
      else if (isExchanged) await this.#exchange(staging, arriving);
      else await this.#commitNewFolder(whole, arriving);
    } catch (error) {
      if (!this.#isLocal || !isRefusal(error)) throw error;
      throw await this.#refused(error, staging, arriving, isExchanged ? this.place : whole);
    }
    // The data is in place, and without this the next overwrite is only refused.
    await this.#replacement.renewSnapshots(this.existing, arriving).catch(() => {});
  }

  /** New data reaches the disk before the old is given up, and is no more widely readable. */
  async #prepareToReplace(arriving: Listing): Promise<void> {
    const [old] = this.existing.values();
    const mode = old && this.#isLocal ? statSync(old.path, { throwIfNoEntry: false })?.mode : undefined;
    if (mode === undefined) return;
    // A disk serves the flushes that wait together by one commit of its journal.
    await mapAtOnce([...arriving.values()], REQUESTS_AT_ONCE, async ({ path }) => {
      await using file = await retryWhileBusy(() => open(path, "r+"));
      await file.sync();
      await file.chmod(mode);
    });
  }

  async #refused(cause: unknown, staging: Place, arriving: Listing, movedTo: Place): Promise<DaskError> {
    const { path } = this.place;
    const named = this.target.isOneFile ? new Map([[basename(path), arriving.get(ONE_FILE) as StoredFile]]) : arriving;
    const kept = await rescue(staging, named, movedTo);
    this.keepsStaging = !kept;
    return new DaskError(
      `Cannot put the new data in place at ${quote(path)} (${codeOf(cause)}). Another program may have a file there ` +
        `open. The new data is kept in ${quote((kept ?? staging).path)}: move it from there, or remove it and write again.`,
      { cause },
    );
  }

  async #commitFile(file: StoredFile): Promise<void> {
    const now = await this.#replacement.dataFiles();
    await this.#replacement.replaced(now);
    if (this.target.append && now.get(ONE_FILE)?.version !== this.existing.get(ONE_FILE)?.version) {
      throw writtenMeanwhile(this.place);
    }
    await this.backend.publish(file, this.place);
  }

  async #commitNewFolder(whole: Place, arriving: Listing): Promise<void> {
    await moveAll(this.backend, arriving, "arriving", (name) => within(whole, name));
    if (namesIn(this.place.path).length > 0) throw writtenMeanwhile(this.place);
    await move(whole, this.place);
  }

  async #exchange(staging: Place, arriving: Listing): Promise<void> {
    const { partName = "*", isPattern } = this.#dataset;
    const deepest = dirname([...arriving.keys()].find(isData) ?? "");
    const shapes = [`*${partName.split("*")[1]}`, deepest === "." ? partName : `${deepest}/${partName}`];
    const parts = new Map([...arriving].filter(([name]) => this.#dataset.isOwn(name)));
    const kept: Listing = this.target.append ? this.existing : new Map<string, never>();
    const receipt = isPattern ? await stageReceipt(this.backend, staging, partName, kept, parts) : [];
    await new Exchange(this.backend, staging, shapes).run(new Map([...arriving, ...receipt]), async () => {
      const data = await this.#replacement.dataFiles();
      const replaced = await this.#replacement.replaced(data, parts);
      if ([...arriving.keys()].some((name) => data.has(name) && !replaced.has(name)))
        throw writtenMeanwhile(this.place);
      return replaced;
    });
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
