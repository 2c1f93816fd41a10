import { DaskError, quote } from "../../../base/errors.ts";
import { formatBytes, MIB } from "../../../base/sizes.ts";
import type { Place } from "./place.ts";

/** Data of any kind may unpack to this size. Beyond it, only a few repeated bytes pack as tightly as the limit. */
const ALWAYS_ALLOWED = 1024 * MIB;
const LARGEST_EXPANSION = 500;

/** Refuses a small file that would take all the time or disk there is. */
export function checkExpansion({ path }: Place, packed: number, unpacked: number): void {
  if (unpacked <= Math.max(ALWAYS_ALLOWED, LARGEST_EXPANSION * packed)) return;
  throw new DaskError(
    `${quote(path)} unpacks to more than ${formatBytes(ALWAYS_ALLOWED)} and more than ${LARGEST_EXPANSION} times ` +
      "its size, which is the limit. If that is meant, unpack it first.",
  );
}
