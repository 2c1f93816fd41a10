// A name cannot show that sales-12.csv is a part and not December's sales. So a write to a pattern leaves a receipt: a
// hidden file whose name is a digest of the parts' names and sizes. It is empty, as Polars needs other files to be.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { DaskError, quote } from "../../base/errors.ts";
import type { Listing, StoredFile, WritableBackend } from "../storage/backends/backend.ts";
import { parentOf, type Place, within } from "../storage/backends/place.ts";
import { STAGED } from "./staging.ts";

const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

const prefixOf = (pattern: string): string => `.dask-ts-parts.${digest(pattern)}.`;

export const receiptGlob = (pattern: string): string => `${prefixOf(pattern)}*`;

function receiptName(pattern: string, parts: Listing): string {
  const lines = Array.from(parts, ([name, { size }]) => `${name.normalize()} ${size}`);
  return prefixOf(pattern) + digest(lines.sort().join("\n"));
}

/** @param kept The files that an append adds to. If they have no receipt, they get none by it. */
export async function stageReceipt(
  backend: WritableBackend,
  staging: Place,
  pattern: string,
  kept: Listing,
  parts: Listing,
): Promise<Listing> {
  if (kept.size > 0 && !(await backend.find(within(parentOf(staging), receiptName(pattern, kept))))) return new Map();
  const name = receiptName(pattern, new Map([...kept, ...parts]));
  const place = within(staging, name + STAGED);
  await backend.put(place, "");
  return new Map([[name, (await backend.find(place)) as StoredFile]]);
}

/**
 * Refuses to replace files that are not all an earlier write's. Where there is no receipt at all, as after Dask, they may
 * still be replaced name for name.
 * @param others The receipts that are there, among other files.
 * @param arriving The new parts, once the work is done. Until then it is enough that one file is a part 0.
 */
export function checkReceipt(target: Place, old: Listing, others: Listing, arriving: Listing | undefined): void {
  const pattern = basename(target.path);
  if (old.size === 0 || others.has(receiptName(pattern, old))) return;
  const names = [...old.keys()].sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const [before, after] = pattern.split("*");
  const isFirst = (name: string): boolean =>
    /^0+$/.test(basename(name).slice(before.length, -after.length || undefined));
  const isSame = arriving
    ? arriving.size === old.size && names.every((name) => arriving.has(name))
    : names.some(isFirst);
  if (isSame && ![...others.keys()].some((name) => name.startsWith(prefixOf(pattern)))) return;
  throw new DaskError(
    `Cannot overwrite ${quote(target.path)}: the files that it matches, such as ${quote(names[names.length - 1])}, ` +
      "cannot all be shown to be the parts of an earlier write. Remove those that may go, and move the others, or " +
      "use another pattern.",
  );
}
