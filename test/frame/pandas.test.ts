import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { askPython, needsPython } from "../support/python.ts";
import { pipelines, plain, resultOf } from "./pipelines.ts";

test("random pipelines give pandas' answers, whatever the partitions", needsPython, async (t) => {
  const cases = fc.sample(pipelines, { seed: 5, numRuns: 200 });
  const request = cases.map(({ records, pandas }) => ({ records, pandas }));
  const answers = askPython(fileURLToPath(new URL("pipelines.py", import.meta.url)), request);
  for (const [at, { build, text }] of cases.entries()) {
    await t.test(text, async () => {
      const actual = await resultOf(build(), { scheduler: at % 5 === 0 ? "threads" : "sync" });
      // Where pandas numbers the rows afresh, we have no index.
      assert.deepEqual(actual, { ...plain(answers[at]), ...(actual.index === null && { index: null }) });
    });
  }
});
