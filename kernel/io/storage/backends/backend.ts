// What each kind of storage provides. Everything above this folder is the same for all of them.
import type { Place } from "./place.ts";

/** A file as it was when it was listed. It is plain data. Copy it whole, since a backend may add to it. */
export interface StoredFile extends Place {
  readonly size: number;
  /** Differs once the contents do. */
  readonly version: string;
  /** When it was last written, in milliseconds since 1970, if the storage says. */
  readonly modifiedAt?: number;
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
  /** Narrows what the glob matches, before any file is looked at. */
  readonly isWanted?: (name: string) => boolean;
}

export interface Backend {
  find(place: Place): Promise<StoredFile | "folder" | undefined>;
  /** A folder that does not exist is empty. */
  list(folder: Place, glob: string, options?: ListOptions): Promise<Listing>;
}

/** What a server sent when it was asked for a range. */
export interface Answer {
  readonly body: AsyncIterable<Uint8Array>;
  /** Absent if the body is the whole file. */
  readonly range?: ContentRange;
  /** Ends a body that will not be read. */
  discard(): void;
}

export interface ContentRange {
  readonly start: number;
  /** That of the whole file, if the server knows it. */
  readonly size?: number;
}

export interface RemoteBackend extends Backend {
  /** Makes one attempt to fetch a range that is not empty, and refuses another version of a file that has no `copy`. */
  fetch(file: StoredFile, start: number, end: number, signal: AbortSignal): Promise<Answer>;
}

/** Each change is atomic: a file appears whole, and is never lost between two names. */
export interface WritableBackend extends Backend {
  put(place: Place, contents: string | Uint8Array): Promise<void>;
  move(file: StoredFile, to: Place): Promise<void>;
  /** Moves a file out of a folder that is about to be removed, so a copy may stay there. */
  publish(file: StoredFile, to: Place): Promise<void>;
  remove(places: readonly Place[]): Promise<void>;
  removeFolder(folder: Place): Promise<void>;
}
