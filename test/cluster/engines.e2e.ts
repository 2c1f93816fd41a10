import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import { Client, col, compute, da, db, dd, delayed, Profiler } from "dask-ts";
import { needsPackage } from "../support/python.ts";
import { needsS3, startS3 } from "../support/storage.ts";
import { startCluster } from "./cluster.ts";

async function until(holds) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await setTimeout(20))
    assert.ok(Date.now() < deadline, String(holds));
}

/** A process that has ended may linger as a zombie, where nothing reaps it. */
function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

for (const [engine, packageName, threads] of [
  ["ray", "ray", 1],
  [process.env.DASK_TS_ISOLATED ? "dask-apart" : "dask", "distributed", 2],
]) {
  describe(engine, needsPackage(packageName), () => {
    let cluster, client, folder, s3;
    before(async () => {
      // The workers of dask-apart cannot reach this loopback.
      if (engine === "ray" && !needsS3.skip) s3 = startS3();
      cluster = await startCluster(engine, { hasTls: engine !== "ray", threads });
      folder = cluster.folder;
      client = await Client.connect(cluster.address);
    });
    after(async () => {
      await client?.close();
      await cluster?.stop();
      await (await s3)?.stop();
    });

    test("arrays, frames and files give the local answers, with task times", async () => {
      writeFileSync(join(folder, "late.csv"), `k,v\n${"a,1\nb,2\n".repeat(50_000)}a,0.5\n`);
      await (await dd.readCsv(join(folder, "late.csv"), { blocksize: 100_000 })).toParquet(join(folder, "table"));
      const table = await dd.readParquet(join(folder, "table"));
      const work = [
        da.random.uniform({ size: [300, 40], chunks: 70, seed: 1 }).max({ axis: 0 }),
        table.filter(col("v").gt(0)).groupby("k").sum(),
      ];
      using profiler = new Profiler().register();
      const [maxima, sums] = await compute(work);
      assert.ok(profiler.results.length > 5 && profiler.results.every(({ start, end }) => start <= end));
      assert.deepEqual(maxima.toList(), (await work[0].compute({ scheduler: "sync" })).toList());
      assert.deepEqual(sums.toRecords(), [
        { k: "a", v: 50_000.5 },
        { k: "b", v: 100_000 },
      ]);
      assert.match(inspect(client), new RegExp(`${cluster.address}[^]*${2 * threads} threads`));
    });

    test("tasks have readable names in the engine's dashboard, and the client links to it", async () => {
      const parseDay = delayed((day) => day, { name: "parseDay" });
      await compute([parseDay(1), db.range(4, { npartitions: 2 }).map((n) => -n)]);
      await until(async () => (await cluster.ask("task_names")).includes("parseDay"));
      assert.deepEqual(
        (await cluster.ask("task_names")).filter((name) => /[0-9a-f]{16}|run_task/.test(name)),
        [],
      );
      // Ray's dashboard is off in tests, since it would contact other hosts.
      if (engine === "ray") return assert.equal(client.dashboardLink, null);
      assert.ok(inspect(client).includes(client.dashboardLink));
      assert.equal(new URL(client.dashboardLink).hostname, new URL(cluster.address).hostname);
    });

    test("writers and readers find the code that they load late", async () => {
      const frame = dd.fromRecords([{ v: 1 }, { v: 2 }], { npartitions: 2 });
      const at = (name) => join(folder, name);
      await Promise.all([frame.toJson(at("t.jsonl")), frame.toArrow(at("t.arrow")), da.ones([3]).toZarr(at("x.zarr"))]);
      const columns = [(await dd.readJson(at("t.jsonl"))).col("v"), (await dd.readArrow(at("t.arrow"))).col("v")];
      const sums = [...columns, await da.fromZarr(at("x.zarr"))].map((values) => values.sum());
      assert.deepEqual(await compute(sums), [3, 3, 3]);
    });

    test("blocks persisted on either side can be read on the other", async () => {
      const there = await da.arange(0, 1e5, { chunks: 2e4 }).persist();
      const here = await da.ones([1e5], { chunks: 2e4 }).persist({ scheduler: "threads" });
      for (const scheduler of [client, "threads", "sync"])
        assert.equal(await there.add(here).sum().compute({ scheduler }), 5_000_050_000);
    });

    test("a killed sidecar loses no persisted block, and slices of blocks give the local answer", async () => {
      const source = da.random.uniform({ size: [2400, 2000], chunks: [1200, 2000], seed: 2 });
      const spread = (array) =>
        array
          .sub(array.mean({ axis: 0 }))
          .rechunk([2400, 500])
          .std();
      const held = await source.persist();
      const expected = await spread(source).compute({ scheduler: "threads" });
      assert.ok(Math.abs((await spread(held).compute()) - expected) < 1e-12);
      process.kill(await delayed(() => globalThis.process.pid)().compute(), "SIGKILL");
      assert.equal(await held.max().compute(), await source.max().compute({ scheduler: "threads" }));
    });

    test("an npm package that a worker lacks is named", async () => {
      const installed = join(folder, "node_modules", "@acme", "twice");
      mkdirSync(installed, { recursive: true });
      writeFileSync(join(installed, "index.js"), "module.exports = (n) => 2 * n;");
      const twice = createRequire(import.meta.url)(installed);
      rmSync(installed, { recursive: true });
      await assert.rejects(delayed((n) => twice(n))(1).compute(), /lacks the npm package "@acme\/twice"/);
    });

    test("an error keeps its class and task, retries work, and a sidecar that keeps dying is named", async () => {
      const failing = db.range(4, { npartitions: 4 }).map((n) => n !== 2 || assert.fail(new RangeError("two")));
      await assert.rejects(
        failing.count().compute(),
        (error) => error instanceof RangeError && /\[2\]/.test(error.key) && !error.stack.includes("dask-ts-code-"),
      );
      const once = (path, fault) => () => existsSync(path) || (writeFileSync(path, ""), fault());
      assert.equal(await delayed(once(join(folder, "threw"), assert.fail), { retries: 1 })().compute(), true);
      assert.equal(await delayed(once(join(folder, "died"), () => process.exit(1)))().compute(), true);
      await assert.rejects(
        delayed(() => process.exit(7), { name: "culprit" })().compute(),
        /culprit ended its worker 3 times/,
      );
    });

    test("resources choose the worker, and an actor keeps its state", async () => {
      const parents = client.options({ resources: { licence: 1 } }).map(() => globalThis.process.ppid, [1, 2, 3]);
      assert.ok((await client.gather(parents)).every((pid) => pid !== process.pid));
      assert.deepEqual(client.availableResources(), { CPU: 2 * threads, licence: 1 });
      await using total = await client.actor(
        class {
          sum = 0;
          add(n) {
            return (this.sum += n);
          }
        },
      );
      assert.deepEqual(await client.gather([total.add(1), total.add(client.submit(() => 2))]), [1, 3]);
    });

    test("a signal ends an endless loop on the cluster", async () => {
      const path = join(folder, "pid");
      const controller = new AbortController();
      const spin = delayed(() => {
        writeFileSync(path, `${readlinkSync("/proc/thread-self")}\n`);
        for (;;);
      });
      const stuck = spin().compute({ signal: controller.signal });
      await until(() => existsSync(path) && readFileSync(path, "utf8").endsWith("\n"));
      controller.abort();
      await assert.rejects(stuck, { name: "AbortError" });
      await until(() => !isRunning(readFileSync(path, "utf8").trim()));
    });

    test("a script that never closes its connection ends, prints its tasks' output, and leaves no sidecar or code", async () => {
      const script = join(folder, "script.dask.ts");
      writeFileSync(
        script,
        `import { delayed } from "dask-ts";\nawait delayed(() => console.log(process.pid, process.argv[1]))().compute();`,
      );
      const cli = join(import.meta.dirname, "../../dist/cli.js");
      const [pid, program] = execFileSync(process.execPath, [cli, "run", script, "--scheduler", cluster.address], {
        encoding: "utf8",
      })
        .trim()
        .split(" ");
      assert.match(program, /dask-ts-code-/);
      await until(() => !isRunning(Number(pid)) && !existsSync(program));
      const clientsOf = (names) => new Set(names.map((name) => name.split("/")[0]));
      await until(async () => clientsOf(await cluster.ask("leftovers")).size === 1);
    });

    test("workers read and write S3", { skip: engine !== "ray" || needsS3.skip }, async () => {
      const { storageOptions, keys } = await s3;
      const frame = dd.fromColumns({ v: [1, 2, 3, 4] }, { npartitions: 2 });
      await frame.toCsv("s3://data/text/*.csv", { storageOptions });
      const text = await dd.readCsv("s3://data/text/*.csv", { storageOptions });
      await text.toParquet("s3://data/table", { storageOptions });
      const table = await dd.readParquet("s3://data/table", { storageOptions });
      assert.equal(await table.col("v").sum().compute(), 10);
      assert.deepEqual(
        (await keys("text/")).filter((key) => key.endsWith(".csv")),
        ["0.csv", "1.csv"],
      );
    });

    test("a worker that is killed in mid-shuffle costs time and not the answer", async () => {
      const prefix = join(folder, "started-");
      const slowly = async (items) => (writeFileSync(`${prefix}${items[0]}`, ""), await setTimeout(250), items);
      const groups = db
        .range(8000, { npartitions: 8 })
        .mapPartitions(slowly)
        .groupby((n) => n % 10, { npartitions: 9 });
      const sums = groups.map(([key, items]) => [key, items.reduce((a, b) => a + b)]).compute();
      await until(() => readdirSync(folder).filter((name) => name.startsWith("started-")).length >= 5);
      await cluster.ask("kill_worker");
      const expected = Array.from({ length: 10 }, (_, key) => [key, 800 * key + 10 * 319_600]);
      assert.deepEqual(
        (await sums).sort(([a], [b]) => a - b),
        expected,
      );
    });

    test("a lost scheduler is an error, and so is an address where nothing listens", async () => {
      const stuck = assert.rejects(delayed(() => setTimeout(300_000))().compute(), /connect again/i);
      await setTimeout(500);
      await cluster.stop();
      await stuck;
      await assert.rejects(Client.connect(cluster.address), /Nothing answers/);
    });
  });
}

test(
  "an address is connected to once it is wanted, and again after a loss",
  needsPackage("distributed"),
  async (context) => {
    let cluster = await startCluster("dask");
    context.after(() => cluster.stop());
    const scheduler = cluster.address;
    const one = delayed(() => 1)();

    const marker = join(cluster.folder, "ran");
    const controller = new AbortController();
    const stopped = delayed(() => writeFileSync(marker, ""))().compute({ scheduler, signal: controller.signal });
    controller.abort();
    await assert.rejects(stopped, { name: "AbortError" });
    assert.equal(await one.compute({ scheduler }), 1);
    assert.equal(existsSync(marker), false);
    assert.equal((await fetch(new URL("/health", await dashboardAt(scheduler)))).status, 200);

    await cluster.stop();
    cluster = await startCluster("dask", { port: Number(new URL(scheduler).port) });
    await until(() => one.compute({ scheduler }).catch(() => false));
  },
);

async function dashboardAt(address) {
  await using client = await Client.connect(address);
  return client.dashboardLink;
}

test("a wrong address or Python says what to do", async (context) => {
  await assert.rejects(Client.connect("localhost:8786"), /tcp:\/\/host:8786/);
  const python = process.env.DASK_TS_PYTHON;
  context.after(() => Object.assign(process.env, { DASK_TS_PYTHON: python ?? "" }));
  process.env.DASK_TS_PYTHON = "no-such-python";
  await assert.rejects(Client.connect("tcp://127.0.0.1:1"), /no-such-python.*DASK_TS_PYTHON/);
});
