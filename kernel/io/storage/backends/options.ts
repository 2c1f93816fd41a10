// `storageOptions`: how to reach remote storage. No message here shows a value, since any may be a secret.
import { DaskError, unknownName } from "../../../base/errors.ts";

export interface StorageOptions {
  /** The URL of a service that speaks S3, in place of Amazon's. */
  readonly endpoint?: string;
  readonly region?: string;
  readonly accessKeyId?: string;
  readonly secretAccessKey?: string;
  readonly sessionToken?: string;
  /** A profile in AWS's configuration files. */
  readonly profile?: string;
  /** Whether to read a public bucket without credentials. */
  readonly anon?: boolean;
  readonly requesterPays?: boolean;
  /** Whether the bucket goes in the path and not in the host name. By default it does if there is an endpoint. */
  readonly forcePathStyle?: boolean;
  /** For HTTPS. They are not sent on after a redirect to another server. */
  readonly headers?: Readonly<Record<string, string>>;
  /** The names of s3fs, such as `key`, `secret` and `client_kwargs`, and the SDK's `credentials` work too. */
  readonly [alias: string]: unknown;
}

const TEXTS = ["endpoint", "region", "accessKeyId", "secretAccessKey", "sessionToken", "profile"] as const;
const FLAGS = ["anon", "requesterPays", "forcePathStyle"] as const;
const S3_OPTIONS: readonly string[] = [...TEXTS, ...FLAGS];

type S3Option = (typeof TEXTS | typeof FLAGS)[number];

export type S3Access = Pick<StorageOptions, S3Option>;

export interface HttpAccess {
  readonly search: string;
  readonly headers: [name: string, value: string][];
}

const ALIASES = new Map<string, S3Option>([
  ["key", "accessKeyId"],
  ["secret", "secretAccessKey"],
  ["token", "sessionToken"],
  ["endpointUrl", "endpoint"],
  ["regionName", "region"],
  ["awsAccessKeyId", "accessKeyId"],
  ["awsSecretAccessKey", "secretAccessKey"],
  ["awsSessionToken", "sessionToken"],
]);

/** The SDK's own credentials hold more, such as where they came from. */
export const CREDENTIALS = ["accessKeyId", "secretAccessKey", "sessionToken"] as const;

const VARIABLES_AT_START = { ...process.env };

export function s3Access(options: StorageOptions): S3Access {
  const given = new Map(flatten(options));
  given.delete("headers");
  for (const [name, value] of given) {
    if (!S3_OPTIONS.includes(name)) throw unknownName("storageOptions option", name, [...S3_OPTIONS, "headers"]);
    const type = FLAGS.some((flag) => flag === name) ? "boolean" : "string";
    if (typeof value !== type) throw new DaskError(`${name} in storageOptions must be a ${type}.`);
  }
  if (given.has("accessKeyId") !== given.has("secretAccessKey")) {
    throw new DaskError("storageOptions needs both accessKeyId and secretAccessKey, or neither.");
  }
  const namesCaller = given.has("accessKeyId") || given.has("profile");
  const access: S3Access = { ...variablesSetSinceStart(namesCaller), ...Object.fromEntries(given) };
  if (access.endpoint !== undefined && !(/^https?:\/\//i.test(access.endpoint) && URL.canParse(access.endpoint))) {
    throw new DaskError('The S3 endpoint must be a URL, such as "https://s3.example.com".');
  }
  return access;
}

function flatten(options: unknown): [string, unknown][] {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new DaskError("storageOptions, and any client_kwargs or credentials in it, must be an object.");
  }
  return Object.entries(options).flatMap(([typed, value]): [string, unknown][] => {
    const name = typed.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    if (value === undefined) return [];
    if (name === "credentials") {
      const keys = flatten(value).filter(([key]) => CREDENTIALS.some((each) => each === key));
      if (keys.length === 0) throw new DaskError("credentials in storageOptions has no accessKeyId.");
      return keys;
    }
    return name === "clientKwargs" ? flatten(value) : [[ALIASES.get(name) ?? name, value]];
  });
}

/** Workers keep the environment that they started with, so what a script has set since must travel with its files. */
function variablesSetSinceStart(namesCaller: boolean): S3Access {
  const { env } = process;
  const isSet = (name: string): boolean => env[name] !== VARIABLES_AT_START[name];
  const newest = (...names: string[]): string | undefined => env[names.find(isSet) ?? ""];
  const place = {
    endpoint: newest("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"),
    region: newest("AWS_REGION", "AWS_DEFAULT_REGION"),
  };
  if (namesCaller) return place;
  if (!["AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"].some(isSet)) return { ...place, profile: newest("AWS_PROFILE") };
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN } = env;
  return {
    ...place,
    accessKeyId: AWS_ACCESS_KEY_ID,
    secretAccessKey: AWS_SECRET_ACCESS_KEY,
    sessionToken: AWS_SESSION_TOKEN,
  };
}

export function httpHeaders(options: StorageOptions, authorization: string | undefined): HttpAccess["headers"] {
  try {
    const headers = new Headers(options.headers);
    if (authorization) headers.set("authorization", authorization);
    const entries: HttpAccess["headers"] = [];
    headers.forEach((value, name) => entries.push([name, value]));
    return entries;
  } catch {
    throw new DaskError("headers in storageOptions must map the names of HTTP headers to text of one line.");
  }
}
