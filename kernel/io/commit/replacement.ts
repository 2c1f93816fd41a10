// What a write finds at its target, and which of it the write may take the place of.
import { DaskError, quote } from "../../base/errors.ts";
import type { Expr } from "../../plan/expr.ts";
import { addLineage, lineageOf } from "../../plan/lineage.ts";
import type { Listing, WritableBackend } from "../storage/backends/backend.ts";
import { isInside } from "../storage/backends/local.ts";
import { type Place, within } from "../storage/backends/place.ts";
import { isData } from "../storage/data-files.ts";
import { compare, type Files, type Snapshot } from "../storage/snapshots.ts";
import { ONE_FILE } from "./output.ts";
import { checkReceipt } from "./receipts.ts";
import { isMarker, isStaged } from "./staging.ts";

/** Which of a folder's files are a dataset. */
export interface Dataset {
  /** The files that a reader would take. */
  list(backend: WritableBackend, folder: Place): Promise<Listing>;
  /** Whether a data file is named as a writer would name it. Any other stops an overwrite. */
  isOwn(name: string): boolean;
  /** A glob of files that describe the data, and so go with it. */
  readonly summaries?: string;
  /** How parts are named, such as "*.parquet", so that other programs take a marker for one and fail on it. */
  readonly partName?: string;
  /** Whether the user chose `partName`. Other files may then share the folder, and even be named alike. */
  readonly isPattern?: boolean;
}

export interface WriteTarget {
  readonly place: Place;
  readonly isOneFile: boolean;
  readonly overwrite?: boolean;
  /** Whether a folder's files stay. One file is replaced, so the writer must copy it first. */
  readonly append?: boolean;
  /** Needed for a folder. */
  readonly dataset?: Dataset;
  /** What is written, which may have been read from the target. */
  readonly source?: Expr;
}

export class Replacement {
  readonly #dataset: Dataset;
  readonly #snapshots: readonly Snapshot[];

  constructor(
    readonly backend: WritableBackend,
    readonly place: Place,
    readonly target: WriteTarget,
  ) {
    this.#dataset = target.dataset as Dataset;
    this.#snapshots = target.source && target.overwrite ? (lineageOf([target.source]) as Snapshot[]) : [];
  }

  async dataFiles(): Promise<Listing> {
    if (this.target.isOneFile) {
      const found = await this.backend.find(this.place);
      return new Map(typeof found === "object" ? [[ONE_FILE, found]] : []);
    }
    const listing = await this.#dataset.list(this.backend, this.place);
    const isRead = (name: string): boolean => !isStaged(name) && (isData(name) || this.#dataset.isOwn(name));
    return new Map([...listing].filter(([name, file]) => isRead(name) && !isMarker(file)));
  }

  /**
   * The files that the write takes the place of.
   * @param arriving The new parts, once the work is done.
   */
  async replaced(data: Listing, arriving?: Listing): Promise<Listing> {
    const { place, target } = this;
    if (data.size > 0 && !target.overwrite && !target.append) {
      throw new DaskError(`${quote(place.path)} already holds data. Pass { overwrite: true } to replace it.`);
    }
    this.#checkUnchanged(data);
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
    if (this.#dataset.isPattern)
      checkReceipt(within(place, this.#dataset.partName as string), data, new Map(described), arriving);
    return new Map([...data, ...described]);
  }

  #checkUnchanged(data: Listing): void {
    if (data.size === 0) return;
    for (const snapshot of this.#snapshots) {
      const { changed } = compare(snapshot, this.#filesOf(data)) ?? {};
      if (changed === undefined) continue;
      throw new DaskError(
        `Cannot overwrite ${quote(this.place.path)} with data that was read from it: it has changed since, as ` +
          `${quote(changed)} shows, and that change would be lost. Call its reader again, or write to another path.`,
      );
    }
  }

  /** Lets what was written replace its own output later on. */
  async renewSnapshots(old: Listing, arriving: Listing): Promise<void> {
    const outdated = this.#snapshots.filter((snapshot) => compare(snapshot, this.#filesOf(old)));
    if (outdated.length === 0) return;
    const written = this.#filesOf(new Map([...(await this.dataFiles())].filter(([name]) => arriving.has(name))));
    addLineage(
      this.target.source,
      outdated.map((replaces) => ({ ...written, takenAt: Date.now(), replaces })),
    );
  }

  #filesOf(data: Listing): Files {
    const root = this.place;
    if (!this.target.isOneFile) return { root, listing: data, covers: (name) => this.#dataset.isOwn(name) };
    return { root, listing: new Map(Array.from(data.values(), (file) => ["", file])), covers: (name) => name === "" };
  }
}
