import assert from "node:assert/strict";
import { test } from "node:test";
import { startKernel } from "./kernel-process.ts";

const { run, show } = startKernel();

/** Cells that run in turn, and what the last one shows. */
const CASES: Record<string, [cells: string[], shown: string | undefined]> = {
  "variables last": [
    ["const a = 1, { b, c: [d = 4] } = { b: 2, c: [] }; let e; var f = 5", "[a, b, d, e, f]"],
    "[ 1, 2, 4, undefined, 5 ]",
  ],
  "earlier functions see a new value": [["const k = 1; function g() { return k }", "const k = 2", "g()"], "2"],
  "functions are hoisted and replaced": [
    ["h(); function h() { return i() } function i() { return 1 }", "function i() { return 2 }", "h()"],
    "2",
  ],
  "recursion goes through the variable": [
    ["function r(n) { return n && r(n - 1) }", "const old = r; r = () => 7; old(1)"],
    "7",
  ],
  "classes run again": [["class A { x = 1 }", "class A { x = 2 }\nclass B extends A {}", "new B()"], "B { x: 2 }"],
  "functions keep their names": [
    ["const p = () => 1, q = class {}; async function* s() {}", "[p.name, q.name, s.name]"],
    "[ 'p', 'q', 's' ]",
  ],
  "a later cell's variable": [
    ["const peek = () => [typeof soon, { soon }]; const poke = () => soon++", "let soon = 1; poke(); peek()"],
    "[ 'number', { soon: 2 } ]",
  ],
  "typeof of an unknown name": [["(() => typeof nowhere)()"], "'undefined'"],
  "a later variable that is named like a global of Node": [
    ["const rate = () => performance.rate", "const performance = { rate: 2 }; rate()"],
    "2",
  ],
  "a global that is set later": [["const late = () => madeGlobal", "globalThis.madeGlobal = 3; late()"], "3"],
  "nested var": [["for (var n = 0; n < 2; n++) { var m = n }\nfor (var o of [9]);", "[n, m, o]"], "[ 2, 1, 9 ]"],
  "no semicolons": [["let u = 1\nconst v = 2\nif (u) while (u < 3) u++\nelse u = 0\nsetTimeout(() => {})\nu + v"], "5"],
  "top-level await": [
    ["const w = await Promise.resolve(1); for await (const x of [w]) console.log(x); await (0, w)"],
    "1",
  ],
  "a promise is awaited": [["Promise.resolve(4)"], "4"],
  "undefined shows nothing": [["void 0"], undefined],
  "an empty cell": [[""], undefined],
  "the last value": [["20", "let unrelated = 1", "_ + 1"], "21"],
  types: [["interface P { x: number }\ntype Q = P\nconst y: Q = { x: 1 } satisfies P\ny.x!"], "1"],
  "type arguments that look like comparisons": [["const id = (x) => x", "id<number>(3)"], "3"],
  "enums run again": [["enum E { A, B }", "enum E { C = 'c' }", "E"], "{ C: 'c' }"],
  exports: [
    ["export const z = 1; export function zz() { return 2 }\nexport default 3; export { z as z2 }", "z + zz()"],
    "3",
  ],
  "using ends with the cell": [
    [
      "const log = []",
      "using held = { [Symbol.dispose]: () => log.push('end') }; const kept = 1; log.length",
      "[_, log, kept]",
    ],
    "[ 0, [ 'end' ], 1 ]",
  ],
  "a loop's writes are kept, and seen by functions as they happen": [
    [
      "let seen = 0, plain = 0; const look = () => seen",
      "up: while (seen < 3) { seen++; plain += look() / 2; continue up }",
      "[seen, plain]",
    ],
    "[ 3, 3 ]",
  ],
  "a line comment at the end": [["1 // one"], "1"],
  "decorators and parameter properties": [
    ["const d2 = (m) => m; class D { constructor(public x: number) {} @d2 f() { return this.x } }", "new D(2).f()"],
    "2",
  ],
};

for (const [name, [cells, shown]] of Object.entries(CASES)) {
  test(name, async () => {
    let last;
    for (const cell of cells) last = await show(cell);
    assert.equal(last, shown);
  });
}

/** A cell, the error that it gives, and the line that the error names. */
const FAILURES: [string, RegExp, number][] = [
  ["1;\nconst = 2", /SyntaxError/, 2],
  ["let t: number;\nlet t = 2", /SyntaxError.*already/, 2],
  ["interface I {}\n\nconst bad: any = null;\nbad.x", /TypeError/, 4],
  ["if (1) {\n  throw 'text' }", /Uncaught: 'text'/, 2],
  ["1;\nawait Promise.reject({ code: 1 })", /code: 1/, 2],
  ["const one = 1;\none++", /TypeError.*constant/, 2],
  ["\n({ one } = { one: 2 })", /TypeError.*constant/, 2],
  ["\n(() => typo)()", /ReferenceError: typo is not defined/, 2],
  ["const never = JSON.parse('{')", /SyntaxError/, 1],
  ["never", /ReferenceError/, 1],
  ["const fs = await import('node:fs/promises');\nawait fs.readFile('missing')", /ENOENT/, 2],
  ["\nPromise.reject(new Error('lost')); 1", /lost/, 2],
  ["await new Promise((end) => setTimeout(() => {\n end(); throw new Error('timer') }))", /timer/, 2],
  ["throw new Error('outer', { cause: new RangeError('inner') })", /outer\nCaused by RangeError: inner/, 1],
  ["function deep() { deep() }\ndeep()", /RangeError/, 1],
];

for (const [code, pattern, line] of FAILURES) {
  test(`an error names its line: ${JSON.stringify(code)}`, async () => {
    const { outcome, error, number } = await run(code);
    assert.equal(outcome, "error");
    assert.match(`${error.name}: ${error.message}`, pattern);
    assert.deepEqual([error.location.cellId, error.location.line], [`id${number}`, line]);
    assert.match(error.stack, new RegExp(`cell ${number}, line ${line}`));
  });
}

test("a stack crosses cells and awaits, and has none of our frames", async () => {
  const { number } = await run("async function fail() {\n  await new Promise((r) => setTimeout(r));\n  null.x }");
  const { error } = await run("async function call() {\n await fail() }\nawait call()");
  const next = number + 1;
  assert.equal(
    error.stack,
    `    at fail (cell ${number}, line 3)\n    at call (cell ${next}, line 2)\n    at cell ${next}, line 3`,
  );
});

test("a loop that fails keeps what it wrote", async () => {
  await run("let reached = 0; for (;;) if (++reached === 5) throw new Error()");
  assert.equal(await show("reached"), "5");
});

test("output keeps its order", async () => {
  const { messages } = await run("console.log('a'); console.log('b'); console.error('c'); 1");
  assert.equal(messages.map((message) => message.text ?? message.type).join(""), "a\nb\nc\ndisplaynoticedone");
  assert.equal(messages.find((message) => message.text === "c\n").name, "stderr");
});

test("a character may be split between writes", async () => {
  const { printed } = await run("for (const byte of Buffer.from('é')) process.stdout.write(Uint8Array.of(byte))");
  assert.equal(printed, "é");
});

test("a flood is cut, with a note and its end", async () => {
  const { printed, messages } = await run("for (let i = 0; i < 30_000; i++) console.log('x'.repeat(99), i)");
  assert.ok(printed.length < 1_100_000 && messages.length < 1000);
  assert.match(printed, /output is cut[^]* 29999\n$/);
  assert.equal((await run("console.log('again')")).printed, "again\n");
});

test("hundreds of cells that declare names", async () => {
  for (let i = 0; i < 400; i++) await show(`const name${i} = ${i}`);
  assert.equal(await show("name1 + name399"), "400");
});

test("variables named like globals do not disturb the kernel", async () => {
  await show("const process = 1, URL = 2, Promise = 3, Map = 4, setImmediate = 5, Error = 6, window = 7");
  assert.equal(await show("import { sep } from 'node:path'; await 0; [URL, globalThis.window]"), "[ 2, undefined ]");
});
