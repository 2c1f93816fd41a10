// Storage to test against, all on loopback: SeaweedFS for S3, a proxy that counts and breaks requests, and a web server.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs, { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { config } from "dask-ts";

// Without credentials or a region, the AWS SDK would ask a cloud's metadata server for them.
process.env.AWS_EC2_METADATA_DISABLED = "true";
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";

const weed = process.env.WEED ?? "weed";

/** Options for a test that needs S3. In CI, such a test runs regardless, and so fails without it. */
export const needsS3 = {
  skip: Boolean(spawnSync(weed, ["version"]).error) && !process.env.CI && "NOT RUN: set WEED to SeaweedFS's program",
};

/** Serves until `close` is called. With a `key` and a `cert`, it speaks TLS. */
export async function serve(handle, tls = undefined) {
  const server = (tls ? createTlsServer(tls, handle) : createServer(handle)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { port, url: `${tls ? "https" : "http"}://127.0.0.1:${port}`, close };
}

/** Starts a service with the buckets `data` and `public`, of which anyone may read the second. */
export async function startS3() {
  const folder = mkdtempSync(join(tmpdir(), "dts-s3-"));
  const credentials = { accessKeyId: "TESTKEYID", secretAccessKey: "test-secret-key" };
  const { accessKeyId: accessKey, secretAccessKey: secretKey } = credentials;
  const identities = [
    { name: "tests", credentials: [{ accessKey, secretKey }], actions: ["Admin", "Read", "List", "Write"] },
    { name: "anonymous", actions: ["Read:public", "List:public"] },
  ];
  writeFileSync(join(folder, "s3.json"), JSON.stringify({ identities }));
  const portFlags = ["s3", "master", "volume", "filer"].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const placeholders = await Promise.all(portFlags.map(() => serve(undefined)));
  await Promise.all(placeholders.map(({ close }) => close()));
  const flags = [
    ...portFlags.map((flag, at) => `-${flag}=${placeholders[at].port}`),
    ...["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3", "-s3.port.iceberg=0"],
    ...["-dir=.", "-s3.config=s3.json", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"],
    ...["-volume.max=50", "-volume.minFreeSpace=0", "-master.volumeSizeLimitMB=1000"],
    ...["-master.raftHashicorp", "-master.electionTimeout=300ms", "-master.heartbeatInterval=100ms"],
  ];
  const server = spawn(weed, ["server", ...flags], { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  server.stderr.on("data", (chunk) => (log = (log + chunk).slice(-4000)));
  const exited = once(server, "exit");
  const kill = () => server.kill("SIGKILL");
  process.once("exit", kill);

  const endpoint = placeholders[0].url;
  const sdk = await import("@aws-sdk/client-s3");
  const settings = { endpoint, region: "us-east-1", forcePathStyle: true, requestChecksumCalculation: "WHEN_REQUIRED" };
  const client = new sdk.S3Client({ ...settings, credentials: { ...credentials }, maxAttempts: 1 });
  const put = (Key, Body, Bucket = "data") => client.send(new sdk.PutObjectCommand({ Bucket, Key, Body }));
  for (const deadline = Date.now() + 120_000; ; await sleep(200)) {
    const isUp = await client.send(new sdk.ListBucketsCommand({})).then(Boolean, () => false);
    if (isUp) break;
    if (server.exitCode !== null || Date.now() > deadline) throw new Error(`SeaweedFS did not start:\n${log}`);
  }
  for (const Bucket of ["data", "public"]) await client.send(new sdk.CreateBucketCommand({ Bucket }));
  return {
    storageOptions: { endpoint, region: "us-east-1", ...credentials },
    put,
    async get(Key) {
      const { Body } = await client.send(new sdk.GetObjectCommand({ Bucket: "data", Key }));
      return Buffer.from(await Body.transformToByteArray());
    },
    async keys(Prefix) {
      const { Contents = [] } = await client.send(new sdk.ListObjectsV2Command({ Bucket: "data", Prefix }));
      return Contents.map(({ Key }) => Key.slice(Prefix.length)).filter((key) => !key.endsWith("/"));
    },
    async unfinishedUploads() {
      return (await client.send(new sdk.ListMultipartUploadsCommand({ Bucket: "data" }))).Uploads?.length ?? 0;
    },
    async stop() {
      client.destroy();
      kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/**
 * Stands before an endpoint, keeping its `requests` and counting the `bytes` of its answers. `fault(request)` may give a
 * status to answer with, "reset", "hang", or "cut" to break off halfway through the body.
 */
export async function startProxy(endpoint) {
  const proxy = { requests: [], bytes: 0, fault: undefined };
  const server = await serve(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    proxy.requests.push({ method, url, headers });
    const fault = await proxy.fault?.(incoming);
    if (fault === "hang") return;
    if (fault === "reset") return void incoming.socket.destroy();
    if (typeof fault === "number") return void incoming.resume().on("end", () => outgoing.writeHead(fault).end());
    const forwarded = request(endpoint, { method, path: url, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers);
      answer.on("data", (chunk) => (proxy.bytes += chunk.length));
      if (fault !== "cut") return void answer.pipe(outgoing);
      answer.once("data", (chunk) => outgoing.write(chunk.subarray(0, chunk.length / 2), () => outgoing.destroy()));
    });
    incoming.pipe(forwarded).on("error", () => outgoing.destroy());
  });
  return Object.assign(proxy, server);
}

/** Answers as a usual web server does, with ranges and an ETag. */
export function sendFile(path, { headers }, response) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return void response.writeHead(404).end();
  const bytes = readFileSync(path);
  const etag = `"${stats.mtimeMs}-${stats.size}"`;
  const [, start, last] = /^bytes=(\d+)-(\d+)$/.exec(headers.range ?? "")?.map(Number) ?? [];
  if (start === undefined) return void response.writeHead(200, { etag }).end(bytes);
  if (start >= bytes.length) return void response.writeHead(416).end();
  const range = `bytes ${start}-${Math.min(last, bytes.length - 1)}/${bytes.length}`;
  response.writeHead(206, { etag, "content-range": range }).end(bytes.subarray(start, last + 1));
}

export function serveFolder(folder) {
  const pathOf = ({ url }) => join(folder, decodeURIComponent(url.split("?")[0]));
  return serve((incoming, outgoing) => sendFile(pathOf(incoming), incoming, outgoing));
}

/** How many bytes of local files `work` reads. It computes on this thread, so that all of them are seen. */
export async function bytesRead(work) {
  using _ = config.set({ scheduler: "single-threaded" });
  const { readSync } = fs;
  let bytes = 0;
  fs.readSync = (...args) => {
    const count = readSync(...args);
    // Node's own reads, as of modules, give no position.
    if (args[4] >= 0 && args[4] !== null) bytes += count;
    return count;
  };
  syncBuiltinESMExports();
  try {
    await work();
    return bytes;
  } finally {
    fs.readSync = readSync;
    syncBuiltinESMExports();
  }
}
