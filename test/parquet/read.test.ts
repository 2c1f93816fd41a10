import assert from "node:assert/strict";
import { appendFileSync, truncateSync } from "node:fs";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { col, dd, Profiler } from "dask-ts";
import fc from "fast-check";
import { chunkStart, encodeFooter, movedBy } from "../../kernel/io/formats/parquet/footer.ts";
import { FOOTER, MAGIC, PAGE_HEADER, PHYSICAL } from "../../kernel/io/formats/parquet/format.ts";
import { decodeThrift, encodeThrift } from "../../kernel/io/formats/parquet/thrift.ts";
import { arrow, chunksIn, count, footerIn, ints, pagesIn, parquetBytes, parquetFile } from "./files.ts";
import { records, save, saved, texts, ticks, values, vector, wasm, withChunks, withFooter } from "./files.ts";

const listOfInts = new arrow.List(new arrow.Field("item", new arrow.Int32(), true));

test("values do not depend on row groups, pages, dictionaries or codec", async () => {
  const row = fc.record(
    {
      n: fc.option(fc.integer()),
      flag: fc.option(fc.boolean()),
      text: fc.option(fc.oneof(fc.constantFrom("", "a", "é"), fc.string({ unit: "grapheme" }))),
      full: fc.oneof(fc.constantFrom("", "é"), fc.string({ unit: "grapheme", maxLength: 30, size: "max" })),
      list: fc.option(fc.array(fc.option(fc.integer()), { maxLength: 3 })),
    },
    { noNullPrototype: true },
  );
  const layout = fc.record({
    group: fc.integer({ min: 1, max: 200 }),
    page: fc.integer({ min: 1, max: 100 }),
    dictionary: fc.constantFrom(1, 40, 1e6),
    codec: fc.constantFrom("UNCOMPRESSED", "SNAPPY", "GZIP", "BROTLI", "ZSTD", "LZ4", "LZ4_RAW"),
    version: fc.constantFrom(0, 1),
  });
  const property = fc.asyncProperty(fc.array(row, { minLength: 1, size: "large" }), layout, async (rows, how) => {
    const types = {
      n: new arrow.Int32(),
      flag: new arrow.Bool(),
      text: new arrow.Utf8(),
      full: new arrow.Utf8(),
      list: listOfInts,
    };
    const column = (name) => rows.map((row) => row[name]);
    const vectors = Object.fromEntries(Object.keys(types).map((name) => [name, vector(column(name), types[name])]));
    const path = parquetFile(vectors, (builder) =>
      builder
        .setMaxRowGroupSize(how.group)
        .setWriteBatchSize(3)
        .setDataPageSizeLimit(how.page)
        .setDictionaryPageSizeLimit(how.dictionary)
        .setCompression(wasm.Compression[how.codec])
        .setWriterVersion(how.version),
    );
    assert.deepEqual(await records(path), rows);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a long row group is read in runs whose borders differ by column", async () => {
  const rows = count(300_000).map((i) => ({
    n: i % 7 === 0 ? null : i,
    text: i < 270_000 || i % 5 === 0 ? null : `t${i % 300}`,
    full: `row ${i}`,
    list: i % 50 ? null : [i],
  }));
  const column = (name) => rows.map((row) => row[name]);
  const vectors = {
    n: ints(column("n")),
    text: texts(column("text")),
    full: texts(column("full")),
    list: vector(column("list"), listOfInts),
  };
  const path = parquetFile(vectors, (builder) => builder.setWriteBatchSize(333).setDataPageSizeLimit(5000));
  assert.equal(JSON.stringify(await records(path)), JSON.stringify(rows));
});

test("workers share a long row group, wherever its pages and dictionaries end", async () => {
  const rows = count(300_007);
  const vectors = {
    row: ints(rows),
    key: ints(rows.map((row) => row % 7)),
    few: texts(rows.map((row) => (row % 5 ? `v${row % 3}` : null))),
    many: texts(rows.map(String)),
    list: vector(
      rows.map((row) => [row]),
      listOfInts,
    ),
  };
  const isOwn = col("many")
    .astype("int32")
    .eq(col("row"))
    .and(col("list").list.get(0).eq(col("row")));
  const outputs = { rows: col("row").sum(), own: isOwn.sum(), ones: col("few").eq("v1").sum() };
  const expected = count(7).map((key) => {
    const own = rows.filter((row) => row % 7 === key);
    const ones = own.filter((row) => row % 5 && row % 3 === 1).length;
    return { key, rows: own.reduce((a, b) => a + b), own: own.length, ones };
  });
  for (const page of [5000, 1e7]) {
    const frame = await dd.readParquet(parquetFile(vectors, (builder) => builder.setDataPageSizeLimit(page)));
    for (const numWorkers of [2, 3]) {
      using profiler = new Profiler().register();
      assert.deepEqual((await frame.groupby("key").agg(outputs).compute({ numWorkers })).toRecords(), expected);
      assert.equal(profiler.results.filter(({ name }) => name.startsWith("read-parquet")).length, numWorkers);
    }
  }
});

test("only the pages that are needed are decoded", async () => {
  const bytes = parquetBytes({ é: ints(count(800_000)), é2: ints(count(800_000)) }, (builder) =>
    builder.setDictionaryEnabled(false),
  );
  const [first, second] = chunksIn(footerIn(bytes).rowGroups[0]);
  const spoiled = saved(Buffer.from(bytes).fill(255, chunkStart(second), chunkStart(second) + second.size));
  assert.equal(await (await dd.readParquet(spoiled)).col("é").max().compute(), 799_999);

  const frame = await dd.readParquet(saved(bytes.fill(255, first.size / 2, chunkStart(second) + second.size)));
  assert.equal(await frame.len().compute(), 800_000);
  assert.deepEqual((await frame.select(["é"]).head(2)).toRecords(), [{ é: 0 }, { é: 1 }]);
  await assert.rejects(frame.col("é").sum().compute(), /column "é" of ".*data\.parquet"/);
});

test("the row groups count, not the footer's total", async () => {
  const bytes = parquetBytes({ n: ints([1, 2]) });
  const footer = encodeThrift(FOOTER, { ...footerIn(bytes), rows: 0 });
  const size = Buffer.from(Uint32Array.of(footer.length).buffer);
  assert.deepEqual(await values(saved(Buffer.concat([pagesIn(bytes), footer, size, MAGIC])), "n"), [1, 2]);
});

test("pages may lie past 4 GiB", async () => {
  const bytes = parquetBytes({ n: ints([1, 2]) });
  const hole = 2 ** 32 + 5;
  const path = saved(MAGIC);
  truncateSync(path, hole);
  appendFileSync(
    path,
    withChunks(bytes, (chunk) => movedBy(chunk, hole)),
  );
  assert.deepEqual(await values(path, "n"), [1, 2]);
});

test("INT96 times are nanoseconds until one does not fit", async () => {
  const int96File = (times) => {
    const encoded = times.map(([day, nanoseconds]) => {
      const bytes = Buffer.alloc(12);
      bytes.writeBigInt64LE(nanoseconds);
      bytes.writeInt32LE(2_440_588 + Date.parse(day) / 86_400_000, 8);
      return bytes;
    });
    const bytes = parquetBytes({ t: vector([...encoded, null], new arrow.FixedSizeBinary(12)) });
    const int96 = { name: "t", type: PHYSICAL.int96, repetition: 1 };
    return saved(
      withFooter(bytes, (footer) => ({ ...footer, schema: [footer.schema.at(0), int96], metadata: undefined })),
    );
  };
  const near = await (await dd.readParquet(int96File([["1970-01-02", 1n]]))).compute();
  assert.equal(near.toArrow().getChild("t").data[0].values[0], 86_400_000_000_001n);
  assert.deepEqual(await values(int96File([["9999-12-31", 10n ** 6n]]), "t"), [
    new Date("9999-12-31T00:00:00.001Z"),
    null,
  ]);
  await assert.rejects(records(int96File([["9999-12-31", 1n]])), /data\.parquet.*INT96/);

  // Beside times with a zone they have one too, and a far time in either file makes them all microseconds.
  for (const zone of ["UTC", null]) {
    const far = new Date("9999-12-31");
    const later = parquetFile({ t: ticks([BigInt(far.getTime()) * 1000n], new arrow.TimestampMicrosecond(zone)) });
    const both = await (await dd.readParquet([int96File([["1970-01-02", 0n]]), later])).compute();
    assert.deepEqual(both.toColumns().t, [new Date("1970-01-02"), null, far]);
    assert.equal(both.toArrow().schema.fields[0].type.timezone, zone);
  }
});

test("a file that changes after it is opened is refused", async () => {
  const path = parquetFile({ n: ints([1]) });
  const frame = await dd.readParquet(path);
  save(path, parquetBytes({ n: ints([1, 2, 3]) }));
  await assert.rejects(frame.compute(), /data\.parquet" has changed/);
});

test("a page is checked against its checksum", async () => {
  const bytes = parquetBytes({ n: ints([1, 2]) }, (builder) => builder.setDictionaryEnabled(false));
  const footer = footerIn(bytes);
  const [group] = footer.rowGroups;
  const [chunk] = chunksIn(group);
  const { value, size } = decodeThrift(PAGE_HEADER, bytes.subarray(4));
  const body = bytes.subarray(4 + size, 4 + chunk.size);
  const withChecksum = (checksum) => {
    // The checksum is field 4. It goes before the data page's header, field 5, whose id is then one step on.
    const sizes = encodeThrift(PAGE_HEADER, { ...value, data: undefined }).length - 1;
    const start = encodeThrift(PAGE_HEADER, { ...value, data: undefined, checksum }).subarray(0, -1);
    const page = Buffer.concat([start, Buffer.of(0x1c), bytes.subarray(4 + sizes + 1, 4 + size), body]);
    const columns = [{ offset: 0, chunk: { ...chunk, size: page.length } }];
    return saved(Buffer.concat([MAGIC, page, encodeFooter({ ...footer, rowGroups: [{ ...group, columns }] })]));
  };
  assert.deepEqual(await values(withChecksum(crc32(body) | 0), "n"), [1, 2]);
  await assert.rejects(records(withChecksum(1)), /checksum/);
});

test("text is right although statistics deny its missing values", async () => {
  const bytes = parquetBytes({ s: texts(["a", null, "", "é"]) }, (builder) => builder.setDictionaryEnabled(false));
  const path = saved(withChunks(bytes, (chunk) => ({ ...chunk, statistics: { missing: 0 } })));
  assert.deepEqual(await values(path, "s"), ["a", null, "", "é"]);
});

test("text that is not UTF-8 is refused, even if its values are so end to end", async () => {
  for (const halves of [[[0xff]], [[0xc3], [0xa9]]]) {
    const binary = vector(
      halves.map((half) => Uint8Array.from(half)),
      new arrow.Binary(),
    );
    const bytes = parquetBytes({ s: binary }, (builder) => builder.setDictionaryEnabled(false));
    const asText = ({ schema: [root, leaf], ...rest }) => ({ ...rest, schema: [root, { ...leaf, converted: 0 }] });
    await assert.rejects(records(saved(withFooter(bytes, asText))), /column "s" of ".*data\.parquet"/);
  }
});
