import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, beforeEach, describe, test } from "node:test";
import { inspect } from "node:util";
import { gunzipSync } from "node:zlib";
import { col, da, db, dd, Profiler } from "dask-ts";
import { needsS3, startProxy, startS3 } from "../support/storage.ts";
import { bagOf, lines, newFolder, rowsOf, someLines } from "./files.ts";

describe("S3", needsS3, () => {
  let s3, proxy, storageOptions;
  const overwrite = true;
  const read = (path, options = {}) => lines(`s3://data/${path}`, { storageOptions, ...options });
  const write = (items, path, options = {}) =>
    bagOf(items).toTextFiles(`s3://data/${path}`, { storageOptions, ...options });
  const isCopy = ({ headers }) => "x-amz-copy-source" in headers;
  const gets = () => proxy.requests.filter(({ headers }) => headers.range);

  before(async () => {
    s3 = await startS3();
    proxy = await startProxy(s3.storageOptions.endpoint);
    storageOptions = { ...s3.storageOptions, endpoint: proxy.url };
  });
  beforeEach(() => void Object.assign(proxy, { fault: undefined, requests: [], bytes: 0 }));
  after(() => Promise.all([proxy?.close(), s3?.stop()]));

  test("files, folders, globs and lists are found", async () => {
    const names = ["a-10.txt", "a-2.txt", "b [1]+é%41.txt", "sub/c.txt", "_SUCCESS", ".hidden"];
    for (const name of names) await s3.put(`found/${name}`, `${name}\n`);
    await s3.put("found-not/a-1.txt", "beside\n");
    assert.deepEqual(await read("found"), ["a-2.txt", "a-10.txt", names[2], "sub/c.txt"]);
    assert.deepEqual(await read("found/a-*.txt"), ["a-2.txt", "a-10.txt"]);
    assert.deepEqual(await read("fo?nd/*/*.txt"), ["sub/c.txt"]);
    assert.deepEqual(await read(`found/${names[2]}`), [names[2]]);
    const list = ["s3://data/found/sub/", "s3://data/found/a-2.txt"];
    assert.deepEqual(await lines(list, { storageOptions }), ["sub/c.txt", "a-2.txt"]);
    await assert.rejects(read("found/z.txt"), /no file "s3:\/\/data\/found\/z.txt"/);
    await assert.rejects(read("found/*.csv"), /No file matches/);
    await assert.rejects(lines("s3://absent/x.txt", { storageOptions }), /s3:\/\/absent/);
  });

  test("a listing of more than one page is whole", async () => {
    for (let start = 0; start < 1020; start += 30) {
      await Promise.all(Array.from({ length: 30 }, (_, at) => s3.put(`many/${start + at}.txt`, "a")));
    }
    assert.equal((await db.readText("s3://data/many", { storageOptions })).npartitions, 1020);
  });

  test("a large file goes up in parts, and comes down in few requests despite faults", async () => {
    const many = someLines(100_000);
    let count = 0;
    proxy.fault = ({ url }) => (url.includes("partNumber") ? [503, "reset"][count++] : undefined);
    await db.fromSequence(many, { npartitions: 2 }).toTextFiles("s3://data/large/one.txt", { storageOptions });
    assert.ok(count > 3);
    assert.deepEqual(await s3.keys("large/"), ["one.txt"]);
    const { length } = await s3.get("large/one.txt");

    Object.assign(proxy, { fault: undefined, requests: [], bytes: 0 });
    assert.deepEqual(await (await db.readText("s3://data/large/one.txt", { storageOptions })).take(1), [many[0]]);
    assert.ok(proxy.bytes < length / 10, `take(1) read ${proxy.bytes} bytes`);
    Object.assign(proxy, { requests: [], bytes: 0 });
    assert.deepEqual(await read("large/one.txt"), many);
    assert.ok(gets().length < 10 && proxy.bytes < length + 10_000, `${gets().length} requests, ${proxy.bytes} bytes`);

    count = 0;
    proxy.fault = ({ headers }) => (headers.range ? ["cut", 500, "reset", "cut"][count++] : undefined);
    assert.deepEqual(await read("large/one.txt", { blocksize: "3MiB" }), many);
  });

  test("a failed upload leaves nothing", async () => {
    proxy.fault = ({ url }) => (url.includes("partNumber=2") ? 403 : undefined);
    await assert.rejects(write(["x".repeat(9e6)], "refused/one.txt"), /Cannot write.*403/);
    assert.deepEqual(await s3.keys("refused/"), []);
    assert.equal(await s3.unfinishedUploads(), 0);
  });

  for (const scheduler of ["threads", "processes", "single-threaded"]) {
    test(`a partitioned frame is written, read and replaced by itself on ${scheduler}`, async () => {
      const path = `s3://data/${scheduler}`;
      const options = { storageOptions, scheduler, partitionOn: "k" };
      const frame = dd.fromColumns({ n: [1, 2, 3], k: ["01", "a/b é", null] }, { npartitions: 2 });
      await frame.toParquet(path, options);
      await assert.rejects(frame.toParquet(path, options), /overwrite: true/);
      const stored = await dd.readParquet(path, { storageOptions });
      await stored.assign({ n: col("n").mul(2) }).toParquet(path, { ...options, overwrite });
      await frame.filter(col("n").eq(1)).toParquet(path, { ...options, append: true });
      const rows = await rowsOf((await dd.readParquet(path, { storageOptions })).sortValues("n"));
      assert.deepEqual(rows.map(Object.values).flat(), [1, "01", 2, "01", 4, "a/b é", 6, null]);
      assert.equal((await s3.keys(`${scheduler}/`)).length, 5);
    });
  }

  test("every format is written and read", async () => {
    const frame = dd.fromColumns({ n: [1, 2, 3], text: ["a", "b", null] }, { npartitions: 2 });
    for (const [format, name] of [
      ["Csv", "a.csv.gz"],
      ["Json", "a-*.jsonl"],
      ["Arrow", "a.arrow"],
      ["Parquet", "a.parquet"],
    ]) {
      await frame[`to${format}`](`s3://data/formats/${name}`, { storageOptions });
      assert.deepEqual(
        await rowsOf(dd[`read${format}`](`s3://data/formats/${name}`, { storageOptions })),
        await rowsOf(frame),
      );
    }
    for (const [format, name] of [
      ["Npy", "a.npy"],
      ["Zarr", "a.zarr"],
    ]) {
      const path = `s3://data/formats/${name}`;
      await da[`to${format}`](da.ones(7, { chunks: 2 }), path, { storageOptions });
      await da[`to${format}`](da.arange(4, { chunks: 2 }), path, { storageOptions, overwrite });
      assert.deepEqual((await (await da[`from${format}`](path, { storageOptions })).compute()).toList(), [0, 1, 2, 3]);
    }
  });

  test("10 columns of 100 read about a tenth of a Parquet file", async () => {
    await dd
      .fromArray(da.random.random({ size: [5000, 100], seed: 1 }))
      .toParquet("s3://data/wide.parquet", { storageOptions });
    const { length } = await s3.get("wide.parquet");
    Object.assign(proxy, { requests: [], bytes: 0 });
    const columns = Array.from({ length: 10 }, (_, at) => String(10 * at));
    assert.equal((await rowsOf(dd.readParquet("s3://data/wide.parquet", { storageOptions, columns }))).length, 5000);
    assert.ok(
      proxy.bytes < 0.13 * length && gets().length < 15,
      `${proxy.bytes} of ${length}, ${gets().length} requests`,
    );
  });

  test("packed text is written and appended to", async () => {
    await write(["a", "b"], "packed.txt.gz");
    await write(["c"], "packed.txt.gz", { append: true });
    assert.equal(gunzipSync(await s3.get("packed.txt.gz")).toString(), "a\nb\nc\n");
    assert.deepEqual(await read("packed.txt.gz"), ["a", "b", "c"]);
  });

  test("an empty partition is an empty object, and the SDK has nothing to say", async (t) => {
    const warn = t.mock.method(console, "warn");
    await db.fromSequence([]).toTextFiles("s3://data/empty", { storageOptions, scheduler: "single-threaded" });
    assert.deepEqual(await read("empty"), []);
    assert.equal(warn.mock.callCount(), 0);
  });

  test("an object that is replaced after it was listed is an error", async () => {
    await s3.put("changing.txt", "old\n");
    const bag = await db.readText("s3://data/changing.txt", { storageOptions });
    await s3.put("changing.txt", "new\n");
    await assert.rejects(bag.compute(), /changing\.txt" has changed/);
  });

  test("an overwrite by data that was read before a change is refused", async () => {
    await write(["a"], "stale");
    const bag = await db.readText("s3://data/stale", { storageOptions });
    await write(["b"], "stale", { append: true });
    await assert.rejects(bag.toTextFiles("s3://data/stale", { storageOptions, overwrite }), /has changed since/);
    assert.deepEqual(await read("stale"), ["a", "b"]);

    const [path, options] = ["s3://data/stale.zarr", { storageOptions, overwrite }];
    await da.ones([4]).toZarr(path, options);
    await (await da.fromZarr(path, { storageOptions })).add(1).toZarr(path, options);
    const x = await (await da.fromZarr(path, { storageOptions })).persist();
    await da.zeros([4]).toZarr(path, options);
    await assert.rejects(x.toZarr(path, options), /has changed since/);
  });

  test("a table with a log is known as such", async () => {
    await dd.fromColumns({ n: [1] }).toParquet("s3://data/lake/t/data", { storageOptions });
    await s3.put("lake/t/.hoodie/hoodie.properties", "a=b");
    for (const path of ["lake", "lake/t/data/*"]) {
      await assert.rejects(dd.readParquet(`s3://data/${path}`, { storageOptions }), /Hudi table/);
    }
    await assert.rejects(write(["a"], "lake/t/data/a.txt"), /Hudi table/);
  });

  test("a failure at any step of a commit leaves the old data, and other files stay", async () => {
    await write(["old 0", "old 1"], "failing");
    await s3.put("failing/_notes", "mine");
    const before = await s3.keys("failing/");
    // Two parts leave, the new ones are listed, and three parts arrive.
    for (let fatal = 1; fatal <= 6; fatal++) {
      let copies = 0;
      proxy.fault = (request) => (isCopy(request) && ++copies === fatal ? 403 : undefined);
      await assert.rejects(write(["a", "b", "c"], "failing", { overwrite }), /403/);
      assert.deepEqual(await s3.keys("failing/"), before);
      assert.deepEqual(await read("failing"), ["old 0", "old 1"]);
    }
  });

  test("a write that is killed while it commits is never read, and is undone", async () => {
    await write(["old 0", "old 1"], "killed");
    const before = await s3.keys("killed/");
    const script = `
      const { db } = await import("dask-ts");
      const options = { storageOptions: JSON.parse(process.argv[1]), overwrite: true, scheduler: "single-threaded" };
      await db.fromSequence(["a", "b", "c"], { npartitions: 3 }).toTextFiles("s3://data/killed", options);`;
    const stuck = new Promise((resolve) => {
      proxy.fault = (request) =>
        isCopy(request) && request.url.includes("killed/part.2") ? (resolve() ?? "hang") : undefined;
    });
    const child = spawn(process.execPath, ["--input-type=module", "-e", script, JSON.stringify(storageOptions)]);
    const exited = once(child, "exit");
    try {
      await Promise.race([stuck, exited]);
      const others = [read("killed"), write(["d"], "killed", { overwrite })];
      await Promise.all(others.map((other) => assert.rejects(other, /has not finished/)));
      while ((await s3.keys("killed/.dask")).filter((key) => key.includes("/new/")).length > 1);
    } finally {
      child.kill("SIGKILL");
      await exited;
    }
    assert.deepEqual(await read("killed"), ["old 0", "old 1"]);
    assert.deepEqual(await s3.keys("killed/"), before);
  });

  test("Stop ends a write whose server is silent, and leaves the old data", async () => {
    await write(["old"], "stopped");
    const controller = new AbortController();
    proxy.fault = ({ method }) => (method === "PUT" ? (controller.abort() ?? "hang") : undefined);
    await assert.rejects(write(["a", "b"], "stopped", { overwrite, signal: controller.signal }), /abort/);
    assert.deepEqual(await s3.keys("stopped/"), ["part.0.txt"]);
    assert.deepEqual(await read("stopped"), ["old"]);
  });

  test("credentials come by s3fs's names, from variables that the script sets, or not at all", async () => {
    const { endpoint, region, accessKeyId: key, secretAccessKey: secret } = storageOptions;
    await s3.put("open.txt", "open\n", "public");
    await s3.put("closed.txt", "closed\n");
    const typed = { key, secret, client_kwargs: { endpoint_url: endpoint, region_name: region } };
    assert.deepEqual(await read("closed.txt", { storageOptions: typed }), ["closed"]);
    const anonymous = { storageOptions: { endpoint, region, anon: true } };
    assert.deepEqual(await lines("s3://public/*.txt", anonymous), ["open"]);
    await assert.rejects(read("closed.txt", anonymous), /403.*credentials/);

    const variables = { AWS_ACCESS_KEY_ID: key, AWS_SECRET_ACCESS_KEY: secret, AWS_ENDPOINT_URL: endpoint };
    Object.assign(process.env, variables);
    try {
      assert.deepEqual(await lines("s3://data/closed.txt"), ["closed"]);
    } finally {
      for (const name of Object.keys(variables)) Reflect.deleteProperty(process.env, name);
    }
  });

  test("no secret is shown", async () => {
    await s3.put("secret.csv", "a\n1\n");
    const frame = await dd.readCsv("s3://data/secret.csv", { storageOptions, includePathColumn: true });
    const bag = await db.readText("s3://data/secret.csv", { storageOptions });
    const shown = [frame.explain(), bag.explain(), inspect([frame, bag], { depth: Infinity }), String(frame)];
    using profiler = new Profiler().register();
    shown.push(await rowsOf(frame), profiler.results);
    for (const filename of ["graph.json", "graph.html"].map((name) => join(newFolder(), name))) {
      await frame.visualize({ filename });
      shown.push(readFileSync(filename, "utf8"));
    }
    const failures = [
      read("secret.csv", { storageOptions: { ...storageOptions, secretAccessKey: "wrong-secret-key" } }),
      write(["a"], "secret", { storageOptions: { ...storageOptions, accessKeyId: "WRONGKEYID" } }),
      read("secret.csv", { storageOptions: { ...storageOptions, secretKey: "test-secret-key" } }),
      lines("s3://TESTKEYID:test-secret-key@data/secret.csv", { storageOptions }),
    ];
    shown.push(await Promise.all(failures.map((failure) => failure.then(assert.fail, (error) => error))));
    assert.doesNotMatch(inspect(shown, { depth: Infinity, maxStringLength: Infinity }), /KEYID|secret-key/);
  });
});
