// S3, and the services that speak its protocol. A folder is a prefix that some key has.
import type { Readable } from "node:stream";
import {
  type _Object,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  type ListObjectsV2Output,
  type ListObjectsV2Request,
  PutObjectCommand,
} from "@aws-sdk/client-s3";
import picomatch from "picomatch";
import type { Answer, Listing, ListOptions, RemoteBackend, StoredFile, WritableBackend } from "./backend.ts";
import { changedFile, type Place, within } from "./place.ts";
import { isSameVersion, parseContentRange } from "./requests.ts";
import { addressOf, S3Error, send, sendOnce } from "./s3-client.ts";
import { remove } from "./s3-remove.ts";
import { abortUploads, copy } from "./s3-upload.ts";

/** Enough to tell that a folder exists. Some services count empty folders among the keys that they give. */
const FIRST_FEW = 20;
/** How directory buckets and their access points are named. */
const DIRECTORY_BUCKET = /--xa?-s3$/;

export const S3: RemoteBackend & WritableBackend = {
  find,
  list,
  fetch,
  remove,
  publish: copy,

  async put(place, Body) {
    const input = { ...addressOf(place), Body, ContentLength: Buffer.byteLength(Body) };
    await send("write", place, (client) => client.send(new PutObjectCommand(input)));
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
    // Whoever may read only what is below a prefix is refused the prefix's own name. And only a listing says why, as when
    // credentials have expired.
    if (hasStatus(error, 400, 403)) refusal = error;
    else if (!hasStatus(error, 404)) throw error;
  }
  const { Key } = addressOf(place);
  const first = await objectsIn(place, { Prefix: prefixOf(Key), MaxKeys: FIRST_FEW }).next();
  if (!first.done || Key === "") return "folder";
  if (refusal instanceof Error && !/[*?[{]/.test(place.path)) throw refusal;
  return undefined;
}

async function head(place: Place): Promise<StoredFile | undefined> {
  const { ContentLength, ETag, ContentType, LastModified } = await send("read", place, (client, address) =>
    client.send(new HeadObjectCommand(address)),
  );
  // Some programs and services keep an empty object in a folder's name.
  if (!ContentLength && ContentType?.includes("directory")) return undefined;
  return { ...place, size: ContentLength ?? 0, version: ETag ?? "", modifiedAt: LastModified?.getTime() };
}

async function list(folder: Place, glob: string, { dot, ignoreCase, isWanted }: ListOptions = {}): Promise<Listing> {
  const matches = picomatch(glob, { dot, nocase: ignoreCase, posix: true });
  const prefix = prefixOf(addressOf(folder).Key);
  const Prefix = prefix + (ignoreCase ? "" : glob.slice(0, glob.search(/[*?[{\\!]|$/)));
  const Delimiter = /\/|\*\*/.test(glob) ? undefined : "/";
  const listing: Listing = new Map();
  for await (const { Key = "", Size = 0, ETag = "", LastModified } of objectsBeginning(folder, Prefix, Delimiter)) {
    const name = Key.slice(prefix.length);
    if (Key.endsWith("/") || !matches(name) || isWanted?.(name) === false) continue;
    listing.set(name, { ...within(folder, name), size: Size, version: ETag, modifiedAt: LastModified?.getTime() });
  }
  return listing;
}

/** A directory bucket takes only prefixes that end in "/", so there more is listed, but no folder that cannot match. */
async function* objectsBeginning(folder: Place, Prefix: string, Delimiter?: string): AsyncGenerator<_Object, void> {
  const whole = Prefix.slice(0, Prefix.lastIndexOf("/") + 1);
  if (whole === Prefix) return yield* objectsIn(folder, { Prefix, Delimiter });
  try {
    if (!DIRECTORY_BUCKET.test(addressOf(folder).Bucket)) return yield* objectsIn(folder, { Prefix, Delimiter });
  } catch (error) {
    // Behind a gateway, such a bucket may have any name.
    if (!hasStatus(error, 400, 501)) throw error;
  }
  for await (const { Contents = [], CommonPrefixes = [] } of pagesOf(folder, { Prefix: whole, Delimiter: "/" })) {
    yield* Contents;
    for (const below of Delimiter ? [] : CommonPrefixes) {
      if (below.Prefix?.startsWith(Prefix)) yield* objectsIn(folder, below);
    }
  }
}

type Query = Omit<ListObjectsV2Request, "Bucket">;

async function* objectsIn(folder: Place, query: Query): AsyncGenerator<_Object, void> {
  for await (const { Contents = [] } of pagesOf(folder, query)) yield* Contents;
}

/** A page may be empty although more follow. */
async function* pagesOf(folder: Place, query: Query): AsyncGenerator<ListObjectsV2Output> {
  let ContinuationToken: string | undefined;
  do {
    const page = await send("list", folder, (client, { Bucket, RequestPayer }) =>
      client.send(new ListObjectsV2Command({ Bucket, RequestPayer, ...query, ContinuationToken })),
    );
    yield page;
    ContinuationToken = page.NextContinuationToken;
  } while (ContinuationToken);
}

async function fetch(file: StoredFile, start: number, end: number, abortSignal: AbortSignal): Promise<Answer> {
  const wanted = { Range: `bytes=${start}-${end - 1}`, IfMatch: file.version || undefined };
  const { Body, ContentRange, ETag } = await sendOnce("read", file, (client, address) =>
    client.send(new GetObjectCommand({ ...address, ...wanted }), { abortSignal }),
  ).catch((error: unknown) => {
    throw hasStatus(error, 404, 412, 416) ? changedFile(file) : error;
  });
  const body = Body as Readable;
  // A server may ignore If-Match, as it may Range.
  if (ETag && file.version && !isSameVersion(ETag, file.version)) {
    body.destroy();
    throw changedFile(file);
  }
  return { body, range: ContentRange ? parseContentRange(ContentRange) : undefined, discard: () => body.destroy() };
}
