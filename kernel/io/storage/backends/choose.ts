// Remote backends load on first use, to keep the AWS SDK out of every start-up.
import { DaskError, quote } from "../../../base/errors.ts";
import type { Backend, Listing, ListOptions, RemoteBackend, WritableBackend } from "./backend.ts";
import { isRefusal } from "./busy.ts";
import { LOCAL } from "./local.ts";
import { type Place, storageOf } from "./place.ts";

export async function backendOf(place: Place): Promise<Backend> {
  return storageOf(place) === "local" ? LOCAL : await remoteBackendOf(place);
}

export async function remoteBackendOf(place: Place): Promise<RemoteBackend> {
  return storageOf(place) === "s3" ? (await import("./s3.ts")).S3 : (await import("./http.ts")).HTTP;
}

export async function writableBackendOf(place: Place): Promise<WritableBackend> {
  if (storageOf(place) === "http") throw new DaskError(`Cannot write to ${quote(place.path)}. Write to a disk or S3.`);
  return storageOf(place) === "s3" ? (await import("./s3.ts")).S3 : LOCAL;
}

/** For a look at what lies beside some files. Whoever may read those may not be allowed to list the folder. */
export async function listIfAllowed(folder: Place, glob: string, options?: ListOptions): Promise<Listing> {
  try {
    return await (await backendOf(folder)).list(folder, glob, options);
  } catch (error) {
    if (isRefusal(error) || (error as { status?: number }).status === 403) return new Map();
    throw error;
  }
}
