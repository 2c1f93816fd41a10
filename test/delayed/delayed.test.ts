import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { inspect } from "node:util";
import { compute, delayed } from "dask-ts";
import fc from "fast-check";

const add = (a: number, b: number) => a + b;
const sum = (values: number[]) => values.reduce(add, 0);
const increment = delayed((n: number) => n + 1);

for (const scheduler of ["threads", "single-threaded"] as const) {
  const options = { scheduler, numWorkers: 2 };

  describe(scheduler, () => {
    test("random graphs give what plain calls give", async () => {
      const graphs = fc.array(fc.array(fc.nat(), { maxLength: 4 }), { minLength: 1, maxLength: 30 });
      const mix = (seed, inputs) => inputs.reduce((hash, input) => (hash * 31 + input) % 1009, seed);
      const build = (graph, call) => {
        const nodes = [];
        for (const picks of graph)
          nodes.push(
            call(
              nodes.length,
              picks.map((pick) => nodes[pick % nodes.length] ?? 1),
            ),
          );
        return nodes;
      };
      const agrees = async (graph) =>
        assert.deepEqual(await compute(build(graph, delayed(mix)), options), build(graph, mix));
      await fc.assert(fc.asyncProperty(graphs, agrees), { seed: 1, numRuns: 30 });
    });

    test("lazy values may be anywhere in arrays, objects, maps and sets", async () => {
      const nest = (two) => {
        const value = {
          list: [1, [two]],
          map: new Map([
            [two, { two }],
            ["z", 0],
          ]),
          set: new Set([9, two, 0]),
          ["__proto__"]: two,
        };
        return Object.assign(value, { self: value });
      };
      const lazy = nest(increment(1));
      const result = await delayed(lazy).compute(options);
      assert.deepEqual(result, nest(2));
      assert.deepEqual([...result.set, ...result.map.keys()], [9, 2, 0, 2, "z"]);
      assert.deepEqual(await delayed((x) => x)(lazy).compute(options), nest(2));
    });

    test("arguments and inputs are each task's own", async () => {
      const list = [1];
      const large = new Float64Array(100_000);
      const shared = delayed(large);
      const change = delayed((a, b, c) => a.push(0) + ++b[0] + ++c[0]);
      const results = await compute(
        [1, 2, 3].map(() => change(list, large, shared)),
        options,
      );
      assert.deepEqual([results, list, large[0]], [[4, 4, 4], [1], 0]);
    });

    test("a shared task runs once, and equal calls do only if they are pure", async () => {
      const random = async (_) => Math.random();
      const [impure, pure] = [delayed(random), delayed(random, { pure: true })];
      const once = impure(0);
      const pairs = [
        [increment(once), increment(once)],
        [pure({ a: [1, once] }), pure({ a: [1, once] })],
        [impure(1), impure(1)],
        [pure(1), pure("1")],
        [pure([once, 1]), pure([1, once])],
        [pure(new Map([[1, 1]])), pure(new Map([[1, 2]]))],
      ];
      const areEqual = (await compute(pairs, options)).map(([a, b]) => a === b);
      assert.deepEqual(areEqual, [true, true, false, false, false, false]);
    });

    test("nout splits a result, and checks its length", async () => {
      const divide = (a: number, b: number) => [Math.floor(a / b), a % b];
      const [quotient, remainder] = delayed(divide, { nout: 2 })(7, 2);
      assert.deepEqual(await compute([increment(quotient), remainder], options), [4, 1]);
      await assert.rejects(delayed(divide, { nout: 3 })(7, 2)[0].compute(options), /divide has nout: 3.*list of 2/);
    });

    test("persist keeps a result", async () => {
      const held = await delayed(Math.random)().persist(options);
      assert.equal(await increment(held).compute(options), (await held.compute(options)) + 1);
    });

    test("a chain 100,000 deep and a fan-in of 100,000", async () => {
      let chain = delayed(0);
      for (let i = 0; i < 100_000; i++) chain = increment(chain);
      assert.equal(await chain.compute(options), 100_000);
      const leaves = Array.from({ length: 100_000 }, () => increment(1));
      assert.equal(await delayed(sum)(leaves).compute(options), 200_000);
    });
  });
}

test("a Delayed shows its name and task count", () => {
  const one = increment(0);
  assert.match(inspect(delayed(add, { name: "total" })(one, increment(one))), /Delayed[^]*total[^]*Tasks\W+3/);
});

test("mistakes are refused where they are made", () => {
  assert.throws(() => delayed(add, { puer: true }), /Did you mean "pure"/);
  assert.throws(() => delayed(add, { nout: -1 }), /nout/);
  assert.throws(() => delayed(add, { pure: "yes" }), /pure/);
  assert.throws(() => increment(1) + 1, /no value yet/);
});

test("a large list that gains a lazy value after one computation is searched again", async () => {
  const last = delayed((list) => list.at(-1));
  const list: unknown[] = new Array(2000).fill(0);
  assert.equal(await last(list).compute(), 0);
  list.push(delayed(() => 7)());
  assert.equal(await last(list).compute(), 7);
});
