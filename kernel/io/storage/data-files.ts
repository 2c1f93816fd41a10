// Which of a folder's files a format's reader takes. Hive, Athena and Hadoop give their parts no extension.
import { basename } from "node:path";
import picomatch from "picomatch";
import { DaskError, quote } from "../../base/errors.ts";
import type { Listing, StoredFile } from "./backends/backend.ts";
import { backendOf } from "./backends/choose.ts";
import type { Place } from "./backends/place.ts";
import { mapFiles, readFile } from "./reading.ts";

const PACKED = /\.(gz|gzip|bz2|xz|zst|zstd|lz4|lzo|snappy|deflate|zlib|br|brotli|zip)$/i;
/** Spark ends a part's name with a counter such as ".c000". */
const EXTENSION = /\.(?!c\d{3}$)[a-z][a-z\d]{0,15}$/i;
const NUMBERED = /^\d|[-_.]\d/;
const ABOUT_DATA =
  /^(readme|licen[cs]e|copying|notice|notes|changelog|authors|manifest|version|todo|\w*sums|(make|docker)file)\b/i;

/** How files begin, and the extension that this stands for. */
const SIGNATURES = { PAR1: ".parquet", ARROW1: ".arrow", "\xff\xff\xff\xff": ".arrow", "{": ".json", "[": ".json" };
const LONGEST_SIGNATURE = 6;

/** By Hadoop's custom, what begins with "_" is about a dataset and not of it. A column's name may begin so, though. */
export function isData(name: string): boolean {
  return !/(^|\/)_([^/=]*\/|[^/]*$)/.test(name);
}

export function matcherOf(glob: string, nocase = true): (name: string) => boolean {
  return picomatch(glob, { nocase, posix: true });
}

/**
 * A file that may be data is listed even if it cannot be read, as when it is packed by bzip2, so that it is an error.
 * @param glob Picks the format's files by their extensions.
 */
export async function listDataFiles(folder: Place, glob: string): Promise<Listing> {
  const backend = await backendOf(folder);
  if (!glob.startsWith("**/")) return await backend.list(folder, glob, { ignoreCase: true, isWanted: isData });
  const matches = matcherOf(glob);
  const stemOf = (name: string): string => name.replace(PACKED, "");
  const isBare = (name: string): boolean => !EXTENSION.test(stemOf(name)) && !ABOUT_DATA.test(basename(name));
  const isWanted = (name: string): boolean => isData(name) && (matches(name) || matches(stemOf(name)) || isBare(name));
  const listing = await backend.list(folder, "**/*", { isWanted });

  const unmatched = [...listing].filter(([name]) => !matches(name)).map(([name, file]) => ({ ...file, name }));
  const areTaken = await mapFiles(unmatched, async ({ name, ...file }) => {
    const stem = stemOf(name);
    // An archive may lie beside what was unpacked from it.
    if (file.size === 0 || (stem !== name && listing.has(stem))) return false;
    if (matches(stem)) return true;
    if (/\.zip$/i.test(name)) return false;
    if (NUMBERED.test(basename(name))) return true;
    const extension = await extensionByContents(file);
    if (extension || !matches(`${stem}.csv`)) return matches(stem + extension);
    throw new DaskError(
      `${quote(file.path)} has no extension, so it may or may not hold rows. Give it one, or name the files by a glob.`,
    );
  });
  unmatched.forEach(({ name }, at) => areTaken[at] || listing.delete(name));
  return listing;
}

async function extensionByContents(file: StoredFile): Promise<string> {
  const start = (await readFile(file, 0, LONGEST_SIGNATURE)).toString("latin1");
  return Object.entries(SIGNATURES).find(([signature]) => start.startsWith(signature))?.[1] ?? "";
}
