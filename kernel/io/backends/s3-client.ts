// Sends requests through the AWS SDK. Its errors can quote keys, so only their names get out of this file.
import { S3Client, type S3ClientConfig, type S3ServiceException } from "@aws-sdk/client-s3";
import { DaskError, quote } from "../../base/errors.ts";
import type { S3Access } from "./options.ts";
import type { Place } from "./place.ts";
import { codeOf, isTransientStatus, Transient, withRetries } from "./requests.ts";

export class S3Error extends DaskError {
  constructor(
    message: string,
    readonly status: number | undefined,
    readonly code: string,
  ) {
    super(message);
  }
}

export interface Address {
  readonly Bucket: string;
  readonly Key: string;
  readonly RequestPayer?: "requester";
}

export type Request<T> = (client: S3Client, address: Address) => Promise<T>;

const CONNECTION_TIMEOUT_MS = 10_000;
const SILENCE_TIMEOUT_MS = 120_000;

const TRANSIENT_CODES = /^(E[A-Z_]+|TimeoutError|RequestTimeout|RequestTimeTooSkewed|InternalError|SlowDown)$/;

const clients = new Map<string, Promise<S3Client>>();

export function addressOf({ path, access }: Place): Address {
  const [Bucket, ...key] = path.slice("s3://".length).split("/");
  return { Bucket, Key: key.join("/"), RequestPayer: (access as S3Access).requesterPays ? "requester" : undefined };
}

/** @param verb What is being done, for the message. */
export function send<T>(verb: string, place: Place, request: Request<T>, signal?: AbortSignal): Promise<T> {
  return withRetries(() => sendOnce(verb, place, request), signal);
}

export async function sendOnce<T>(verb: string, place: Place, request: Request<T>): Promise<T> {
  const key = JSON.stringify(place.access);
  if (!clients.has(key)) clients.set(key, connect(place.access as S3Access));
  try {
    return await request(await (clients.get(key) as Promise<S3Client>), addressOf(place));
  } catch (error) {
    const status = (error as Partial<S3ServiceException>).$metadata?.httpStatusCode;
    const code = codeOf(error);
    const message = `Cannot ${verb} ${quote(place.path)}: ${explain(code, status)}`;
    const isTransient = isTransientStatus(status ?? 0) || TRANSIENT_CODES.test(code);
    throw isTransient ? new Transient(message) : new S3Error(message, status, code);
  }
}

function explain(code: string, status: number | undefined): string {
  if (code === "CredentialsProviderError") {
    return "no AWS credentials were found. Give them in storageOptions, or { anon: true } there for a public bucket.";
  }
  if (code === "NoSuchBucket") return "there is no such bucket.";
  if (status === undefined) return `the request failed (${code}). Check the endpoint and the network.`;
  const answer = `the server answered ${status}${/^(?!Unknown)[A-Za-z]{1,40}$/.test(code) ? ` (${code})` : ""}.`;
  return status === 401 || status === 403 ? `${answer} Check the credentials and what they may do.` : answer;
}

async function connect(access: S3Access): Promise<S3Client> {
  const { endpoint, region, profile, accessKeyId, secretAccessKey, sessionToken, anon, forcePathStyle } = access;
  const { env } = process;
  const config: S3ClientConfig = {
    endpoint,
    profile,
    region: region ?? env.AWS_REGION ?? env.AWS_DEFAULT_REGION,
    forcePathStyle: forcePathStyle ?? Boolean(endpoint ?? env.AWS_ENDPOINT_URL_S3 ?? env.AWS_ENDPOINT_URL),
    followRegionRedirects: true,
    // Our own retries also cover a body that breaks off, and heed Stop.
    maxAttempts: 1,
    // Many other services that speak S3 refuse the SDK's optional checksums.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: { connectionTimeout: CONNECTION_TIMEOUT_MS, socketTimeout: SILENCE_TIMEOUT_MS },
  };
  if (anon) {
    config.credentials = { accessKeyId: "", secretAccessKey: "" };
    config.signer = { sign: (request) => Promise.resolve(request) };
  } else if (accessKeyId && secretAccessKey) {
    config.credentials = { accessKeyId, secretAccessKey, sessionToken };
  }
  const client = new S3Client(config);
  // With no region configured anywhere, any will do: S3 redirects to the bucket's own.
  return await client.config.region().then(
    () => client,
    () => new S3Client({ ...config, region: "us-east-1" }),
  );
}
