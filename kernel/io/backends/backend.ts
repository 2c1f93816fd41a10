// What each kind of storage provides. Everything above this folder is the same for all of them.
import type { Place } from "./place.ts";

/** A file as it was when it was listed. It is plain data. Copy it whole, since a backend may add to it. */
export interface StoredFile extends Place {
  readonly size: number;
  /** Differs once the contents do. */
  readonly version: string;
  /** Where the file was downloaded to, if its server gives no ranges. */
  readonly copy?: string;
  /** Whether a `.gz` file was unpacked on its way, as its server asked. */
  readonly isUnpacked?: boolean;
}

/** Reads ranges of a file, and refuses one that has changed since it was listed. Reads may overlap in time. */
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

/** Files by their names within a folder, with "/" between the parts of a name. */
export type Listing = Map<string, StoredFile>;

export interface ListOptions {
  /** Whether wildcards match names that begin with a dot. */
  readonly dot?: boolean;
  readonly ignoreCase?: boolean;
}

export interface Backend {
  find(place: Place): Promise<StoredFile | "folder" | undefined>;
  /** A folder that does not exist is empty. */
  list(folder: Place, glob: string, options?: ListOptions): Promise<Listing>;
}

export interface RemoteBackend extends Backend {
  /** Makes one attempt to fetch a range that is not empty. */
  fetch(file: StoredFile, start: number, end: number, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>>;
}

/** Each change is atomic: a file appears whole, and is never lost between two names. */
export interface WritableBackend extends Backend {
  put(place: Place, contents: string | Uint8Array): Promise<void>;
  move(file: StoredFile, to: Place): Promise<void>;
  remove(places: readonly Place[]): Promise<void>;
  removeFolder(folder: Place): Promise<void>;
}
