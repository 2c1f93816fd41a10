// Real workers: their answers, their faults, and ending their work.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { col, compute, config, da, dd, delayed } from "dask-ts";

const folder = mkdtempSync(join(tmpdir(), "dask-ts-test-"));
after(() => rmSync(folder, { recursive: true }));

const rows = 200_000;
const table = () =>
  dd.fromColumns(
    { k: Int32Array.from({ length: rows }, (_, row) => row % 3), v: new Float64Array(rows).fill(2) },
    { npartitions: 5 },
  );

for (const scheduler of ["sync", "threads", "processes"]) {
  for (const limit of ["4GB", "64MB"]) {
    test(`${scheduler} under ${limit}: what one scheduler persists, another reads`, async () => {
      using _ = config.set({ "memory-limit": limit });
      const x = await da.arange(0, 8e6, { chunks: 5e5 }).persist({ scheduler });
      const df = await table().persist({ scheduler });
      const list = await delayed(() => [new Map([[1, 2]])])().persist({ scheduler });
      for (const reader of ["sync", "threads", "processes"]) {
        const results = await compute(
          [x.sum(), df.filter(col("k").eq(0)).col("v").sum(), delayed((maps) => maps[0].get(1))(list)],
          { scheduler: reader },
        );
        assert.deepEqual(results, [(8e6 * (8e6 - 1)) / 2, 133_334, 2]);
      }
    });
  }

  test(`${scheduler}: an error keeps its class and names its task, and work goes on`, async () => {
    const failing = table().filter((row) => row.k < 2 || assert.fail(new RangeError("no such key")));
    await assert.rejects(
      failing.compute({ scheduler }),
      (error) => error instanceof RangeError && /map.*\[\d\]/.test(error.key),
    );
    assert.equal(await table().len().compute({ scheduler }), rows);
  });

  test(`${scheduler}: a signal ends a task that never settles, and leaves other computations alone`, async () => {
    const other = delayed(() => setTimeout(200, "kept"))().compute({ scheduler });
    const stuck = delayed(() => new Promise(() => {}))().compute({ scheduler, signal: AbortSignal.timeout(100) });
    const keepAlive = setTimeout(300);
    await assert.rejects(stuck, { name: "TimeoutError" });
    assert.deepEqual(await Promise.all([other, keepAlive]), ["kept", undefined]);
  });
}

for (const scheduler of ["threads", "processes"]) {
  test(`${scheduler}: a signal ends endless loops, and so does another task's failure`, async () => {
    const spin = delayed(() => {
      for (;;);
    });
    const options = { scheduler, numWorkers: 2 };
    await assert.rejects(compute([spin(), spin()], { ...options, signal: AbortSignal.timeout(300) }), {
      name: "TimeoutError",
    });
    await assert.rejects(compute([spin(), delayed(() => assert.fail("sibling"))()], options), /sibling/);
    assert.equal(await da.ones([10]).sum().compute(options), 10);
  });

  test(`${scheduler}: a task that always ends its worker is named`, async () => {
    const call = delayed(() => process.exit(3), { name: "culprit" })();
    await assert.rejects(call.compute({ scheduler }), /culprit ended its worker 3 times/);
  });

  test(`${scheduler}: random graphs come out right while workers end at random`, async () => {
    const visit = delayed((marker, ...inputs) => {
      if (marker && !existsSync(marker)) {
        writeFileSync(marker, "");
        process.exit(1);
      }
      return (inputs.reduce((total, value) => total + value, 1) * 31) % 1009;
    });
    let graphs = 0;
    const holds = async (nodes, doomed) => {
      const [calls, values] = [[], []];
      graphs++;
      nodes.forEach((picks, at) => {
        const inputs = at > 0 ? picks.map((pick) => pick % at) : [];
        const marker = doomed.includes(at) && join(folder, `${scheduler}-${graphs}-${at}`);
        calls.push(visit(marker, ...inputs.map((input) => calls[input])));
        values.push((inputs.reduce((total, input) => total + values[input], 1) * 31) % 1009);
      });
      assert.deepEqual(await compute(calls, { scheduler }), values);
    };
    const nodes = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 200, maxLength: 200 });
    await fc.assert(fc.asyncProperty(nodes, fc.array(fc.nat(199), { minLength: 3, maxLength: 3 }), holds), {
      seed: 4,
      numRuns: 3,
      endOnFailure: true,
    });
  });
}

test("a task that fills its heap ends only its worker", async () => {
  using _ = config.set({ "memory-limit": "256MB" });
  // Workers take their heap limit when they start, so the ones from before must go.
  await assert.rejects(delayed(() => process.exit())().compute({ numWorkers: 1 }));
  const hoard = delayed(function hoard() {
    for (const kept = []; ;) kept.push(new Array(1e6).fill(0));
  });
  await assert.rejects(hoard().compute({ numWorkers: 1 }), /hoard ended its worker.*memory/);
});
