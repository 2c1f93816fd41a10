import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as path from "node:path";
import { describe, test } from "node:test";
import { compute, DaskError, delayed } from "dask-ts";
import fc from "fast-check";
import MagicString from "magic-string";
import * as counter from "./fixtures/counter.ts";

for (const scheduler of ["threads", "single-threaded"] as const) {
  const options = { scheduler, numWorkers: 2 };
  const run = (fn, ...args) => delayed(fn)(...args).compute(options);

  describe(scheduler, () => {
    test("closures take their variables as they are at compute", async () => {
      let rate = 2;
      const times = (k) => (n) => k * n * rate;
      const lazy = [delayed(times(2))(5), delayed(times(3))(5)];
      rate = 10;
      assert.deepEqual(await compute(lazy, options), [100, 150]);
    });

    test("recursion, mutual recursion and a variable that is not initialised yet", async () => {
      const isEven = (n) => (n < 0 ? late : n === 0 || isOdd(n - 1));
      function isOdd(n) {
        return n !== 0 && isEven(n - 1);
      }
      assert.equal(await run(isEven, 10), true);
      const late = 1;
    });

    test("a variable may shadow a global", async () => {
      const Math = { PI: 3 };
      assert.equal(await run(() => Math.PI), 3);
    });

    test("classes, with statics that are not evaluated again", async () => {
      let made = 0;
      const key = Symbol("key");
      const names = { double: "twice" };
      class Shape {
        static serial = ++made;
        static #secret = ++made;
        static reveal() {
          return Shape.#secret;
        }
        constructor(readonly side: number) {}
        get area() {
          return this.side ** 2;
        }
        describe() {
          return `side ${this.side}`;
        }
        [key]() {
          return "keyed";
        }
        [names.double]() {
          return 2 * this.side;
        }
        *[Symbol.iterator]() {
          yield this.side;
        }
      }
      const mixin = (Base) =>
        class extends Base {
          tag = "mixed";
        };
      class Cube extends mixin(Shape) {
        describe() {
          return `cube of ${super.describe()}`;
        }
      }
      Object.assign(Shape.prototype, { added: () => "added" });
      Shape.serial = 40;
      const cube = new Cube(3);
      const use = (arg) => [Cube.serial, Shape.reveal(), cube.area, arg.describe(), arg[key](), arg.twice(), [...arg]];
      assert.deepEqual(await run(use, cube), [40, 2, 9, "cube of side 3", "keyed", 6, [3]]);
      assert.deepEqual(await run(() => [new Cube(1).tag, cube.added(), cube instanceof Shape, Cube.name]), [
        "mixed",
        "added",
        true,
        "Cube",
      ]);
      assert.equal(await run(cube.describe.bind(cube)), "cube of side 3");
      assert.equal(made, 2);
    });

    test("constructor functions, and subclasses of built-in classes", async () => {
      function Point(this, x) {
        this.x = x;
      }
      Point.prototype.twice = function () {
        return 2 * this.x;
      };
      class Named extends Point {}
      class Tally extends Map {
        total() {
          return [...this.values()].reduce((a, b) => a + b);
        }
      }
      const tally = new Tally([["a", 2]]);
      const [twice, total, point] = await run(
        (p) => [new Named(2).twice() + p.twice(), tally.total(), p],
        new Point(1),
      );
      assert.deepEqual([twice, total, point instanceof Point], [6, 2, true]);
    });

    test("methods, generators, and bound and native functions", async () => {
      const base = { greet: () => "hello" };
      const object = {
        __proto__: base,
        greet() {
          return `${super.greet()}!`;
        },
        async half(n) {
          return n / 2;
        },
        get answer() {
          return 42;
        },
      };
      function* upTo(n) {
        for (let i = 0; i < n; i++) yield i;
      }
      assert.equal(await run(object.half, 3), 1.5);
      assert.deepEqual(await run(() => [object.greet(), object.answer, ...upTo(2)]), ["hello!", 42, 0, 1]);
      assert.equal(await run(Math.sqrt, 9), 3);
      assert.equal(await run(Math.max.bind(null, 7), 3), 7);
      assert.deepEqual(await run((f, g) => [f("12"), g("ab").length], Number, Buffer.from.bind(Buffer)), [12, 2]);
    });

    test("imports of Node's modules, packages and local modules", async () => {
      assert.equal(await run((text) => createHash("md5").update(text).digest("hex").slice(0, 8), "a"), "0cc175b9");
      assert.equal(await run(() => path.posix.join("a", "b")), "a/b");
      assert.equal(await run(path.basename, "a/b"), "b");
      assert.equal(await run(() => new MagicString("ab").append("c").toString()), "abc");
      assert.equal(await run(() => fc.sample(fc.constant(4), 1)[0]), 4);
      assert.equal(await run(() => counter.LIMIT + counter.square(3)), 16);
      assert.equal(await run(async () => (await import("node:os")).EOL.at(-1)), "\n");
      assert.equal(await run(() => import.meta.url), import.meta.url);
    });

    test("a module's own state is writable, and shared by its functions", async () => {
      const step = () => {
        const before = counter.current();
        counter.bump();
        return [counter.current() - before, counter.note(1) > 0];
      };
      assert.deepEqual(await run(step), [1, true]);
    });

    test("a class with #private fields travels", async () => {
      class Account {
        #balance = 5;
        get balance() {
          return this.#balance;
        }
      }
      assert.equal(await run(() => new Account().balance), 5);
    });

    test("instances keep their class at home, in other tasks and after persist", async () => {
      const unit = "m";
      class Length {
        constructor(readonly value: number) {}
        text() {
          return `${this.value} ${unit}`;
        }
      }
      const length = delayed(() => new Length(2))();
      assert.equal((await length.compute(options)).constructor, Length);
      const held = await length.persist(options);
      const readers = [1, 2, 3, 4].map(() => delayed((x) => x.text())(held));
      assert.deepEqual(await compute(readers, options), Array(4).fill("2 m"));
      const checks = [1, 2, 3, 4].map(() => delayed((x) => x instanceof Length)(held));
      assert.deepEqual(await compute(checks, options), Array(4).fill(true));
    });

    test("a returned closure works, at home and in another task", async () => {
      const step = 2;
      const made = delayed((start) => () => (start += step))(10);
      const next = await made.compute(options);
      assert.deepEqual([next(), next()], [12, 14]);
      assert.equal(await run((fn) => fn(), made), 12);
    });

    test("a task can use dask-ts itself", async () => {
      const increment = delayed((n: number) => n + 1);
      assert.equal(await run(() => increment(delayed(1)).compute({ scheduler: "sync" })), 2);
    });

    test("errors keep their class, message, cause, properties and line", async () => {
      class Missing extends RangeError {
        code = 404;
      }
      const fail = () => {
        throw new Missing("no such item", { cause: new DaskError("deep") });
      };
      const place = (error) => /functions\.test\.ts:\d+:\d+/.exec(error.stack)?.[0];
      const local = await (async () => fail())().catch((error) => error);
      const error = await run(fail).catch((error) => error);
      assert.ok(error instanceof Missing && error.cause instanceof DaskError);
      assert.deepEqual([error.code, error.cause.message, place(error)], [404, "deep", place(local)]);
      assert.match(error.message, /no such item/);
    });
  });
}
