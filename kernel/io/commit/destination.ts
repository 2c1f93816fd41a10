// What a path and its options ask of a writer of parts: one file, a folder, or files named by a pattern.
import { basename } from "node:path";
import { escapePath } from "tinyglobby";
import { DaskError, quote } from "../../base/errors.ts";
import { TYPE_NOTES } from "../hive/notes.ts";
import { writableBackendOf } from "../storage/backends/choose.ts";
import type { StorageOptions } from "../storage/backends/options.ts";
import { locate, parentOf, type Place } from "../storage/backends/place.ts";
import { listDataFiles, matcherOf } from "../storage/data-files.ts";
import { receiptGlob } from "./receipts.ts";
import type { Dataset, WriteTarget } from "./replacement.ts";

export interface WriteOptions {
  /** Whether to replace the dataset that is at the path. */
  readonly overwrite?: boolean;
  /** Whether to add to the dataset that is at the path. */
  readonly append?: boolean;
  readonly storageOptions?: StorageOptions;
}

export interface FileKind {
  /** Such as "toCsv", for messages. */
  readonly caller: string;
  /** The first names parts. A path that ends in any is one file. */
  readonly extensions: readonly string[];
  /** The glob by which the reader finds a folder's data. */
  readonly dataFiles: string;
  /** Text may be packed by gzip, and one file of it may be appended to. */
  readonly isText?: boolean;
}

export interface Destination extends WriteTarget {
  readonly isGzip: boolean;
  /** With a `*` for the part's number. */
  readonly partName: string;
}

/** Parts as we, Dask, Spark, pyarrow, Polars and DuckDB name them. A year or a date is no part's number. */
const PART = /^(part[-.]\d+[-.].*|\d+\.part|(data_\d{1,3}|[0-9a-f]{32}-\d+|0000\d{4})\.\w+(\.gz)?)$/;
const HIVE_FOLDERS = /^([^/=]+=[^/]*\/)*/;
/** What those programs leave beside the parts to describe them. */
const SUMMARIES = `{_metadata,_common_metadata,_SUCCESS,._SUCCESS.crc,${TYPE_NOTES},.part-*.crc,*=*/**/.part-*.crc}`;

/** Checks what can be checked without looking at the storage, and gives the path as it may be shown. */
export function checkDestination(path: string, options: WriteOptions): Place {
  if (options.overwrite && options.append) throw new DaskError("Choose either overwrite or append.");
  const place = locate(path, options.storageOptions);
  if (parentOf(place).path.includes("*") || basename(place.path).split("*").length > 2) {
    throw new DaskError(`Cannot write to ${quote(place.path)}. A path may have one *, in the files' own name.`);
  }
  return place;
}

/** @param isPartitioned Whether the parts go in Hive's folders. */
export async function destinationOf(
  path: string,
  kind: FileKind,
  options: WriteOptions & { readonly compression?: unknown },
  isPartitioned: boolean,
): Promise<Destination> {
  const { overwrite, append } = options;
  const place = checkDestination(path, options);
  const name = basename(place.path);
  const isPattern = name.includes("*");
  const isFolder = /[\\/]$/.test(path) || (await (await writableBackendOf(place)).find(place)) === "folder";
  const endsInGz = !isFolder && /\.gz$/i.test(name);
  const hasExtension = kind.extensions.some((extension) => name.toLowerCase().endsWith(extension));
  const isOneFile = !isPattern && !isFolder && (hasExtension || endsInGz);
  const refuse = (reason: string): never => {
    throw new DaskError(`Cannot write to ${quote(place.path)}: ${reason}.`);
  };

  if (endsInGz && !kind.isText) refuse(`${kind.caller} does not pack whole files, so the name must not end in .gz`);
  const isGzip = kind.isText === true && (endsInGz || options.compression === "gzip");
  if (isGzip && !endsInGz && (isOneFile || isPattern)) refuse("the name of a packed file must end in .gz");
  if (isOneFile && isPartitioned) refuse("partitionOn makes a folder, and this names one file");
  if (isOneFile && append && !kind.isText) refuse("append adds parts to a folder, and this names one file");

  const partName = isPattern ? name : `part.*${kind.extensions[0]}${isGzip ? ".gz" : ""}`;

  const dataset = isPattern ? patternDataset(name, isPartitioned) : folderDataset(kind, partName);
  return { place: isPattern ? parentOf(place) : place, overwrite, append, isOneFile, isGzip, partName, dataset };
}

function folderDataset({ dataFiles }: FileKind, partName: string): Dataset {
  const matches = matcherOf(dataFiles);
  return {
    list: (_, folder) => listDataFiles(folder, dataFiles),
    isOwn: (name) => matches(name) && !name.replace(HIVE_FOLDERS, "").includes("/") && PART.test(basename(name)),
    summaries: SUMMARIES,
    partName,
  };
}

/** Other datasets may share the folder, so only what the pattern matches counts. */
function patternDataset(pattern: string, isPartitioned: boolean): Dataset {
  const [before, after] = pattern.split("*");
  const glob = `${before && escapePath(before)}*${after && escapePath(after)}`;
  return {
    list: (backend, folder) => backend.list(folder, isPartitioned ? `**/${glob}` : glob, { ignoreCase: true }),
    isOwn: (name) => partNumber(pattern, name.replace(HIVE_FOLDERS, "")) !== undefined,
    summaries: isPartitioned ? `{${TYPE_NOTES},${receiptGlob(pattern)}}` : receiptGlob(pattern),
    partName: pattern,
    isPattern: true,
  };
}

function partNumber(partName: string, name: string): number | undefined {
  const [before, after] = partName.split("*");
  if (!name.startsWith(before) || !name.endsWith(after)) return undefined;
  const [, digits] = /^(?:part\.)?(\d{1,15})$/.exec(name.slice(before.length, name.length - after.length)) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

/**
 * Names new parts of one folder. The numbers are padded, since other programs sort names as text.
 * @param kept The names of the files that stay there, which the new ones follow.
 */
export function partNames(partName: string, count: number, kept: readonly string[]): string[] {
  // A packed part and a plain one are numbered alike, so that they read in the order written.
  const plain = (name: string): string => name.replace(/\.gz$/i, "");
  const first = kept.reduce((next, name) => Math.max(next, (partNumber(plain(partName), plain(name)) ?? -1) + 1), 0);
  const width = String(first + count - 1).length;
  return Array.from({ length: count }, (_, at) => partName.replace("*", String(first + at).padStart(width, "0")));
}
