// Reads from a web server: by range if it allows that, and otherwise from a copy that is downloaded once.
// Only GET is used, since many servers and all signed URLs refuse HEAD.
import { DaskError, quote } from "../../../base/errors.ts";
import type { ContentRange, RemoteBackend, StoredFile } from "./backend.ts";
import { download } from "./download.ts";
import type { HttpAccess } from "./options.ts";
import { changedFile, type Place } from "./place.ts";
import {
  codeOf,
  isSameVersion,
  isTransientStatus,
  parseContentRange,
  StopWatcher,
  Transient,
  withRetries,
} from "./requests.ts";

const MOST_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];

export const HTTP: RemoteBackend = {
  find,

  list(folder) {
    return Promise.reject(new DaskError(`${quote(folder.path)} cannot be listed. Name each file on a web server.`));
  },

  async fetch(file, start, end, signal) {
    const response = await get(file, file.copy ? undefined : `${start}-${end - 1}`, signal);
    const discard = (): void => void response.body?.cancel().catch(() => {});
    // The version of a downloaded file is a hash of its contents, which the caller compares.
    if (response.ok && (file.copy || isSameVersion(versionOf(response), file.version))) {
      return { body: bodyOf(response), range: rangeOf(response), discard };
    }
    discard();
    throw changedFile(file);
  },
};

async function find(place: Place): Promise<StoredFile | undefined> {
  using stop = new StopWatcher();
  const { signal } = stop;
  return await withRetries(async () => {
    const response = await get(place, "0-0", signal);
    if (response.status === 200) return await downloadWhole(place, response);
    await response.body?.cancel();
    if (isAbsent(response)) return undefined;
    const range = rangeOf(response);
    // The time keeps a copy that was made for an earlier reader from being used, where no version would.
    if (range?.start === 0 && range.size)
      return { ...place, size: range.size, version: versionOf(response), foundAt: Date.now() };
    const whole = await get(place, undefined, signal);
    if (whole.status !== 200) throw changedFile(place);
    return await downloadWhole(place, whole);
  }, signal);
}

const bodyOf = ({ body }: Response): AsyncIterable<Uint8Array> => body as unknown as AsyncIterable<Uint8Array>;

function downloadWhole(place: Place, response: Response): Promise<StoredFile> {
  const { headers } = response;
  return download(
    place,
    bodyOf(response),
    Number(headers.get("content-length") ?? Infinity),
    headers.has("content-encoding"),
  );
}

const isAbsent = ({ status }: Response): boolean => status === 404 || status === 410;

/** A range of an encoded body is no range of the file. */
function rangeOf({ status, headers }: Response): ContentRange | undefined {
  if (status !== 206) return undefined;
  const isPlain = (headers.get("content-encoding") ?? "identity") === "identity";
  return parseContentRange((isPlain && headers.get("content-range")) || "");
}

function versionOf({ headers }: Response): string {
  return headers.get("etag") ?? headers.get("last-modified") ?? "";
}

/** Redirects are followed here, since `fetch` would hand most of the user's headers to any server. */
async function get(place: Place, range: string | undefined, signal: AbortSignal): Promise<Response> {
  const access = place.access as HttpAccess;
  const { origin } = new URL(place.path);
  const failure = (reason: string): string => `Cannot read ${quote(place.path)}: ${reason}.`;
  let url = new URL(place.path + access.search);
  for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
    const headers = new Headers(url.origin === origin ? access.headers : []);
    if (range) headers.set("range", `bytes=${range}`);
    const response = await fetch(url, { headers, signal, redirect: "manual" }).catch((error: unknown) => {
      const code = codeOf(error);
      if (/CERT|VERIFY/.test(code)) {
        const advice = "If your own authority signed it, name that one's certificate in NODE_EXTRA_CA_CERTS";
        throw new DaskError(failure(`the server's certificate is not trusted (${code}). ${advice}`));
      }
      const message = failure(`the request failed (${code})`);
      throw /^(E(?!RR_|NOTFOUND)|UND_)/.test(code) ? new Transient(message) : new DaskError(message);
    });
    const { status } = response;
    if (status === 200 || status === 206 || status === 416 || isAbsent(response)) return response;
    await response.body?.cancel();
    const location = response.headers.get("location");
    if (!REDIRECTS.includes(status) || location === null || !URL.canParse(location, url.href)) {
      const message = failure(`the server answered ${status}`);
      throw isTransientStatus(status)
        ? new Transient(message, response.headers.get("retry-after"))
        : new DaskError(message);
    }
    const next = new URL(location, url);
    if (next.protocol !== "https:" && next.protocol !== url.protocol) {
      throw new DaskError(failure(`it redirects to ${next.protocol}, which is not as safe`));
    }
    url = next;
  }
  throw new DaskError(failure(`it redirects more than ${MOST_REDIRECTS} times`));
}
