// Undoes a write that failed or was killed. Any step may be repeated, even by several programs at once.
import { basename } from "node:path";
import { quote } from "../base/errors.ts";
import type { StoredFile, WritableBackend } from "./backends/backend.ts";
import { writableBackendOf } from "./backends/choose.ts";
import { isInside, namesIn, removeEmptyFolders } from "./backends/local.ts";
import { isAbandoned } from "./backends/owner.ts";
import { parentOf, type Place, storageOf, within } from "./backends/place.ts";
import { Transient } from "./backends/requests.ts";
import { readWhole } from "./reading.ts";
import {
  ARRIVING,
  DEAD_AFTER_MS,
  isMarker,
  KIND,
  markersIn,
  moveAll,
  OLD,
  OTHER_MARKERS,
  stagedIn,
  stagingOf,
} from "./staging.ts";

/** Removes a staging folder, after undoing its exchange if that stopped halfway. */
export async function removeStaging(backend: WritableBackend, staging: Place): Promise<void> {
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
  await backend.removeFolder(staging);
}

/** Clears away what killed processes of this machine have left in a folder, as far as this user may. */
export async function removeAbandoned(backend: WritableBackend, folder: Place): Promise<void> {
  const names =
    storageOf(folder) === "local"
      ? namesIn(folder.path)
      : Array.from((await backend.list(folder, `${KIND}-*/**`, { dot: true })).keys(), (name) => name.split("/")[0]);
  for (const name of new Set(names)) {
    if (isAbandoned(KIND, name)) await removeStaging(backend, within(folder, name)).catch(() => {});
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
      const isDead = isAbandoned(KIND, basename(staging.path)) || (await ageOf(marker)) > DEAD_AFTER_MS;
      if (isDead && (await backend.find(staging))) {
        await removeStaging(backend, staging);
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
  const names = typeof list === "object" ? (await readWhole(list)).toString().split("\n") : [];
  return names.filter((each) => isInside(parentOf(staging), each));
}

async function ageOf(marker: StoredFile): Promise<number> {
  const [, time] = /as of (\S+Z)/.exec((await readWhole(marker)).toString()) ?? [];
  return Date.now() - Date.parse(time);
}
