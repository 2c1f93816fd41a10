// Splits what the user typed into a path that is safe to show and the secrets that reach it.
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { unescape } from "node:querystring";
import { fileURLToPath } from "node:url";
import { DaskError, quote } from "../../../base/errors.ts";
import { type HttpAccess, httpHeaders, type S3Access, s3Access, type StorageOptions } from "./options.ts";

export interface Place {
  /** An absolute path, or a URL without its password and query. */
  readonly path: string;
  /** Never shown, and never part of a name or token. */
  readonly access?: S3Access | HttpAccess;
}

const SCHEME = /^([a-z][a-z\d+.-]+):\/\//i;

export function storageOf({ path }: Place): "local" | "s3" | "http" {
  return path.startsWith("s3://") ? "s3" : /^https?:\/\//.test(path) ? "http" : "local";
}

export function locate(path: string, options?: StorageOptions): Place {
  return locateAll([path], options)[0];
}

/** The paths may mix backends. Each option must be of use to one of them. */
export function locateAll(paths: readonly string[], options: StorageOptions = {}): Place[] {
  const places = paths.map((path) => placeOf(path, options));
  for (const [name, value] of Object.entries(options)) {
    const [storage, example] = name === "headers" ? ["http", "an https://"] : ["s3", "an s3://"];
    if (value !== undefined && !places.some((place) => storageOf(place) === storage))
      throw new DaskError(`${name} in storageOptions goes only with ${example} URL. Leave it out here.`);
  }
  return places;
}

function placeOf(path: string, options: StorageOptions): Place {
  if (path === "") throw new DaskError("Expected a path, not empty text.");
  const scheme = SCHEME.exec(path)?.[1].toLowerCase();
  switch (scheme) {
    case undefined:
      return { path: resolve(path.replace(/^~(?=$|[\\/])/, homedir)) };
    case "file":
      return { path: resolve(fileURLToPath(path)) };
    case "s3":
    case "s3a":
      return { path: s3Path(path.replace(SCHEME, "")), access: s3Access(options) };
    case "http":
    case "https":
      return locateUrl(path, options);
    default:
      throw new DaskError(`${scheme}:// is not supported. Give a local path, or an s3:// or https:// URL.`);
  }
}

function s3Path(bucketAndKey: string): string {
  if (/^[\w.-]+(\/|$)/.test(bucketAndKey)) return `s3://${bucketAndKey.replace(/\/$/, "")}`;
  throw new DaskError("An S3 URL begins with a bucket's name, as in s3://bucket/key. Keys go in storageOptions.");
}

function locateUrl(text: string, options: StorageOptions): Place {
  if (!URL.canParse(text)) throw new DaskError("The URL is not valid. Percent-encode any / or # in its password.");
  const { origin, pathname, search, username, password } = new URL(text);
  const login = Buffer.from(unescape(`${username}:${password}`)).toString("base64");
  const headers = httpHeaders(options, username || password ? `Basic ${login}` : undefined);
  return { path: origin + pathname, access: { search, headers } };
}

/** @param name Relative, with "/" between its parts. */
export function within(folder: Place, name: string): Place {
  if (storageOf(folder) === "local") return { path: join(folder.path, name) };
  return { path: `${folder.path}/${name}`, access: folder.access };
}

/** The reverse of `within`. A place's own name is empty, and one that lies elsewhere has none. */
export function nameWithin(folder: Place, { path }: Place): string | undefined {
  const [top, inner] = [folder.path, path].map((each) => `${each.replaceAll(sep, "/").replace(/\/$/, "")}/`);
  return inner.startsWith(top) ? inner.slice(top.length, -1) : undefined;
}

/** The parent of a disk's root, a bucket or a server is itself. */
export function parentOf(place: Place): Place {
  if (storageOf(place) === "local") return { path: resolve(place.path, "..") };
  return { path: place.path.replace(/(?<=:\/\/.+)\/[^/]*$/, ""), access: place.access };
}

export function changedFile({ path }: Place): DaskError {
  return new DaskError(`${quote(path)} has changed since it was opened. Call its reader again.`);
}
