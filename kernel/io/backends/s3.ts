// S3, and the services that speak its protocol. A folder is a prefix that some key has.
import {
  type _Object,
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  type ListObjectsV2Request,
  PutObjectCommand,
} from "@aws-sdk/client-s3";
import picomatch from "picomatch";
import { DaskError, quote } from "../../base/errors.ts";
import type { Listing, ListOptions, RemoteBackend, StoredFile, WritableBackend } from "./backend.ts";
import { changedFile, type Place, within } from "./place.ts";
import { addressOf, S3Error, send, sendOnce } from "./s3-client.ts";
import { abortUploads, copy } from "./s3-upload.ts";

const MOST_DELETED_AT_ONCE = 1000;
/** Enough to tell that a folder exists. Some services count empty folders among the keys that they give. */
const FIRST_FEW = 20;

export const S3: RemoteBackend & WritableBackend = {
  find,
  list,
  fetch,
  remove,

  async put(place, Body) {
    await send("write", place, (client, address) => client.send(new PutObjectCommand({ ...address, Body })));
  },

  async move(file, to) {
    await copy(file, to);
    await remove([file]);
  },

  async removeFolder(folder) {
    await remove([...(await list(folder, "**", { dot: true })).values()]);
    await abortUploads(folder);
  },
};

const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof S3Error && statuses.includes(error.status ?? 0);

const prefixOf = (key: string): string => (key === "" ? "" : `${key}/`);

async function find(place: Place): Promise<StoredFile | "folder" | undefined> {
  let refusal: unknown;
  try {
    const file = addressOf(place).Key === "" ? undefined : await head(place);
    if (file) return file;
  } catch (error) {
    // Whoever may read only what is below a prefix is refused the prefix's own name.
    if (hasStatus(error, 403)) refusal = error;
    else if (!hasStatus(error, 404)) throw error;
  }
  const { Key } = addressOf(place);
  const first = await objectsIn(place, { Prefix: prefixOf(Key), MaxKeys: FIRST_FEW }).next();
  if (!first.done || Key === "") return "folder";
  if (refusal instanceof Error && !/[*?[{]/.test(place.path)) throw refusal;
  return undefined;
}

async function head(place: Place): Promise<StoredFile | undefined> {
  const { ContentLength, ETag, ContentType } = await send("read", place, (client, address) =>
    client.send(new HeadObjectCommand(address)),
  );
  // Some programs and services keep an empty object in a folder's name.
  if (!ContentLength && ContentType?.includes("directory")) return undefined;
  return { ...place, size: ContentLength ?? 0, version: ETag ?? "" };
}

async function list(folder: Place, glob: string, { dot, ignoreCase }: ListOptions = {}): Promise<Listing> {
  const matches = picomatch(glob, { dot, nocase: ignoreCase, posix: true });
  const prefix = prefixOf(addressOf(folder).Key);
  const Prefix = prefix + (ignoreCase ? "" : glob.slice(0, glob.search(/[*?[{\\!]|$/)));
  const Delimiter = /\/|\*\*/.test(glob) ? undefined : "/";
  const listing: Listing = new Map();
  for await (const { Key = "", Size = 0, ETag = "" } of objectsIn(folder, { Prefix, Delimiter })) {
    const name = Key.slice(prefix.length);
    if (Key.endsWith("/") || !matches(name)) continue;
    listing.set(name, { ...within(folder, name), size: Size, version: ETag });
  }
  return listing;
}

/** A page may be empty although more follow. */
async function* objectsIn(folder: Place, query: Omit<ListObjectsV2Request, "Bucket">): AsyncGenerator<_Object> {
  let ContinuationToken: string | undefined;
  do {
    const page = await send("list", folder, (client, { Bucket, RequestPayer }) =>
      client.send(new ListObjectsV2Command({ Bucket, RequestPayer, ...query, ContinuationToken })),
    );
    yield* page.Contents ?? [];
    ContinuationToken = page.NextContinuationToken;
  } while (ContinuationToken);
}

async function fetch(
  file: StoredFile,
  start: number,
  end: number,
  abortSignal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  const wanted = { Range: `bytes=${start}-${end - 1}`, IfMatch: file.version || undefined };
  try {
    const { Body } = await sendOnce("read", file, (client, address) =>
      client.send(new GetObjectCommand({ ...address, ...wanted }), { abortSignal }),
    );
    return Body as AsyncIterable<Uint8Array>;
  } catch (error) {
    throw hasStatus(error, 404, 412, 416) ? changedFile(file) : error;
  }
}

/** The places are in one bucket. */
async function remove(places: readonly Place[]): Promise<void> {
  for (let start = 0; start < places.length; start += MOST_DELETED_AT_ONCE) {
    const some = places.slice(start, start + MOST_DELETED_AT_ONCE);
    const Delete = { Objects: some.map((place) => ({ Key: addressOf(place).Key })), Quiet: true };
    const { Errors = [] } = await send("remove", some[0], (client, { Bucket, RequestPayer }) =>
      client.send(new DeleteObjectsCommand({ Bucket, RequestPayer, Delete })),
    );
    if (Errors.length > 0) {
      throw new DaskError(`Cannot remove the key ${quote(Errors[0].Key ?? "")} (${Errors[0].Code}).`);
    }
  }
}
