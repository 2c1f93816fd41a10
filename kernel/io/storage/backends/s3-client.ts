// Sends requests through the AWS SDK. Its errors can quote keys, so only their names get out of this file.
import { S3Client, type S3ClientConfig, type S3ServiceException } from "@aws-sdk/client-s3";
import { DaskError, quote } from "../../../base/errors.ts";
import { getOrInsert } from "../../../base/maps.ts";
import { CREDENTIALS, type S3Access } from "./options.ts";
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

export const isTransientCode = (code: string): boolean =>
  /^(E[A-Z_]+|TimeoutError|RequestTimeout|RequestTimeTooSkewed|InternalError|ServiceUnavailable|SlowDown|OperationAborted)$/.test(
    code,
  );

/** An answer to HEAD has no body, so its status is all that shows that credentials were refused. */
const REFUSALS = [400, 401, 403];

type Failure = Partial<S3ServiceException> & { readonly Region?: string };

const clients = new Map<string, Promise<S3Client>>();
/** The regions that buckets have named as their own, by endpoint and bucket. */
const regions = new Map<string, string>();

export function addressOf({ path, access }: Place): Address {
  const [Bucket, ...key] = path.slice("s3://".length).split("/");
  return { Bucket, Key: key.join("/"), RequestPayer: (access as S3Access).requesterPays ? "requester" : undefined };
}

/** @param verb What is being done, for the message. */
export function send<T>(verb: string, place: Place, request: Request<T>, signal?: AbortSignal): Promise<T> {
  return withRetries(() => sendOnce(verb, place, request), signal);
}

export async function sendOnce<T>(verb: string, place: Place, request: Request<T>): Promise<T> {
  try {
    return await sendCorrecting(place, request);
  } catch (error) {
    const { $metadata, $response } = error as Failure;
    const status = $metadata?.httpStatusCode;
    const code = codeOf(error);
    const message = `Cannot ${verb} ${quote(place.path)}: ${explain(code, status)}`;
    const isTransient = isTransientStatus(status ?? 0) || isTransientCode(code);
    throw isTransient ? new Transient(message, $response?.headers["retry-after"]) : new S3Error(message, status, code);
  }
}

/** Sends the request again if the bucket names another region, or if the credentials have been renewed meanwhile. */
async function sendCorrecting<T>(place: Place, request: Request<T>, corrections = 2): Promise<T> {
  const [access, address] = [place.access as S3Access, addressOf(place)];
  const bucket = `${access.endpoint} ${address.Bucket}`;
  const located = { ...access, region: regions.get(bucket) ?? access.region };
  const client = await getOrInsert(clients, JSON.stringify(located), () => connect(located));
  const { config } = client;
  const used = await config.credentials();
  try {
    return await request(client, address);
  } catch (error) {
    const { $metadata, $response, Region } = error as Failure;
    const status = $metadata?.httpStatusCode ?? 0;
    const region = $response?.headers["x-amz-bucket-region"] ?? Region;
    if (corrections === 0) throw error;
    if (region && [301, 307, 400].includes(status) && region !== (await config.region())) regions.set(bucket, region);
    else if (!REFUSALS.includes(status)) throw error;
    else {
      const now = await config.credentials({ forceRefresh: true }).catch(() => used);
      if (CREDENTIALS.every((key) => now[key] === used[key])) throw error;
    }
    return await sendCorrecting(place, request, corrections - 1);
  }
}

function explain(code: string, status: number | undefined): string {
  if (code === "CredentialsProviderError") {
    return "no AWS credentials were found. Give them in storageOptions, or { anon: true } there for a public bucket.";
  }
  if (code === "NoSuchBucket") return "there is no such bucket.";
  if (status === undefined) return `the request failed (${code}). Check the endpoint and the network.`;
  const answer = `the server answered ${status}${/^(?!Unknown)[A-Za-z]{1,40}$/.test(code) ? ` (${code})` : ""}.`;
  if (/^(ExpiredToken|InvalidToken|TokenRefreshRequired)$/.test(code)) {
    return `${answer} The credentials have expired. Renew them, and if the script gave them, call the reader again.`;
  }
  const isRefused = status === 401 || status === 403 || (status === 400 && code.startsWith("Unknown"));
  return isRefused ? `${answer} Check the credentials, whether they have expired, and what they may do.` : answer;
}

async function connect(access: S3Access): Promise<S3Client> {
  const { endpoint, region, profile, accessKeyId, secretAccessKey, sessionToken, anon, forcePathStyle } = access;
  const { env } = process;
  const config: S3ClientConfig & { ignoreCache: boolean } = {
    endpoint,
    profile,
    region: region ?? env.AWS_REGION ?? env.AWS_DEFAULT_REGION,
    forcePathStyle: forcePathStyle ?? Boolean(endpoint ?? env.AWS_ENDPOINT_URL_S3 ?? env.AWS_ENDPOINT_URL),
    // The SDK would otherwise read `~/.aws` once, and never see credentials that are renewed there.
    ignoreCache: true,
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
