import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { dd } from "dask-ts";
import { chunkStart } from "../../kernel/io/formats/parquet/footer.ts";
import { PAGE_HEADER } from "../../kernel/io/formats/parquet/format.ts";
import { decodeThrift, encodeThrift } from "../../kernel/io/formats/parquet/thrift.ts";
import { chunksIn, count, footerIn, newFolder } from "./files.ts";

const rows = count(42).map((i) => ({
  plain: i * 1.5,
  coded: i % 5 === 0 ? null : i % 3,
  text: `row ${i}`,
  word: ["a", "b"][i % 2],
  flag: i % 3 === 0,
  list: i % 4 === 0 ? null : [i % 2, 7],
}));

function pagesOf(bytes) {
  return chunksIn(footerIn(bytes).rowGroups[0]).flatMap((chunk) => {
    const pages = [];
    for (let start = chunkStart(chunk); start < chunkStart(chunk) + chunk.size;) {
      const { value: header, size } = decodeThrift(PAGE_HEADER, bytes.subarray(start));
      pages.push({ column: chunk.path[0], header, start, end: (start += size + header.size), headerSize: size });
    }
    return pages;
  });
}

for (const compression of ["none", "snappy"]) {
  test(`no flipped bit in a page, its header or the footer gives other rows, with ${compression}`, async () => {
    const path = join(newFolder(), "a.parquet");
    await dd.fromRecords(rows).toParquet(path, { compression });
    const bytes = readFileSync(path);
    const pages = pagesOf(bytes);
    assert.ok(pages.every(({ header }) => header.checksum !== undefined));
    const wrong = [];
    const flip = async (at, bit, columns?) => {
      writeFileSync(path, Buffer.from(bytes).fill(bytes[at] ^ (1 << bit), at, at + 1));
      const read = async () =>
        (await (await dd.readParquet(path, { columns })).compute({ scheduler: "sync" })).toRecords();
      const expected = columns ? rows.map((row) => ({ [columns[0]]: row[columns[0]] })) : rows;
      const got = await read().catch((error) => (assert.match(error.message, /a\.parquet/), expected));
      if (!isDeepStrictEqual(got, expected)) wrong.push([columns, at, bit]);
    };
    for (const { column, start, end, headerSize } of pages) {
      for (const at of count(8 * headerSize)) if (at % 5 === 0) await flip(start + (at >> 3), at & 7, [column]);
      for (const at of [start + headerSize, end - 1]) await flip(at, at & 7, [column]);
    }
    for (let at = pages.at(-1).end; at < bytes.length; at += at < bytes.length - 30 ? 37 : 1) await flip(at, at & 7);
    assert.deepEqual(wrong, []);
  });
}

test("a page's header that still makes sense is held against the footer", async () => {
  const path = join(newFolder(), "a.parquet");
  await dd.fromRecords(rows).toParquet(path);
  const bytes = readFileSync(path);
  const BYTE_STREAM_SPLIT = 9;
  for (const [name, change] of [
    ["plain", () => ({ encoding: BYTE_STREAM_SPLIT })],
    ["list", ({ values }) => ({ values: values - 1 })],
  ]) {
    const { header, start } = pagesOf(bytes).findLast(({ column }) => column === name);
    const damaged = Buffer.from(bytes);
    encodeThrift(PAGE_HEADER, { ...header, data: { ...header.data, ...change(header.data) } }).copy(damaged, start);
    writeFileSync(path, damaged);
    await assert.rejects((await dd.readParquet(path)).compute({ scheduler: "sync" }), /damaged.*the footer/);
  }
});
