import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext, runInThisContext } from "node:vm";
import fc from "fast-check";
import { DaskError, Disproved, Stopped } from "../../kernel/base/errors.ts";
import { Delivery } from "../../kernel/shipping/delivery.ts";
import { packError, unpackError } from "../../kernel/shipping/errors.ts";
import { internalsOf, scriptName } from "../../kernel/shipping/inspector.ts";
import { copyResult, packResult, unpackResult } from "../../kernel/shipping/results.ts";
import { Shipment } from "../../kernel/shipping/shipment.ts";
import { syntaxOf } from "../../kernel/shipping/syntax.ts";

async function ship(value) {
  const shipment = new Shipment();
  const parcel = shipment.pack(value);
  const delivery = new Delivery();
  await delivery.receive(structuredClone(parcel.crates.map((id) => shipment.crate(id))));
  return delivery.unpack(structuredClone(parcel));
}

const ROUTES = {
  argument: ship,
  variable: async (value) => copyResult((await ship(() => value))()),
  result: (value) => unpackResult(structuredClone(packResult(value))),
  copy: copyResult,
};

test("V8 shows a closure's variables in [[Scopes]], and its place", () => {
  const make = runInThisContext("\n(function make(a) { { let b = [a]; return () => a + b; } })", "made.js");
  const { scopes, location } = internalsOf(make(1));
  const shown = scopes.slice(0, 2).map(({ description, object }) => [description, { ...object }]);
  assert.deepEqual(shown, [
    ["Block (make)", { b: [1] }],
    ["Closure (make)", { a: 1 }],
  ]);
  assert.deepEqual([scriptName(location.scriptId), location.lineNumber, location.columnNumber], ["made.js", 1, 42]);
});

test("the inspector holds on to nothing that it was shown", async () => {
  const packOnce = (captured) => {
    new Shipment().pack(() => captured);
    return new WeakRef(captured);
  };
  const reference = packOnce([1]);
  await setImmediate();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  assert.equal(reference.deref(), undefined);
});

for (const [route, send] of Object.entries(ROUTES)) {
  test(`any data arrives equal as ${route}`, async () => {
    const kinds = { withBigInt: true, withMap: true, withSet: true, withTypedArray: true, withSparseArray: true };
    const data = fc.anything({ ...kinds, withNullPrototype: true, withBoxedValues: true });
    await fc.assert(
      fc.asyncProperty(data, async (value) => assert.deepEqual(await send(value), value)),
      { seed: 1, numRuns: 200 },
    );
  });

  test(`special values, cycles and shared identity survive as ${route}`, async () => {
    const shared = JSON.parse('{"__proto__": {"polluted": true}, "1960": 1}');
    const whole = new Uint32Array([1, 2, 3]);
    const value = {
      pair: [shared, shared],
      others: [
        new Date(5),
        /a/gi,
        Buffer.from("hi"),
        whole.subarray(1),
        new DataView(new ArrayBuffer(2)),
        Symbol.for("s"),
      ],
      views: [whole, new Uint8Array(whole.buffer)],
      long: ["x".repeat(5000), Array.from({ length: 300 }, (_, i) => (i ? i / 2 : -0))],
      url: new URL("file:///a"),
    };
    value.self = value;
    const copy = await send(value);
    assert.deepEqual(copy, value);
    assert.ok(copy.self === copy && copy.pair[0] === copy.pair[1] && copy.pair[0] !== shared);
    assert.ok(copy.views[0].buffer === copy.views[1].buffer && copy.views[0].buffer !== whole.buffer);
  });

  test(`a list 50,000 links deep survives as ${route}`, async () => {
    let list = null;
    for (let i = 0; i < 50_000; i++) list = { next: list };
    let length = 0;
    for (let link = await send(list); link; link = link.next) length++;
    assert.equal(length, 50_000);
  });
}

test("a function and a large value are each packed once, as they were then", async () => {
  const shipment = new Shipment();
  const large = new Float64Array(10_000);
  const first = (values) => values[0]++;
  const parcels = [1, 2, 3].map((n) => shipment.pack([first, large, n]));
  large[0] = 9;
  const ids = [...new Set(parcels.flatMap((parcel) => parcel.crates))];
  assert.equal(ids.length, 2);
  const delivery = new Delivery();
  await delivery.receive(ids.map((id) => shipment.crate(id)));
  const results = parcels.map((parcel) => delivery.unpack(parcel)).map(([fn, values, n]) => fn(values) + n);
  assert.deepEqual(results, [1, 2, 3]);
});

test("a shipped function's stack has the original script, line and column", async () => {
  const forms = [
    "() => new Error().stack",
    "async (a) => new Error().stack",
    "function named (a) { return new Error().stack; }",
    "async function\n named(a) {\n return new Error().stack; }",
    "({ async method(a) { return new Error().stack; } }).method",
    "((C) => () => C.m())(class { static x = 1; static m() { return new Error().stack; } })",
    "((C) => () => new C().s)(class extends Object { static { }\n f = 1; constructor() { super(); this.s = new Error().stack; } })",
  ];
  for (const form of forms) {
    const fn = runInThisContext(`\n\n   (${form})`, "dask-ts-cell:7");
    const place = async (f) => /dask-ts-cell:7:\d+:\d+/.exec(await f())[0];
    assert.equal(await place(await ship(fn)), await place(fn), form);
  }
});

test("closures that share an assigned variable refuse to drift apart", async () => {
  let n = 0;
  const counter = await ROUTES.result({ bump: () => ++n, read: () => n });
  assert.throws(counter.bump, /`n` cannot be assigned/);
});

test("whatever is thrown arrives", () => {
  const send = (thrown) => unpackError(structuredClone(packError(thrown)));
  let missing;
  assert.throws(
    () => readFileSync("no such file"),
    (error) => Boolean((missing = error)),
  );
  const errors = [
    new DaskError("a"),
    new Stopped(),
    new Disproved("id", { n: 1 }),
    new AggregateError([new TypeError("b")]),
    missing,
  ];
  for (const error of errors) {
    assert.deepEqual(send(error), error);
    assert.equal(send(error).stack, error.stack);
  }
  for (const value of [undefined, null, "text", 1n, { code: 1 }]) assert.deepEqual(send(value), value);

  class Sealed extends TypeError {
    #detail = 1;
    code = this.#detail;
  }
  const sealed = send(new Sealed("c"));
  assert.deepEqual([sealed instanceof TypeError, sealed.message, sealed.code], [true, "c", 1]);
  assert.match(send(Object.assign(new Error("d"), { pending: Promise.resolve() })).pending, /Promise/);
  assert.equal(send(AbortSignal.abort().reason).name, "AbortError");
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  assert.ok(send(proxy));
});

test("only code that could write into an outer array has it watched", () => {
  const writes = (text) => syntaxOf(runInThisContext(`(${text})`)).mayWriteItems;
  const readers = [
    "(i) => table[i] + table.length",
    "(n) => { const out = new Float64Array(n); out[0] = table[0]; return out.sort(); }",
    "() => [...table].sort()",
  ];
  const writers = [
    "(i) => table[i]++",
    "() => { let out = []; out = table; out.push(1); }",
    "() => { ({ a: [table[0] = 1] } = { a: [] }); }",
    "() => { for (table[0] of [1]); }",
    "() => Object.assign(table, [1])",
    "() => table.subarray(1).fill(0)",
  ];
  assert.deepEqual([...readers, ...writers].filter(writes), writers);
});
