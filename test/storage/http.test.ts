import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inspect, promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { db, dd } from "dask-ts";
import fc from "fast-check";
import { listFiles, openFile, readFile } from "../../kernel/io/storage/storage.ts";
import { sendFile, serve, serveFolder, startProxy } from "../support/storage.ts";
import { bagOf, lines, newFolder, rowsOf, save, someLines } from "./files.ts";

const run = promisify(execFile);
const folder = newFolder();
const many = someLines(30_000);
const text = Buffer.from(`${many.join("\n")}\n`);
const path = save(join(folder, "many.txt"), text);

async function started(t, starting) {
  const server = await starting;
  t.after(server.close);
  return server;
}

const proxied = async (t) => started(t, startProxy((await started(t, serveFolder(folder))).url));

test("blocks are read by range, with GET alone", async (t) => {
  const proxy = await proxied(t);
  assert.deepEqual(await lines(`${proxy.url}/many.txt`, { blocksize: "1MiB" }), many);
  assert.ok(proxy.requests.every(({ method, headers }) => method === "GET" && headers.range));
  assert.ok(proxy.bytes < 1.01 * text.length);
  save(join(folder, "empty.txt"), "");
  assert.deepEqual(await lines(`${proxy.url}/empty.txt`), []);
  await dd.fromColumns({ n: [1, 2] }).toParquet(join(folder, "k=7/n.parquet"));
  assert.deepEqual((await rowsOf(dd.readParquet(`${proxy.url}/k=7/n.parquet`))).at(1), { n: 2, k: 7 });
});

test("a server is read over TLS only if its certificate is trusted, and may not redirect to plain HTTP", async (t) => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(newFolder(), name));
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"];
  const kind = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"];
  await run("openssl", ["req", "-x509", ...kind, ...subject, "-keyout", key, "-out", cert]);
  const plain = await started(t, serveFolder(folder));
  const handle = (request, response) =>
    request.url === "/moved.txt"
      ? response.writeHead(302, { location: `${plain.url}/many.txt` }).end()
      : sendFile(path, request, response);
  const { url } = await started(t, serve(handle, { key: readFileSync(key), cert: readFileSync(cert) }));
  await assert.rejects(lines(`${url}/many.txt`), /certificate is not trusted .*NODE_EXTRA_CA_CERTS/);

  const script = `
    import { db } from "dask-ts";
    const bag = await db.readText("${url}/many.txt", { blocksize: "64KiB" });
    console.log(await bag.count().compute());
    await db.readText("${url}/moved.txt").catch((error) => console.log(error.message));`;
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: cert };
  const { stdout } = await run(process.execPath, ["--input-type=module", "--eval", script], { env });
  assert.match(stdout, /^30000\n.* redirects to http:, which is not as safe/);
});

test("any reads give the file's bytes, whatever ranges were announced", async (t) => {
  const [file] = await listFiles(`${(await started(t, serveFolder(folder))).url}/many.txt`, "");
  const range = fc.tuple(fc.nat(text.length + 9), fc.oneof(fc.nat(3000), fc.nat(2_000_000)));
  const property = fc.asyncProperty(fc.array(range), fc.array(range), fc.boolean(), async (said, reads, isAtOnce) => {
    using reader = openFile(file);
    for (const [start, length] of said) reader.willRead(start, start + length);
    const check = async ([start, length]) => {
      const target = Buffer.alloc(length);
      const count = await reader.read(target, start);
      assert.ok(target.subarray(0, count).equals(text.subarray(start, start + length)));
    };
    if (isAtOnce) await Promise.all([...said, ...reads].map(check));
    else for (const each of [...reads, ...said]) await check(each);
  });
  await fc.assert(property, { seed: 7, numRuns: 15 });
});

test("ranges that are read in turns are fetched once, and nothing between them is", async (t) => {
  const proxy = await proxied(t);
  using reader = openFile((await listFiles(`${proxy.url}/many.txt`, ""))[0]);
  const starts = [0, 1_000_000, 2_000_000];
  for (const start of starts) reader.willRead(start, start + 700_000);
  for (let at = 0; at < 700_000; at += 1000)
    for (const start of starts) await reader.read(Buffer.alloc(1000), start + at);
  assert.equal(proxy.bytes, 1 + 3 * 700_000);
  assert.equal(proxy.requests.length, 1 + 3 * 2);
});

for (const [name, answer] of Object.entries({
  "many.txt": (response) => response.end(text),
  "no-length.txt": (response) => response.write(text, () => response.end()),
  "encoded.txt": (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(text)),
  "encoded.txt.gz": (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(text)),
  "packed.txt.gz": (response) => response.end(gzipSync(text)),
})) {
  test(`${name} from a server without ranges is downloaded once`, async (t) => {
    let requests = 0;
    const { url } = await started(
      t,
      serve((_, response) => (requests++, answer(response))),
    );
    assert.deepEqual(await lines(`${url}/${name}`, { blocksize: "1MiB" }), many);
    assert.equal(requests, 1);
  });
}

test("a machine that lacks the download makes its own, if the contents are the same", async (t) => {
  let body = "first";
  const { url } = await started(
    t,
    serve((_, response) => response.end(body)),
  );
  const [file] = await listFiles(`${url}/a.txt`, "");
  rmSync(file.copy);
  body = "other";
  await assert.rejects(readFile(file), /has changed/);
  body = "first";
  assert.equal(String(await readFile(file)), "first");
});

test("broken answers are tried again, and a file that changes between two reads is an error", async (t) => {
  const proxy = await proxied(t);
  let count = 0;
  proxy.fault = () => [503, undefined, "cut", "reset", 429][count++];
  assert.deepEqual(await lines(`${proxy.url}/many.txt`), many);
  const changing = save(join(folder, "changing.txt"), text);
  proxy.fault = ({ headers }) => void (headers.range.startsWith("bytes=0-") || save(changing, text));
  await assert.rejects(lines(`${proxy.url}/changing.txt`), /changing\.txt" has changed/);
});

test("a download that breaks off is never taken for the file", async (t) => {
  const whole = await started(
    t,
    serve((_, response) => response.end(text)),
  );
  const proxy = await started(t, startProxy(whole.url));
  proxy.fault = () => (proxy.requests.length === 1 ? "cut" : undefined);
  assert.deepEqual(await lines(`${proxy.url}/many.txt`), many);
});

test("passwords, headers and queries reach their own server, and no other", async (t) => {
  const seen = [];
  const note = ({ url, headers }) => seen.push([url, headers.authorization, headers["x-key"]]);
  const other = await started(
    t,
    serve((request, response) => (note(request), sendFile(path, request, response))),
  );
  const redirect = (request, response) => {
    note(request);
    response.writeHead(302, { location: request.url === "/next" ? `${other.url}/last` : "/next" }).end();
  };
  const { port } = await started(t, serve(redirect));
  const storageOptions = { headers: { "X-Key": "key" } };
  assert.deepEqual(await lines(`http://me:p%40ss@127.0.0.1:${port}/a.txt?sig=1`, { storageOptions }), many);
  const login = `Basic ${btoa("me:p@ss")}`;
  assert.deepEqual(seen.slice(0, 3), [
    ["/a.txt?sig=1", login, "key"],
    ["/next", login, "key"],
    ["/last", undefined, undefined],
  ]);
});

test("failures say what happened, and show no secret", async (t) => {
  const answer = ({ url }, response) => response.writeHead(parseInt(url.slice(1)), { location: url }).end("hush");
  const { port } = await started(t, serve(answer));
  const urlOf = (name) => `http://me:hush@127.0.0.1:${port}/${name}?sig=hush`;
  for (const [failure, message] of [
    [() => lines(urlOf(404)), /no file "http:\/\/127.0.0.1:\d+\/404"/],
    [() => lines(urlOf("404/*.txt")), /no globs/],
    [() => lines(urlOf(403)), /answered 403/],
    [() => lines(urlOf(307)), /redirects more than/],
    [() => lines(urlOf(200).replace("hush", "hu/hush")), /not valid/],
    [() => lines(urlOf(200), { storageOptions: { headers: { key: "hush\nhush" } } }), /headers/],
    [() => lines(urlOf(200).replace("http", "ftp")), /ftp:\/\/ is not supported/],
    [() => dd.readParquet(urlOf(200)), /not a Parquet file/],
    [() => bagOf(["a"]).toTextFiles(urlOf("200.txt")), /Cannot write/],
  ]) {
    await assert.rejects(failure, (error) => message.test(error.message) && !inspect(error).includes("hush"));
  }
  const bag = await db.readText(urlOf(200), { includePath: true });
  assert.deepEqual(await bag.compute(), [["hush", `http://127.0.0.1:${port}/200`]]);
});
