// The reader against JSON.parse.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { read } from "./read.ts";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const kindOf = (value) => (Array.isArray(value) ? "array" : typeof value);

/** Checks a column against the parsed values at its place. Where their kinds are mixed, it holds them as JSON. */
function check(actual, expected) {
  assert.equal(actual.length, expected.length);
  const rows = expected.flatMap((value, row) => (value === null || value === undefined ? [] : [row]));
  assert.equal(actual.filter((value) => value !== null).length, rows.length);
  const [ours, theirs] = [actual, expected].map((column) => rows.map((row) => column[row]));
  const kinds = new Set(theirs.map(kindOf));
  if (kinds.size === 1 && kinds.has("array")) {
    assert.deepEqual(
      ours.map((list) => list.length),
      theirs.map((list) => list.length),
    );
    return check(ours.flat(), theirs.flat());
  }
  if (kinds.size === 1 && kinds.has("object"))
    return checkFields(Object.keys(ours[0]), (name) => ours.map((row) => row[name]), theirs);
  for (const [at, value] of theirs.entries()) {
    if (typeof value === "string") assert.equal(ours[at], value.toWellFormed());
    else if (typeof ours[at] === "string") assert.deepEqual(JSON.parse(ours[at]), value);
    else
      assert.ok(Number(ours[at]) === Number(value) && (typeof value === "boolean") === (typeof ours[at] === "boolean"));
  }
}

function checkFields(names, columnOf, objects) {
  assert.deepEqual(names.toSorted(), [...new Set(objects.flatMap(Object.keys))].sort());
  for (const name of names)
    check(
      columnOf(name),
      objects.map((object) => (Object.hasOwn(object, name) ? object[name] : null)),
    );
}

function parseRecord(line) {
  try {
    const record = JSON.parse(line);
    return isObject(record) ? record : undefined;
  } catch {
    return undefined;
  }
}

async function compare(text, blocksize, onBadLines) {
  const parsed = text.split(/\r\n?|\n/).map((line) => (/^[ \t]*$/.test(line) ? null : parseRecord(line)));
  const bad = parsed.flatMap((record, at) => (record === undefined ? [at + 1] : []));
  const reading = read(text, { blocksize, onBadLines });
  if (bad.length > 0 && onBadLines === "error")
    return assert.rejects(reading, new RegExp(`case\\.jsonl", line ${bad[0]}: `));
  const { names, values, notes } = await reading;
  checkFields(names, (name) => values[names.indexOf(name)], parsed.filter(Boolean));
  if (bad.length > 0) assert.match(notes, new RegExp(`skipped ${bad.length} .* ${bad.slice(0, 10).join(", ")}\\b`));
}

// JSON is generated as text, so that it can have spaces, escapes and repeated names.
const space = fc.constantFrom("", "", "", " ", "\t ");
const pieces = [
  "a",
  "é",
  "札",
  "😀",
  " ",
  "\\n",
  '\\"',
  "\\\\",
  "\\/",
  "\\u00e9",
  "\\u0000",
  "\\ud83d\\ude00",
  "\\ud83d",
  "0123456789abcde",
];
const string = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 }).map((text) => `"${text}"`);
const name = fc.constantFrom(
  '"a"',
  '"\\u0061"',
  '"ab"',
  '"b"',
  '""',
  '"__proto__"',
  '"1960"',
  '"a name longer than a vector"',
);
const number = fc.oneof(
  fc.integer().map(String),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  fc.constantFrom("0", "1E+2", "1.50", "0e0", "12345678901234567", "123456789012345678901234567890"),
);
const padded = (token) => fc.tuple(space, token, space).map((parts) => parts.join(""));
const objectOf = (value) =>
  fc
    .array(fc.tuple(padded(name), padded(value)), { maxLength: 4 })
    .map((pairs) => `{${pairs.map((pair) => pair.join(":")).join()}}`);
const listOf = (value) => fc.array(padded(value), { maxLength: 4 }).map((items) => `[${items.join()}]`);
const orNull = (value) => fc.oneof({ weight: 5, arbitrary: value }, fc.constant("null"));

const { anything } = fc.letrec((tie) => ({
  anything: fc.oneof(
    { maxDepth: 3 },
    number,
    string,
    fc.constantFrom("true", "false", "null"),
    listOf(tie("anything")),
    objectOf(tie("anything")),
  ),
}));
/** Values that keep their kind at each depth, and so stay nested. */
const regular = fc
  .tuple(fc.constantFrom(number, string, anything), fc.array(fc.constantFrom(listOf, objectOf), { maxLength: 3 }))
  .map(([leaf, wrappers]) => wrappers.reduce((value, wrap) => wrap(orNull(value)), leaf));
const records = regular.chain((value) => fc.array(objectOf(orNull(value)), { maxLength: 12, size: "max" }));
const lineEnd = fc.constantFrom("\n", "\r\n", "\n\n");
const blocksize = fc.integer({ min: 20, max: 3000 });

test("well-formed lines read as JSON.parse reads them, under any blocksize", () => {
  const property = fc.asyncProperty(records, lineEnd, blocksize, (rows, end, size) =>
    compare(rows.join(end), size, "error"),
  );
  return fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a stray or lost character gives the rows or the line that JSON.parse does", () => {
  const stray = fc.constantFrom("", ...'"\\,:[]}\n\x01-0.e');
  const mode = fc.constantFrom("error", "skip");
  const property = fc.asyncProperty(
    records,
    stray,
    fc.nat(),
    fc.boolean(),
    blocksize,
    mode,
    (rows, piece, at, replaces, size, mode) => {
      const points = [...rows.join("\n")];
      points.splice(at % (points.length + 1), Number(replaces), piece);
      // A sound first line fixes the layout. Records that share a line are allowed, unlike in the reference.
      const text = `{}\n${points.join("")}`;
      fc.pre(!/\}[ \t]*\{/.test(text) && !/"[^"]*ud8[^"]*"\s*:/.test(text));
      return compare(text, size, mode);
    },
  );
  return fc.assert(property, { seed: 2, numRuns: 250 });
});

test("an array of records reads as its lines do, and is refused wherever it is cut", () => {
  const gap = fc.constantFrom("", "\n", "\r\n  ");
  const property = fc.asyncProperty(records, gap, fc.nat(), async (rows, gap, at) => {
    const text = `[${gap}${rows.join(`,${gap}`)}${gap}]`;
    const { names, values } = await read(text, { blocksize: 16 });
    checkFields(names, (name) => values[names.indexOf(name)], JSON.parse(text));
    await assert.rejects(
      read(text.slice(0, 1 + (at % (text.length - 1))), { onBadLines: "skip" }),
      /case\.jsonl", line \d+: /,
    );
  });
  return fc.assert(property, { seed: 3, numRuns: 60 });
});

test("a window may end anywhere in a record", async () => {
  const record = '{"a": -1.5e+10, "b": "\\u00e9\\"é", "c": [true, false, null], "d": {"e": -Infinity}}';
  for (const [open, between, close] of [
    ["", "\r\n", ""],
    ["[", ",\n", "]"],
  ]) {
    for (let shift = 0; shift < record.length + 4; shift++) {
      const first = `{"b": "${"x".repeat(2 ** 18 - shift - 12)}"}`;
      const { values } = await read(open + [first, record, record].join(between) + close, { columns: ["a", "c", "d"] });
      assert.deepEqual(
        values.map((column) => column.slice(1)),
        [-1.5e10, [true, false, null], { e: -Infinity }].map((value) => [value, value]),
      );
    }
  }
});
