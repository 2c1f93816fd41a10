// What HTTP and S3 allow a server to do, and few do.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { test } from "node:test";
import { db } from "dask-ts";
import { sendFile, serve } from "../support/storage.ts";
import { bagOf, lines, newFolder, save, someLines } from "./files.ts";

const many = someLines(5000);
const text = Buffer.from(`${many.join("\n")}\n`);
const path = save(join(newFolder(), "many.txt"), text);
const scheduler = "single-threaded";
const keys = { accessKeyId: "id", secretAccessKey: "secret", region: "us-east-1" };

async function urlOf(t, handle) {
  const server = await serve(handle);
  t.after(server.close);
  return server.url;
}

const inBlocks = async (url, storageOptions?) =>
  (await db.readText(url, { blocksize: "100KiB", storageOptions })).compute({ scheduler });

const rangeOf = ({ headers }) => /(\d+)-(\d+)/.exec(headers.range).slice(1).map(Number);

function sendRange(response, start, last, headers = {}) {
  const range = `bytes ${start}-${last}/${text.length}`;
  response.writeHead(206, { ...headers, "content-range": range }).end(text.subarray(start, last + 1));
}

test("a whole file in place of a range is downloaded once, unless it is another version", async (t) => {
  let [wholes, etag] = [0, 'W/"1"'];
  const url = await urlOf(t, (request, response) => {
    if (request.headers.range === "bytes=0-0") return sendRange(response, 0, 0, { etag: '"1"' });
    wholes++;
    response.writeHead(200, { etag }).end(text);
  });
  assert.deepEqual(await inBlocks(`${url}/a.txt`), many);
  assert.equal(wholes, 1);
  etag = '"2"';
  await assert.rejects(inBlocks(`${url}/a.txt`), /has changed/);
});

test("short answers are continued however many there are, and other bytes are refused", async (t) => {
  let shift = 0;
  const url = await urlOf(t, (request, response) => {
    const [start, last] = rangeOf(request);
    sendRange(response, start > 0 ? start + shift : 0, Math.min(last, start + 9000));
  });
  assert.deepEqual(await inBlocks(`${url}/a.txt`), many);
  shift = -1;
  await assert.rejects(inBlocks(`${url}/a.txt`), /other bytes/);
});

test("a URL keeps its last slash, and Retry-After is heeded", async (t) => {
  let opensAt;
  const url = await urlOf(t, (request, response) => {
    if (request.url === "/later")
      return response.writeHead(503, { "retry-after": new Date(Date.now() + 36e5).toUTCString() }).end();
    if (opensAt)
      return Date.now() < opensAt || request.url !== "/export/"
        ? response.writeHead(404).end()
        : sendFile(path, request, response);
    opensAt = Date.now() + 990;
    response.writeHead(429, { "retry-after": "1" }).end();
  });
  assert.deepEqual(await inBlocks(`${url}/export/`), many);
  await assert.rejects(lines(`${url}/later`), /tried again in 3\d{3} seconds/);
});

/** Enough of S3, in memory. `intercept` may answer a request itself, and then says so. */
async function fakeS3(t, intercept = (..._) => false) {
  const objects = new Map();
  const etagOf = (key) => `"${createHash("md5").update(objects.get(key)).digest("hex")}"`;
  const endpoint = await urlOf(t, async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, "http://host");
    const key = decodeURIComponent(pathname).split("/").slice(2).join("/");
    const body = await textOf(request.setEncoding("latin1"));
    const fail = (status, code, headers = {}) =>
      response.writeHead(status, headers).end(`<Error><Code>${code}</Code></Error>`);
    const named = Array.from(body.matchAll(/<Key>(.*?)<\/Key>/g), ([, name]) => name);
    if (intercept({ request, response, query, body, named, fail, objects })) return;
    if (query.has("delete"))
      return response.end(`<DeleteResult>${(named.forEach((name) => objects.delete(name)), "")}</DeleteResult>`);
    if (query.has("uploads")) return response.end("<ListMultipartUploadsResult></ListMultipartUploadsResult>");
    if (query.has("list-type")) {
      const prefix = query.get("prefix");
      const entries = [...objects.keys()]
        .filter((name) => name.startsWith(prefix))
        .map((name) => {
          const cut = query.has("delimiter") ? name.indexOf("/", prefix.length) + 1 : 0;
          if (cut > 0) return `<CommonPrefixes><Prefix>${name.slice(0, cut)}</Prefix></CommonPrefixes>`;
          return `<Contents><Key>${name}</Key><Size>${objects.get(name).length}</Size><ETag>${etagOf(name)}</ETag></Contents>`;
        });
      return response.end(`<ListBucketResult>${[...new Set(entries)].join("")}</ListBucketResult>`);
    }
    if (request.method === "PUT") {
      const source = request.headers["x-amz-copy-source"];
      objects.set(
        key,
        source ? objects.get(decodeURIComponent(source).replace(/^[^/]*\//, "")) : Buffer.from(body, "latin1"),
      );
      return response.end(source && "<CopyObjectResult></CopyObjectResult>");
    }
    if (!objects.has(key)) return fail(404, "NoSuchKey");
    // It ignores Range and If-Match.
    response.writeHead(200, { etag: etagOf(key), "content-length": objects.get(key).length }).end(objects.get(key));
  });
  const storageOptions = { endpoint, ...keys };
  const read = (name = "out") => inBlocks(`s3://data/${name}`, storageOptions);
  const write = (items, options = {}, name = "out") =>
    bagOf(items).toTextFiles(`s3://data/${name}`, { storageOptions, scheduler, ...options });
  return { objects, storageOptions, read, write };
}

test("an S3 service that ignores Range and If-Match gives the right bytes or an error", async (t) => {
  const { objects, read, storageOptions } = await fakeS3(t);
  objects.set("a.txt", text).set("b.txt", Buffer.from("old"));
  assert.deepEqual(await read("a.txt"), many);
  const bag = await db.readText("s3://data/b.txt", { storageOptions });
  objects.set("b.txt", Buffer.from("new"));
  await assert.rejects(bag.compute({ scheduler }), /has changed/);
});

test("a bucket's own region is asked for once", async (t) => {
  let redirects = 0;
  const { objects, read } = await fakeS3(t, ({ request, fail }) => {
    if (request.headers.authorization.includes("/eu-north-1/")) return false;
    return ++redirects && fail(301, "PermanentRedirect", { "x-amz-bucket-region": "eu-north-1" });
  });
  objects.set("out/a.txt", text);
  assert.deepEqual(await read(), many);
  assert.equal(redirects, 1);
});

test("credentials that have expired are named, and those that are renewed are used", async (t) => {
  let valid = "first";
  const { objects, storageOptions } = await fakeS3(
    t,
    ({ request, fail }) => request.headers["x-amz-security-token"] !== valid && fail(400, "ExpiredToken"),
  );
  objects.set("a.txt", Buffer.from("a"));
  const file = join(newFolder(), "credentials");
  const renew = () =>
    save(file, `[work]\naws_access_key_id=id\naws_secret_access_key=key\naws_session_token=${valid}\n`);
  process.env.AWS_SHARED_CREDENTIALS_FILE = renew();
  t.after(() => delete process.env.AWS_SHARED_CREDENTIALS_FILE);
  const options = { storageOptions: { endpoint: storageOptions.endpoint, region: "us-east-1", profile: "work" } };
  const bag = await db.readText("s3://data/a.txt", options);
  valid = "second";
  await assert.rejects(db.readText("s3://data/a.txt", options), /ExpiredToken.*have expired/);
  renew();
  assert.deepEqual(await bag.compute({ scheduler }), ["a"]);
});

test("a bucket that lists only whole folders is read and written", async (t) => {
  const { read, write } = await fakeS3(
    t,
    ({ query, fail }) => /[^/]$/.test(query.get("prefix") ?? "") && fail(400, "InvalidRequest"),
  );
  await write(["a", "b"], {}, "day-1/x-*.txt");
  await write(["c"], { overwrite: true }, "day-1/x-*.txt");
  await write(["d"], {}, "other/x-*.txt");
  assert.deepEqual([await read("day-*/*.txt"), await read("day-1/x-*")], [["c"], ["c"]]);
});

test("DeleteObjects has Content-MD5, and a key that fails is tried again", async (t) => {
  const failed = new Set();
  const { objects, read, write } = await fakeS3(t, ({ request: { headers }, response, query, body, named, fail }) => {
    if (!query.has("delete")) return false;
    if (headers["content-md5"] !== createHash("md5").update(body).digest("base64"))
      return fail(400, "MissingContentMD5");
    if (headers["x-amz-checksum-crc32"]) return fail(501, "NotImplemented");
    if (named.length > 1 || failed.has(named[0])) return false;
    failed.add(named[0]);
    return response.end(`<DeleteResult><Error><Key>${named[0]}</Key><Code>InternalError</Code></Error></DeleteResult>`);
  });
  await write(["a", "b"]);
  await write(["c"], { overwrite: true });
  assert.deepEqual([await read(), [...objects.keys()]], [["c"], ["out/part.0.txt"]]);
});

test("whenever removals begin to fail, the old data is read as soon as they work again", async (t) => {
  let left = Infinity;
  const { read, write } = await fakeS3(
    t,
    ({ query, fail }) => query.has("delete") && left-- <= 0 && fail(403, "AccessDenied"),
  );
  await write(["old 0", "old 1"]);
  // The probe, two old parts, the list, three new parts and the marker.
  for (let allowed = 0; allowed < 8; allowed++) {
    left = allowed;
    await assert.rejects(write(["a", "b", "c"], { overwrite: true }), /AccessDenied/);
    if (allowed > 0) left = Infinity;
    assert.deepEqual(await read(), ["old 0", "old 1"]);
    left = Infinity;
    await write(["old 0", "old 1"], { overwrite: true });
  }
  left = 0;
  await write(["one"], {}, "one.txt");
  assert.deepEqual(await read("one.txt"), ["one"]);
});
