import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { read } from "./read.ts";

/** The rows of a table without a header, and the lines on which its malformed and its short rows start. */
function reference(text, width, { sep, quoting, comment, escapechar }) {
  const [mark, escape] = [comment ?? "", escapechar ? "\\\\" : ""];
  const escaped = escapechar ? "\\\\[^]|" : "";
  const end = `(${sep}|${comment ? "(?:#[^\\r\\n]*)?" : ""}(?:\\r\\n?|\\n))`;
  const quoted = new RegExp(`"((?:${escaped}[^"${escape}]|"")*)"(?!")${sep === "," ? "[ \\t]*" : " *"}${end}`, "y");
  // An escape before the last line break has nothing left to join.
  const plain = `${escapechar ? "\\\\(?=[^]$)|\\\\[^](?!$)|" : ""}[^${sep}\\r\\n${mark}${escape}]`;
  const bare = new RegExp(`${sep === "," && quoting !== "none" ? '(?!")' : ""}((?:${plain})*)${end}`, "y");
  const matchAt = (pattern, at) => ((pattern.lastIndex = at), pattern.exec(sealed));
  const sealed = text.endsWith("\n") ? text : `${text}\n`;
  const [rows, badLines, shortLines] = [[], [], []];
  for (let at = 0; at < sealed.length;) {
    const start = at;
    const row = [];
    let match;
    let isEmpty = true;
    do {
      const inQuotes = quoting === "none" ? null : matchAt(quoted, at);
      match = inQuotes ?? matchAt(bare, at);
      at += (match ?? matchAt(/[^\r\n]*(\r\n?|\n)/y, at))[0].length;
      isEmpty &&= !inQuotes && /^ *$/.test(match?.[1] ?? "?");
      const value = match?.[1].replace(new RegExp(`[${escape}${inQuotes ? '"' : ""}]([^])`, "g"), "$1");
      row.push(inQuotes ? value : value || null);
    } while (match?.[2] === sep);
    if (isEmpty) continue;
    const line = text.slice(0, start).split(/\r\n?|\n/).length;
    const isCut = row.length < width && at === sealed.length && !/[\r\n]$/.test(text);
    const lines = sealed
      .slice(start, at)
      .split(/\r\n?|\n/)
      .slice(0, -1);
    const isRow = (line) => !line.startsWith(sep) && line.split(sep).length === width;
    const joinsRows = sep === "\t" && !quoting && width > 1 && lines.length > 1 && lines.every(isRow);
    if (!match || joinsRows || row.length > width || (isCut && shortLines.length === 0)) badLines.push(line);
    else {
      if (row.length < width) shortLines.push(line);
      rows.push(row);
    }
    // Whether a last row counts as cut then depends on how far down the other short rows are.
    fc.pre(!isCut || shortLines.length === 0 || shortLines[0] < 12);
  }
  return { rows, badLines, shortLines };
}

async function compare(body, width, blocksize, onBadLines, grammar = { sep: "," }) {
  const names = Array.from({ length: width }, (_, at) => `c${at}`);
  // A first row of plain fields fixes the layout.
  const text = `${names.join(grammar.sep)}\n${body}`;
  const dtypes = Object.fromEntries(names.map((name) => [name, "string"]));
  const { rows, badLines, shortLines } = reference(text, width, grammar);
  const reading = read(text, { ...grammar, names, dtypes, blocksize, onBadLines });
  if (badLines.length > 0 && onBadLines === "error") {
    return assert.rejects(reading, new RegExp(`case\\.csv", line ${badLines[0]}: `));
  }
  const { values, notes } = await reading;
  assert.deepEqual(
    values,
    names.map((_, at) => rows.map((row) => row[at] ?? null)),
  );
  if (badLines.length > 0)
    assert.match(notes, new RegExp(`skipped ${badLines.length} .* ${badLines.slice(0, 10).join(", ")}\\b`));
  if (shortLines.length > 0) assert.match(notes, new RegExp(`filled .* line ${shortLines[0]},`));
  assert.equal(notes.match(/^readCsv/gm)?.length ?? 0, Number(badLines.length > 0) + Number(shortLines.length > 0));
}

const textOf = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: "max" });
const bare = textOf(["a", "7", "é", " ", "0123456789abcdef"], 4);
const quoted = textOf(["a", ",", '""', "\n", "\r\n", "札", "0123456789abcdef"], 6).map((text) => `"${text}"`);
const lineEnd = fc.constantFrom("\n", "\r\n", "\r");
const mode = fc.constantFrom("error", "skip");

const table = (field) =>
  fc.integer({ min: 1, max: 5 }).chain((width) => {
    const row = fc.array(field, { minLength: width, maxLength: width });
    return fc.tuple(fc.constant(width), fc.array(row, { maxLength: 25, size: "max" }), lineEnd);
  });
const write = (rows, end) => rows.map((row) => row.join() + end).join("");

test("well-formed tables read as the reference does, under any blocksize", () => {
  const field = fc.oneof(bare, bare, quoted);
  const property = fc.asyncProperty(table(field), fc.integer({ min: 1, max: 600 }), ([width, rows, end], blocksize) =>
    compare(write(rows, end), width, blocksize, "error"),
  );
  return fc.assert(property, { seed: 1, numRuns: 250 });
});

test("one stray piece in a table gives the reference's rows or line", () => {
  const piece = fc.constantFrom('"', ",", "\n", "\r", '""', "\n \n");
  const tables = table(fc.oneof(bare, quoted));
  const property = fc.asyncProperty(
    tables,
    piece,
    fc.nat(),
    fc.integer({ min: 5, max: 900 }),
    mode,
    ([width, rows, end], piece, at, blocksize, mode) => {
      const text = write(rows, end);
      const cut = at % (text.length + 1);
      return compare(text.slice(0, cut) + piece + text.slice(cut), width, blocksize, mode);
    },
  );
  return fc.assert(property, { seed: 2, numRuns: 400, endOnFailure: true });
});

test("any text gives the reference's rows or line", () => {
  const noise = textOf(["a", "a", ",", ",", '"', "\n", "\n", "\r", " "], 40);
  const property = fc.asyncProperty(
    noise,
    fc.integer({ min: 1, max: 3 }),
    fc.integer({ min: 1, max: 50 }),
    mode,
    compare,
  );
  return fc.assert(property, { seed: 3, numRuns: 500 });
});

test("so it does between tabs, and with comments and escapes", () => {
  const noise = textOf(["a", "b", ",", ",", '"', '"', "\n", "\n", "\r\n", " ", "#", "\\"], 40);
  const grammar = fc.record(
    {
      sep: fc.constantFrom(",", "\t"),
      quoting: fc.constantFrom("minimal", "none"),
      comment: fc.constant("#"),
      escapechar: fc.constant("\\"),
    },
    { requiredKeys: ["sep"], noNullPrototype: true },
  );
  const property = fc.asyncProperty(
    noise,
    fc.integer({ min: 1, max: 3 }),
    fc.integer({ min: 1, max: 50 }),
    mode,
    grammar,
    (text, width, blocksize, mode, grammar) =>
      compare(text.replaceAll(",", grammar.sep), width, blocksize, mode, grammar),
  );
  return fc.assert(property, { seed: 5, numRuns: 1000 });
});

test("short rows of a wide table are filled, and reported once wherever they begin", async () => {
  const names = Array.from({ length: 300 }, (_, at) => `c${at}`);
  const full = `${names.map((_, at) => at).join()}\n`;
  for (const before of [0, 400]) {
    const text = `${names.join()}\n${full.repeat(before)}${"7\n".repeat(20_000)}${full}`;
    const { values, notes } = await read(text, { columns: ["c0", "c299"], blocksize: 100_000 });
    assert.deepEqual(values, [
      [...Array(before).fill(0), ...Array(20_000).fill(7), 0],
      [...Array(before).fill(299), ...Array(20_000).fill(null), 299],
    ]);
    assert.match(notes, new RegExp(`^[^\\n]*fewer than 300 fields .* line ${before + 2}, "7"\\.$`));
  }
});

test("rows cross the borders of windows at any byte", () => {
  const property = fc.asyncProperty(table(fc.oneof(bare, quoted)), fc.nat(70), ([width, rows, end], shift) => {
    const filler = write([Array(width).fill("x".repeat(1000))], end).repeat(Math.floor(260 / width));
    const padding = 256 * 1024 - filler.length - 5 * width - shift * 3;
    const last = write([["y".repeat(padding), ...Array(width - 1).fill("y")]], end);
    return compare(filler + last + write(rows, end), width, undefined, "error");
  });
  return fc.assert(property, { seed: 4, numRuns: 80 });
});

test("a field may be longer than a window", async () => {
  const long = "line\n".repeat(150_000);
  for (const blocksize of [undefined, 100_000]) {
    assert.deepEqual((await read(`t\na\n"${long}"\nb\n`, { blocksize })).values, [["a", long, "b"]]);
  }
});

test("text inside quotes never changes a type", async () => {
  for (const blocksize of [1, 3, 7]) {
    const { types, values } = await read('n,t\n1,"a\nx,y\n1.5,z\n"\n2,b\n', { blocksize });
    assert.deepEqual([types[0], values[0]], ["int64", [1, 2]]);
  }
});

test("a malformed row is found beyond the sample, whichever columns are read", async () => {
  const rows = '1,"x\ny"\n'.repeat(50_000);
  for (const [bad, message] of [
    ["1,2,3", /line 100002: the row has 3 fields, but the table has 2/],
    ['1,"open', /line 100002: a quote is not closed/],
  ]) {
    await assert.rejects(read(`a,b\n${rows}${bad}\n${rows}`, { columns: ["a"], blocksize: 150_000 }), message);
  }
});

test("rows and tables past the limits are refused", async () => {
  await assert.rejects(read(`${"a,".repeat(100_000)}a\n`), /limit of 100,000 columns/);
  await assert.rejects(read(`a,b\n${"1,2\n".repeat(30)}1,"${"x".repeat(65 << 20)}`), /line 32: .* limit of 64 MiB/);
});
