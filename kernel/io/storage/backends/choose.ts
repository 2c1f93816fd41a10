// Remote backends load on first use, to keep the AWS SDK out of every start-up.
import { DaskError, quote } from "../../../base/errors.ts";
import type { Backend, RemoteBackend, WritableBackend } from "./backend.ts";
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
