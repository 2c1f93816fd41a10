import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { config, dd } from "dask-ts";

config.set({ scheduler: "sync" });

const parsed = async (x, options) =>
  (await dd.toDatetime(dd.fromColumns({ x }).col("x"), options).astype("string").compute()).toList();

test("AM and PM bear on any hour, and must agree with one of a 24-hour clock", async () => {
  const hours = await parsed(["01 PM", "13 PM", "12 AM", "13 AM"], { format: "%H %p", errors: "coerce" });
  assert.deepEqual(hours, ["1900-01-01 13:00:00", "1900-01-01 13:00:00", "1900-01-01 00:00:00", null]);
});

test("a time that nanoseconds cannot count is named as such", async () => {
  await assert.rejects(parsed(["2999-01-01"], { unit: "ns" }), /"2999-01-01" does not fit in timestamp\[ns\]/);
});

test("damaged times are read alike whatever follows them, and with spaces around them", async () => {
  const whole = fc.constantFrom(
    "2019-06-20T02:03:04.123+05:30",
    "2020-02-29 23:59:59.5",
    "2019-12-31",
    "20190620T0203Z",
  );
  const damaged = fc
    .tuple(whole, fc.nat(30), fc.nat(12), fc.constantFrom("", ..."0139 -:T.Z+"))
    .map(([text, at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut));
  const property = fc.asyncProperty(fc.array(damaged, { minLength: 200, maxLength: 200 }), async (texts) => {
    const options = { errors: "coerce", unit: "ns" };
    const spaced = texts.map((text) => ` ${text} `);
    assert.deepEqual(await parsed(texts, options), await parsed(spaced, options));
  });
  await fc.assert(property, { seed: 2, numRuns: 20 });
});
