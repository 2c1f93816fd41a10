// Keeps the files of a finished write that a disk would not let into place.
import { constants, existsSync, rmSync } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import type { Listing } from "../storage/backends/backend.ts";
import { parentOf, type Place, within } from "../storage/backends/place.ts";
import { KIND } from "./staging.ts";

/**
 * Copies them, which a program that holds a file open allows, to a hidden folder that no later write clears away.
 * @param movedTo The folder that those have gone to which are no longer staged.
 */
export async function rescue(staging: Place, files: Listing, movedTo: Place): Promise<Place | undefined> {
  const kept = within(parentOf(staging), `${KIND}-kept-${crypto.randomUUID().slice(0, 8)}`);
  try {
    for (const [name, { path }] of files) {
      const copy = within(kept, name).path;
      await mkdir(dirname(copy), { recursive: true });
      await copyFile(existsSync(path) ? path : within(movedTo, name).path, copy, constants.COPYFILE_FICLONE);
    }
    return kept;
  } catch {
    rmSync(kept.path, { recursive: true, force: true });
    return undefined;
  }
}
