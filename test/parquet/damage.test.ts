import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { col, dd } from "dask-ts";
import fc from "fast-check";
import { chunkStart, encodeFooter } from "../../kernel/io/formats/parquet/footer.ts";
import { CODEC, dataHeader, FOOTER, MAGIC, PAGE_HEADER, PHYSICAL } from "../../kernel/io/formats/parquet/format.ts";
import { decodeThrift, encodeThrift } from "../../kernel/io/formats/parquet/thrift.ts";
import { arrow, chunksIn, count, footerIn, ints, pagesIn, parquetBytes, records, saved } from "./files.ts";
import { texts, vector, wasm } from "./files.ts";

const ROOT = { name: "schema", children: 1 };
const LEAF = { name: "n", type: PHYSICAL.int32, repetition: 0 };

const sample = (codec) =>
  parquetBytes(
    {
      n: ints([1, null, 3, 4]),
      s: texts(["a", "b", null, "b"]),
      full: texts(["a", "é", "", "d"]),
      l: vector([[1], null, [2, 3], []], new arrow.List(new arrow.Field("item", new arrow.Int32(), true))),
    },
    (builder) =>
      builder.setCompression(wasm.Compression[codec]).setMaxRowGroupSize(2).setColumnDictionaryEnabled("full", false),
  );

const schemaOnly = (schema) => saved(Buffer.concat([MAGIC, encodeFooter({ schema, rowGroups: [] })]), "odd.parquet");

function onePage(header, body, codec, rows) {
  const page = Buffer.concat([
    encodeThrift(PAGE_HEADER, { ...dataHeader(rows, 0), size: body.length, ...header }),
    body,
  ]);
  const sizes = { values: rows, uncompressedSize: 0, size: page.length, dataOffset: MAGIC.length };
  const columns = [{ offset: 0, chunk: { type: LEAF.type, encodings: [], path: [], codec, ...sizes } }];
  const footer = encodeFooter({ schema: [ROOT, LEAF], rowGroups: [{ columns, rows, uncompressedSize: 0 }] });
  return saved(Buffer.concat([MAGIC, page, footer]), "odd.parquet");
}

async function readsOrIsNamed(bytes) {
  const read = async () => {
    const frame = await dd.readParquet(saved(bytes, "damaged.parquet"));
    const { n, s } = frame.dtypes;
    const filtered = n === "int32" && s === "string" ? frame.filter(col("n").ge(0).and(col("s").ge(""))) : frame;
    await filtered.compute({ scheduler: "sync" });
  };
  await read().catch((error) => {
    assert.equal(error.name, "DaskError", error.stack);
    assert.match(error.message, /damaged\.parquet/);
  });
}

const PLACES = {
  anywhere: (bytes) => count(bytes.length),
  "the footer": (bytes) => {
    const arrowSchema = bytes.indexOf("ARROW:schema");
    return count(arrowSchema).slice(pagesIn(bytes).length);
  },
  "page headers": (bytes) =>
    footerIn(bytes)
      .rowGroups.flatMap(chunksIn)
      .flatMap((chunk) => [chunkStart(chunk), chunk.dataOffset])
      .flatMap((start) => count(decodeThrift(PAGE_HEADER, bytes.subarray(start)).size).map((at) => start + at)),
};

for (const [name, placesIn] of Object.entries(PLACES)) {
  test(`damage to ${name} gives rows or an error that names the file, and later reads work`, async () => {
    for (const bytes of ["SNAPPY", "GZIP"].map(sample)) {
      const whole = await records(saved(bytes));
      const change = fc.tuple(fc.noBias(fc.constantFrom(...placesIn(bytes))), fc.nat(255));
      const property = fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 3 }), (changes) => {
        const damaged = Buffer.from(bytes);
        for (const [at, byte] of changes) damaged[at] = byte;
        return readsOrIsNamed(damaged);
      });
      await fc.assert(property, { seed: 2, numRuns: 40 });
      assert.deepEqual(await records(saved(bytes)), whole);
    }
  });
}

test("a file that is cut anywhere is named", async () => {
  const bytes = sample("SNAPPY");
  const cuts = count(bytes.length).filter((length) => length % 97 === 0 || length > bytes.length - 9);
  for (const contents of [
    ...cuts.map((length) => bytes.subarray(0, length)),
    bytes.subarray(-30),
    "a,b\n1,2\n3,4\n5,6",
  ]) {
    await assert.rejects(records(saved(contents, "odd.parquet")), { name: "DaskError", message: /odd\.parquet/ });
  }
});

test("the Thrift reader ends on any bytes, with a value or an error of its own", () => {
  const tokens = fc.constantFrom(0, 0x15, 0x16, 0x18, 0x19, 0x1c, 0x2c, 0xfc, 0xf9, 0xff, 2);
  const property = fc.property(fc.array(fc.oneof(tokens, fc.nat(255)), { maxLength: 200, size: "max" }), (bytes) => {
    for (const type of [FOOTER, PAGE_HEADER]) {
      try {
        assert.ok(decodeThrift(type, Buffer.from(bytes)).size <= bytes.length);
      } catch (error) {
        assert.match(error.message, /its metadata/);
      }
    }
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
  assert.throws(() => decodeThrift(FOOTER, Buffer.alloc(1e6, 0xfc)), /its metadata/);
});

test("schemas past the limits are refused", async () => {
  const nested = (depth) => [ROOT, ...Array(depth - 1).fill({ name: "s", children: 1, repetition: 1 }), LEAF];
  assert.deepEqual((await dd.readParquet(schemaOnly(nested(100)))).columns, ["s"]);
  await assert.rejects(dd.readParquet(schemaOnly(nested(101))), /odd\.parquet.*deeper than 100/);
  const wide = [{ ...ROOT, children: 100_001 }, ...Array(100_001).fill(LEAF)];
  await assert.rejects(dd.readParquet(schemaOnly(wide)), /odd\.parquet.*100,000 columns/);
});

test("pages that expand past the limits, or past what they claim, are refused", async () => {
  const four = Buffer.alloc(4);
  assert.deepEqual(await records(onePage({ uncompressedSize: 4 }, gzipSync(four), CODEC.gzip, 1)), [{ n: 0 }]);
  const refused = [
    [onePage({ uncompressedSize: 2 ** 30 + 1 }, four, CODEC.snappy, 1), /limit/],
    [onePage({ uncompressedSize: 4 }, four, CODEC.none, 2 ** 27 + 1), /limit/],
    [onePage({ uncompressedSize: 4 }, gzipSync(Buffer.alloc(2 ** 20)), CODEC.gzip, 1), /damaged/],
    [onePage({ uncompressedSize: 4 }, four, CODEC.lzo, 1), /LZO/],
  ];
  for (const [path, reason] of refused) {
    await assert.rejects(records(path), ({ message }) => /odd\.parquet/.test(message) && reason.test(message));
  }
});
