// A virus scanner, an indexer or a sync client opens each new file for a while, and Windows then refuses to rename or
// remove it. Its disks do the same when other systems mount them.
import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "./requests.ts";

/** graceful-fs waits as long on Windows. Elsewhere a refusal is more often for good. */
const PATIENCE_MS = process.platform === "win32" ? 60_000 : 10_000;
const PAUSE_STEP_MS = 10;
const LONGEST_PAUSE_MS = 100;

export function isRefusal(error: unknown): boolean {
  return ["EACCES", "EPERM", "EBUSY"].includes(codeOf(error));
}

export async function retryWhileBusy<T>(change: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let pause = PAUSE_STEP_MS; ; pause = Math.min(pause + PAUSE_STEP_MS, LONGEST_PAUSE_MS)) {
    try {
      return await change();
    } catch (error) {
      if (!isRefusal(error) || Date.now() > deadline || lacksPermission(error)) throw error;
    }
    await sleep(pause);
  }
}

function lacksPermission(error: unknown): boolean {
  const { path, dest } = error as { path?: string; dest?: string };
  try {
    for (const each of [path, dest]) if (each) accessSync(dirname(each), constants.W_OK);
    return false;
  } catch (refusal) {
    return isRefusal(refusal);
  }
}
