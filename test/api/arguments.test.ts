// Walks the whole public API, as the build read it from the types and as reflection finds it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { globSync } from "tinyglobby";
import * as library from "dask-ts";
import table from "#dist/signatures.json" with { type: "json" };

const { asCompleted, Client, col, da, db, dd, delayed, NDArray, timeit, when } = library;

const frame = dd.fromColumns({ k: [1, 1, 2], v: [1, null, 3], t: [new Date(0), new Date(1), new Date(2)] });
const bins = frame.resample("1d", { on: "t" });

/** Values of the classes that are not exported. */
const RESULTS = [
  ...[col("x").str, col("x").dt, col("x").list, col("x").struct, col("x").rolling(2), when(col("x"), 1)],
  ...[frame.groupby("k").col("v"), bins, bins.col("v"), da.stats.skewtest([1, 2]), asCompleted()],
  await timeit(() => 1, { number: 1, repeat: 1 }),
];
const CLASSES = {
  ...library,
  ...Object.fromEntries(RESULTS.map(({ constructor }) => [constructor.name, constructor])),
  Submitter: Object.getPrototypeOf(Client),
};

const isClass = (value) => Object.getOwnPropertyDescriptor(value, "prototype")?.writable === false;

function* functionsIn(namespace, prefix = "") {
  for (const [name, value] of Object.entries(namespace)) {
    if (typeof value === "object") yield* functionsIn(value, `${prefix}${name}.`);
    else if (typeof value === "function" && !isClass(value)) yield prefix + name;
  }
}

// No method has a receiver, so a call that gets past its check fails in some other way.
const CALLABLES = [
  ...Object.entries(table.functions).map(([path, signature]) => {
    const call = path.split(".").reduce((owner, key) => owner[key], library);
    return { path, signature, call };
  }),
  ...Object.entries(table.constructors).map(([path, signature]) => {
    return { path, signature, call: (...args) => new library[path](...args) };
  }),
  ...Object.entries(table.methods).flatMap(([owner, methods]) =>
    Object.entries(methods).map(([name, signature]) => {
      return { path: `${owner}.${name}`, signature, call: CLASSES[owner].prototype[name] };
    }),
  ),
];

const SAMPLES = { string: "a", number: 1, boolean: true, function: () => 1, list: [], record: {} };

function sampleOf({ type }) {
  const { kinds, choices } = table.types[type];
  return choices[0] ?? SAMPLES[Object.keys(SAMPLES).find((kind) => kinds.includes(kind))];
}

async function assertRefused({ path, call }, args, ...words) {
  const named = [path.split(".").at(-1), ...words];
  const isClear = (error) => error instanceof library.DaskError && named.every((word) => error.message.includes(word));
  await assert.rejects(async () => call(...args), isClear, `${path} must refuse ${words.join(" ")}`);
}

function* methodsOf({ prototype }) {
  for (
    let owner = prototype;
    owner !== Object.prototype && owner !== Error.prototype;
    owner = Object.getPrototypeOf(owner)
  ) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner)))
      if (typeof value === "function" && name !== "constructor") yield name;
  }
}

test("each function and method that reflection finds has a signature, unless the source marks it as internal", () => {
  const source = globSync("kernel/{api,diagnostics}/**/*.ts")
    .map((path) => readFileSync(path, "utf8"))
    .join("");
  const internal = [...source.matchAll(/@internal\s*\*\/\s*(?:\w+ )*(\w+)[(<]/g)].map(([, name]) => name);
  const methods = Object.entries(CLASSES)
    .filter(([, value]) => isClass(value))
    .flatMap(([owner, Class]) =>
      [...methodsOf(Class)].filter((name) => !internal.includes(name)).map((name) => `${owner}.${name}`),
    );
  const known = new Set(CALLABLES.map(({ path }) => path));
  assert.deepEqual(
    [...functionsIn(library), ...methods].filter((path) => !known.has(path)),
    [],
  );
});

test("every callable refuses a surplus argument, and options after its last argument", async () => {
  for (const callable of CALLABLES.filter(({ signature }) => !signature.hasRest)) {
    const args = callable.signature.parameters.map(sampleOf);
    await assertRefused(callable, [...args, true], "no use for argument");
    await assertRefused(callable, [...args, { noSuchOption: 1 }], "noSuchOption");
  }
});

test("every callable refuses an unknown option wherever it stands, and an option of the wrong type", async () => {
  for (const callable of CALLABLES) {
    const { parameters } = callable.signature;
    for (const [at, { type }] of parameters.entries()) {
      const { kinds, options } = table.types[type];
      if (kinds.includes("record") && !options) continue;
      const before = parameters.slice(0, at).map(sampleOf);
      await assertRefused(callable, [...before, { noSuchOption: 1 }], "noSuchOption");
      for (const [name, id] of Object.entries(options ?? {})) {
        const allowed = table.types[id].kinds;
        const wrong = !allowed.includes("string") ? "false" : !allowed.includes("function") ? () => 1 : undefined;
        if (wrong) await assertRefused(callable, [...before, { [name]: wrong }], name);
      }
    }
  }
});

test("slips that users make are refused by name", async () => {
  const [series, computed, x] = [frame.col("v"), await frame.compute(), da.arange(4)];
  const calls = [
    [() => series.sum(1), /sum\(options\) takes its options in an object, such as \{ \w+: … \}, not 1/],
    [() => series.fillna(0, { limit: 1 }), /fillna\(value\) takes no options, but got \{ limit \}/],
    [() => frame.head(5, true), /head\(n, options\) takes its options in an object/],
    [() => computed.head(2, { scheduler: "sync" }), /head\(n\) takes no options/],
    [() => computed.col("v").sum({ axis: 1 }), /no sum option "axis"/],
    [() => computed.groupby("k").size({ sort: true }), /size\(\) takes no options/],
    [() => series.clip({ lower: 0 }), /\{ lower \} in place of low/],
    [() => series.between(1), /needs its argument high/],
    [() => series.gt(undefined), /needs its argument other/],
    [() => frame.groupby("k", { dropna: "false" }), /groupby: dropna must be true or false, not "false"/],
    [() => frame.sortValues("k", { ascending: [0] }), /each item of ascending must be true or false/],
    [() => frame.merge(frame, { how: "lefft" }), /Did you mean "left"\?/],
    [() => frame.rename(new Map([["k", "key"]])), /must be a plain object, not an object of class Map/],
    [() => frame.select("k", "v"), /no use for argument 2, which is "v"/],
    [() => da.arange(4, { step: 2 }, { chunks: 1 }), /\{ chunks \} as argument 3/],
    [() => da.stats.fOneway(x, { axis: 0 }, x), /no use for argument 3/],
    [() => db.range(4).topk(1, { keys: "a" }), /Did you mean "key"\?/],
    [() => dd.readCsv(Promise.resolve("a.csv")), /Is an await missing\?/],
    [() => new NDArray(new Uint8Array(1), [1], "uint8", { copy: true }), /copy/],
  ];
  for (const [call, message] of calls) await assert.rejects(async () => call(), message, String(call));
});

test("a function that returns a promise refuses by rejecting it", () => assert.rejects(frame.compute({ x: 1 }), /"x"/));

test("a misplaced secret is not repeated", async () => {
  for (const misplaced of ["https://user:hunter2@host/a.csv", { secretAccessKey: "hunter2" }])
    await assert.rejects(dd.readCsv("a.csv", {}, misplaced), ({ message }) => !message.includes("hunter2"));
});

test("calls in a task are checked too", async () => {
  const inFrame = frame.mapPartitions((part) => [{ total: part.col("v").sum({ skipNothing: true }) }]);
  await assert.rejects(inFrame.compute({ scheduler: "threads" }), /skipNothing/);
  await assert.rejects(delayed((x) => da.sqrt(x, 2))(4).compute({ scheduler: "threads" }), /sqrt\(x\) has no use/);
});

test("what is undefined or empty counts as left out", async () => {
  assert.equal(await frame.col("v").count({}, undefined).compute({ noSuchOption: undefined }), 2);
});

test("a function may be the callback of a list's method, and keeps its name", async () => {
  const roots = [da.fromArray([4]), da.fromArray([9])].map(da.sqrt);
  assert.deepEqual((await roots.reduce(da.add).compute()).toList(), [5]);
  assert.equal(frame.assign({ both: ["k", "v"].map(col).reduce((a, b) => a.add(b)) }).columns.at(-1), "both");
  assert.deepEqual([da.sqrt.name, dd.readCsv.name, frame.head.name], ["sqrt", "readCsv", "head"]);
});

test("a signal must be one", async () => {
  await assert.rejects(
    library.da.ones([2]).compute({ signal: new Date() }),
    /signal must be an AbortSignal, not .* Date/,
  );
});
