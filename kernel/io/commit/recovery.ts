// Undoes a write that failed or was killed. Any step may be repeated, even by several programs at once.
import { basename } from "node:path";
import { quote } from "../../base/errors.ts";
import type { StoredFile, WritableBackend } from "../storage/backends/backend.ts";
import { writableBackendOf } from "../storage/backends/choose.ts";
import { isInside, namesIn, removeEmptyFolders } from "../storage/backends/local.ts";
import { isAbandoned } from "../storage/backends/owner.ts";
import { parentOf, type Place, storageOf, within } from "../storage/backends/place.ts";
import { Transient } from "../storage/backends/requests.ts";
import { readFile } from "../storage/reading.ts";
import {
  ARRIVING,
  DEAD_AFTER_MS,
  isMarker,
  KIND,
  markerContents,
  markersIn,
  moveAll,
  OLD,
  OTHER_MARKERS,
  stagedIn,
  stagingOf,
} from "./staging.ts";

/** This thread's staging folders whose exchange it could not undo. */
const givenUp = new Set<string>();

/** Ends a write of this thread's. If that fails, the next read or write tries again, without waiting for the process to end. */
export async function endWrite(backend: WritableBackend, staging: Place, keepsFiles: boolean): Promise<void> {
  try {
    await (keepsFiles ? undoExchange : removeStaging)(backend, staging);
  } catch {
    givenUp.add(staging.path);
    const backdate = async (): Promise<void> => {
      for (const marker of await markersIn(backend, parentOf(staging))) {
        if (isMarker(marker, staging)) await backend.put(marker, markerContents(staging, new Date(0)));
      }
    };
    // The write's own outcome is the one to report.
    await backdate().catch(() => {});
  }
}

async function removeStaging(backend: WritableBackend, staging: Place): Promise<void> {
  await undoExchange(backend, staging);
  await backend.removeFolder(staging);
  givenUp.delete(staging.path);
}

const isOver = (staging: Place): boolean => givenUp.has(staging.path) || isAbandoned(KIND, basename(staging.path));

/** Does nothing unless the exchange stopped halfway. */
async function undoExchange(backend: WritableBackend, staging: Place): Promise<void> {
  const folder = parentOf(staging);
  const placeOf = (name: string): Place => within(folder, name);
  const markers = (await markersIn(backend, folder)).filter((marker) => isMarker(marker, staging));
  if (markers.length > 0) {
    // The list goes before any old part returns. So whoever finds it after listing the old parts knows them all, and
    // cannot take one that another program has put back for a new part of the same name.
    const old = await stagedIn(backend, within(staging, OLD));
    const arrived = await listedIn(backend, staging, ARRIVING);
    await backend.remove(arrived.filter((name) => !old.has(name)).map(placeOf));
    await backend.remove([within(staging, ARRIVING)]);
    await moveAll(backend, old, "arriving", placeOf);
    const others = await listedIn(backend, staging, OTHER_MARKERS);
    await backend.remove(others.map(placeOf).filter((marker) => isMarker(marker, staging)));
    await backend.remove(markers);
    removeEmptyFolders(folder, [...arrived, ...others]);
  }
}

/** Clears away what killed processes of this machine have left in a folder, as far as this user may. */
export async function removeAbandoned(backend: WritableBackend, folder: Place): Promise<void> {
  const names =
    storageOf(folder) === "local"
      ? namesIn(folder.path)
      : Array.from((await backend.list(folder, `${KIND}-*/**`, { dot: true })).keys(), (name) => name.split("/")[0]);
  for (const name of new Set(names)) {
    const staging = within(folder, name);
    if (isOver(staging)) await removeStaging(backend, staging).catch(() => {});
  }
}

/** Tells whether the folder's files had to be restored. A failure is transient, since another program may be at work. */
export async function undoInterruptedWrites(folder: Place): Promise<boolean> {
  const backend = await writableBackendOf(folder);
  const markers = await markersIn(backend, folder);
  for (const marker of markers) {
    const staging = stagingOf(marker);
    let reason = "If it was killed on another machine, a read there puts them back, as does any read an hour later.";
    try {
      const isDead = isOver(staging) || (await ageOf(marker)) > DEAD_AFTER_MS;
      if (isDead && (await backend.find(staging))) {
        await undoExchange(backend, staging);
        // The data is whole again, whether or not the hidden folder can go.
        await backend.removeFolder(staging).catch(() => {});
        continue;
      }
      if (isDead) reason = `That folder is gone, so check the parts, and then remove ${quote(marker.path)}.`;
    } catch (error) {
      reason = `They cannot be put back (${(error as Error).message}).`;
    }
    throw new Transient(
      `A write to ${quote(folder.path)} has not finished. Its old parts are in ${staging.path}. ${reason}`,
    );
  }
  return markers.length > 0;
}

/** A list only picks among the folder's own files, so nothing in it can reach outside. */
async function listedIn(backend: WritableBackend, staging: Place, name: string): Promise<string[]> {
  const list = await backend.find(within(staging, name));
  const names = typeof list === "object" ? (await readFile(list)).toString().split("\n") : [];
  return names.filter((each) => isInside(parentOf(staging), each));
}

async function ageOf(marker: StoredFile): Promise<number> {
  const [, time] = /as of (\S+Z)/.exec((await readFile(marker)).toString()) ?? [];
  return Date.now() - Date.parse(time);
}
