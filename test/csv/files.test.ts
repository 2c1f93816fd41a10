import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { dd } from "dask-ts";
import { file, folder, read, readFiles } from "./read.ts";

const CLEAN = "day,city,price\n2019-06-13,México,1.5\n2019-06-02,札幌,2\n";
const TABLE = [
  ["day", "city", "price"],
  [
    [new Date("2019-06-13"), new Date("2019-06-02")],
    ["México", "札幌"],
    [1.5, 2],
  ],
];

for (const [name, content, options] of [
  ["bom-crlf.csv", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["cr.csv", CLEAN.replaceAll("\n", "\r")],
  ["tabs.tsv", CLEAN.replaceAll(",", "\t")],
  ["bars.csv", CLEAN.replaceAll(",", "|")],
  ["european.csv", "day;city;price\n13.06.2019;México;1,5\n02.06.2019;札幌;2\n"],
  ["hint.csv", `sep=:\n${CLEAN.replaceAll(",", ":")}`],
  ["spaced.csv", CLEAN.replaceAll(",", ", ").replace("México", '"México"')],
  ["all-quoted.csv", CLEAN.replace(/[^,\n]+/g, '"$&"')],
  ["trailing.csv", CLEAN.replaceAll("\n", ",\n")],
  ["trailing-in-rows.csv", CLEAN.replace(/\d\n/g, (end) => `${end[0]},\n`)],
  ["gaps.csv", `\n${CLEAN.replace("1.5\n", "1.5\n\n  \n")},,\n,,\n\n`],
  ["no-last-newline.csv", CLEAN.trimEnd()],
  ["title.csv", `Sales for June\n${CLEAN}`],
  ["padded-title.csv", `Sales,,\n,,\n${CLEAN}`],
  ["empty-rows.csv", CLEAN.replace("1.5\n", "1.5\n,,\n")],
  ["details.csv", `Source,Us\nYear,2019\n\n${CLEAN}`],
  ["comments.csv", `# Exported: today\n# By: us\n${CLEAN}`],
  ["remarks.csv", `# a, b, c, d\n${CLEAN.replace("1.5\n", '1.5 # "dear\n#,\n')}`, { comment: "#" }],
  ["skipped.csv", `a,"b,c\n1,2,3\n${CLEAN}`, { skipRows: 2 }],
  ["footer.csv", `${CLEAN}Notes: "none\n`, { nrows: 2 }],
  ["packed.csv.gz", gzipSync(`${CLEAN},,\n`)],
  ["wide.csv", Buffer.from(`\ufeff${CLEAN}`, "utf16le"), { encoding: "utf-16" }],
]) {
  test(`${name} reads as the clean file does`, async () => {
    for (const blocksize of [undefined, 1, 16]) {
      const { names, values } = await readFiles(file(content, name), { ...options, blocksize });
      assert.deepEqual([names, values], TABLE);
    }
  });
}

test("a title and a row of totals are reported", async () => {
  assert.match((await read(`Sales\n\n${CLEAN}`)).notes, /"Sales".*skipRows/);
  assert.match((await read(`${CLEAN}Total,,3.5\n`)).notes, /totals/);
});

test("names of groups above the header are left out, and amounts are reported", async () => {
  const { names, notes } = await read("Details,,,Values,\na,b,c,d,e\nx,y,z,1,$2\n");
  assert.deepEqual(names, [..."abcde"]);
  assert.match(notes, /"Details,,,Values,".*\n.*dtypes: \{ "e": "float64" \}/);
});

test("what may be a title over a table of text is reported", async () => {
  assert.match((await read("Staff\nname;town\nAnn;Rome\n")).notes, /one column.*";".*sep and skipRows/);
  assert.match((await read("Staff,,\nname,town,job\nAnn,Rome,cook\n")).notes, /skipRows/);
});

test("a second separator that fits is reported", async () => {
  const { values, notes } = await read("name;price, EUR\nx;1,5\n");
  assert.deepEqual(values, [["x"], [1.5]]);
  assert.match(notes, /split at ";", though "," fits/);
});

test("a short header is no title, and one column is not split", async () => {
  await assert.rejects(read("a,b\n1,2,3\n4,5,6\n"), /line 2: the row has 3 fields/);
  await assert.rejects(read("a,b\n1,2\n\nx,y,z\n"), /line 4: the row has 3 fields/);
  assert.deepEqual((await read("tags\na;b\nc;d\n")).values, [["a;b", "c;d"]]);
  assert.deepEqual((await read("a,b\nx,\n,\ny,z\n1,2\n")).values[0], ["x", "y", "1"]);
  assert.deepEqual((await read("a,b,c\nx,,\n,,\ny,z,w\n")).names, ["a", "b", "c"]);
  assert.deepEqual((await read("name,\nx,y\nz,1\n")).names, ["name", "Unnamed: 1"]);
});

test("rows of bare separators are skipped wherever they stand, unless they are asked for", async () => {
  const text = 'a,b,c\n1,2,3\n,,\n , ,\n"",,\n4,5,6\n,,\n';
  assert.deepEqual((await read(text)).values[0], [1, null, 4]);
  assert.deepEqual((await read(text, { keepEmptyRows: true })).values[0], [1, null, null, null, 4, null]);
});

test("NA is missing, unless the column holds codes and no column of numbers has it", async () => {
  for (const [content, expected] of [
    ["v,n\nEU,1\nNA,\nAPAC,3\nNULL,4\n", ["EU", "NA", "APAC", null]],
    ["v,n\nEU,1\nNA,2\nUS,NA\n", ["EU", null, "US"]],
    ["v,n\nMALE,1\nNA,2\nFEMALE,3\n", ["MALE", null, "FEMALE"]],
    ["v,n\nM,1\nNA,2\nF,3\n", ["M", null, "F"]],
    ["v,n\nAnn,1\nNA,2\nnull,3\nnan,4\n", ["Ann", null, null, null]],
    ['"v","n"\n"Ann","1"\n"NA","2"\n', ["Ann", null]],
    ['"v","n"\n"DE","1"\n"NA","2"\n', ["DE", "NA"]],
    ['"v","n"\n"DE","NA"\n"NA","2"\n', ["DE", null]],
  ]) {
    assert.deepEqual((await read(content)).values[0], expected, content);
  }
});

test("a row that version 0.3 wrote as missing is missing", async () => {
  assert.deepEqual((await read("v\nAnn\nNA\n")).values, [["Ann", null]]);
  assert.deepEqual((await read('v\nDE\nNA\n"NA"\n')).values, [["DE", null, "NA"]]);
  assert.deepEqual((await read("v,w\nDE,a\nNA,\nNA,b\n")).values[0], ["DE", null, "NA"]);
});

test("a late NA is read as the first rows say, whatever the blocks", async () => {
  const path = file(`code,name,n\n${"DE,Ann,1\n".repeat(60_000)}NA,NA,2\n`);
  for (const blocksize of [50_000, 1e7]) {
    const { values } = await readFiles(path, { blocksize });
    assert.deepEqual([values[0].at(-1), values[1].at(-1)], ["NA", null]);
  }
});

test("a word that may be a name is text among text, and missing among numbers", async () => {
  const { values, notes } = await read("code,name,n\nDE,None,1\nNA,null,null\nnan,N/A,None\nZA,Low,2\n");
  assert.deepEqual(values, [
    ["DE", "NA", null, "ZA"],
    ["None", null, null, "Low"],
    [1, null, null, 2],
  ]);
  assert.match(notes, /^[^\n]*is read as text in the column "code" and others.*naValues/);
  assert.deepEqual((await read('code,n\n"NA",NA\n')).values, [["NA"], [null]]);
  for (const options of [{ naValues: "NA" }, { keepDefaultNa: true }]) {
    assert.deepEqual((await read('code\nDE\nNA\n"NA"\n', options)).values, [["DE", null, "NA"]]);
  }
});

test("where all text has quotes, as R writes it, a bare NA is missing", async () => {
  const { values, notes } = await read('"code","n"\n"DE",1\n"NA",NA\nNA,NA\n"N/A",4\n');
  assert.deepEqual(
    [values, notes],
    [
      [
        ["DE", "NA", null, null],
        [1, null, null, 4],
      ],
      "",
    ],
  );
  assert.deepEqual((await read('"code","n"\nDE,1\nNA,2\n')).values[0], ["DE", "NA"]);
});

test("row names without a heading become the first column", async () => {
  for (const text of ['"x" "y"\n"a" 1 2\n"b" 3 4\n', '"x","y"\n"a",1,2\n"b",3,4\n', "x\ty\na\t1\t2\nb\t3\t4\n"]) {
    const { names, values, notes } = await read(text);
    assert.deepEqual(
      [names, values],
      [
        ["Unnamed: 0", "x", "y"],
        [
          ["a", "b"],
          [1, 3],
          [2, 4],
        ],
      ],
    );
    assert.match(notes, /row names/);
  }
  const bare = "x,y\na,1,2\nb,3,4\n";
  await assert.rejects(read(bare), /line 2: the row has 3 fields.*names/);
  assert.deepEqual((await read(bare, { names: ["k", "x", "y"], header: true })).values[2], [2, 4]);
});

test("a short last row is refused if the file may have been cut inside it", async () => {
  await assert.rejects(read("a,b,c\n1,2,3\n4,5"), /line 3: the file ends inside a row, "4,5"/);
  assert.deepEqual((await read("a,b,c\n1,2,3\n4,5\n")).values[2], [3, null]);
  assert.deepEqual((await read("a,b,c\n1,2\n4,5")).values[1], [2, 5]);
  assert.deepEqual((await read("a,b,c\n1,2,3\n4\n5,6", { nrows: 2 })).values[0], [1, 4]);
  assert.deepEqual((await read("1\n2,3\n", { names: ["a", "b"] })).values[1], [null, 3]);
});

test("quotes between tabs that would join whole rows are refused until quoting says what they are", async () => {
  const text = 'n\ttitle\tyear\n1\t"Odd\t1999\n2\tSingle 12"\t2001\n';
  for (const blocksize of [undefined, 5])
    await assert.rejects(read(text, { blocksize }), /line 2: a quote .* joins.*quoting/);
  assert.deepEqual((await read(text, { quoting: "none" })).values[1], ['"Odd', 'Single 12"']);
  assert.deepEqual((await read(text, { quoting: "minimal" })).values[2], [2001]);
});

test("names may have escapes, and quotes that open nothing", async () => {
  assert.deepEqual((await read('"a\\"b",c\\,d\n1,2\n', { escapechar: "\\" })).names, ['a"b', "c,d"]);
  assert.deepEqual((await read('"a" b\t"c" or "d"\n1\t2\n')).names, ['"a" b', '"c" or "d"']);
});

test("encodings may have Python's names", async () => {
  for (const [encodings, bytes, text] of [
    [["utf_8", "UTF8", "utf-8-sig", "utf_8_sig"], Buffer.from("\ufeffa\né"), "é"],
    [["latin-1", "latin_1", "iso8859_1", "iso8859_15", "cp1252", "windows_1252"], Buffer.from("a\né", "latin1"), "é"],
    [["utf_16", "utf-16-le", "utf_16_le"], Buffer.from("\ufeffa\né", "utf16le"), "é"],
    [["utf-16-be"], Buffer.from("a\né", "utf16le").swap16(), "é"],
    [["cp932", "shift-jis", "sjis"], Buffer.from("a\n\x82\xa0", "latin1"), "あ"],
    [["euc_kr", "cp949"], Buffer.from("a\n\xb0\xa1", "latin1"), "가"],
    [["mac_roman"], Buffer.from("a\n\x8e", "latin1"), "é"],
  ]) {
    for (const encoding of encodings) assert.deepEqual((await read(bytes, { encoding })).values, [[text]]);
  }
});

test("quotes around numbers and times change nothing, though names and words have none", async () => {
  const { types } = await read('name,when,amount,total\nann,"2024-01-31 10:00:00","12","1,234.5"\n');
  assert.deepEqual(
    types.map((type) => type.replace(/\[.*/, "")),
    ["string", "timestamp", "int64", "float64"],
  );
});

test("files with one header may still differ in their rows' endings", async () => {
  const paths = ["a,b\n1,2\n", "a,b\n3,4,\n5,6,\n", "a,b\n7,\n", "a,b\n8,9"].map((text, at) =>
    file(text, `like-${at}.csv`),
  );
  assert.deepEqual((await readFiles(paths)).values, [
    [1, 3, 5, 7, 8],
    [2, 4, 6, null, 9],
  ]);
});

test("names", async () => {
  assert.deepEqual((await read(",a,a,a.1, b ,__proto__\n1,2,3,4,5,6\n")).names, [
    "Unnamed: 0",
    "a",
    "a.2",
    "a.1",
    "b",
    "__proto__",
  ]);
  assert.deepEqual((await read("1,2\n", { header: false })).names, ["0", "1"]);
  assert.deepEqual((await read("1,2\n", { names: ["x", "y"] })).values, [[1], [2]]);
  assert.deepEqual((await read("a,b\n1,2\n", { names: ["x", "y"], header: true })).values, [[1], [2]]);
  await assert.rejects(read("1,2,3\n", { names: ["x", "y"] }), /3 fields, but names has 2/);
});

test("empty and header-only files", async () => {
  assert.deepEqual((await read("a,b")).values, [[], []]);
  assert.deepEqual((await read("", { names: ["a"] })).values, [[]]);
  assert.deepEqual((await read("a\n1\n", { nrows: 0 })).values, [[]]);
  await assert.rejects(read("\n"), /is empty/);
});

test("many files make one table", async () => {
  const paths = ["a,b\n1,x\n", "", "b;a\ny;2.5\n", "a,b\n"].map((text, at) => file(text, `part-${at}.csv`));
  const { values } = await readFiles(`${folder}/part-*.csv`, { includePathColumn: true });
  assert.deepEqual(values, [
    [1, 2.5],
    ["x", "y"],
    [paths[0], paths[2]],
  ]);
  assert.deepEqual((await readFiles([paths[0], paths[0], paths[2]], { nrows: 2 })).values[0], [1, 1]);
  await assert.rejects(
    readFiles([paths[0], file("a,c\n1,2\n")]),
    /case\.csv" lacks the column "b" and has the column "c"/,
  );
});

test("the path column follows the chosen columns, or stands where they name it", async () => {
  const [csv, json] = [file("a,b\n1,2\n", "paths.csv"), file('{"a":1,"b":2}\n', "paths.jsonl")];
  const arrow = `${folder}/paths.arrow`;
  await (await dd.readCsv(csv)).toArrow(arrow);
  for (const [path, reader] of [
    [csv, dd.readCsv],
    [json, dd.readJson],
    [arrow, dd.readArrow],
  ]) {
    const chosen = async (columns, includePathColumn) => {
      const { names, values, notes } = await readFiles(path, { columns, includePathColumn }, reader);
      return [names, values.flat(), notes];
    };
    assert.deepEqual(await chosen(["b"], true), [["b", "path"], [2, path], ""]);
    assert.deepEqual(await chosen(["from", "b"], "from"), [["from", "b"], [path, 2], ""]);
    assert.deepEqual(await chosen(["path"], true), [["path"], [path], ""]);
  }
});

test("small files share partitions and keep their order", async () => {
  const numbers = Array.from({ length: 50 }, (_, at) => (at === 49 ? 0.5 : at));
  for (const [at, number] of numbers.entries()) file(`n\n${number}\n`, `small-${at}.csv`);
  assert.deepEqual((await readFiles(`${folder}/small-*.csv`)).values, [numbers]);
});

test("a large gzip file is read whole, and a cut one is refused", async () => {
  const numbers = Array.from({ length: 100_000 }, (_, at) => (at * 7919) % 100_003);
  const packed = gzipSync(`n\n${numbers.join("\n")}\n0.5\n`);
  assert.deepEqual((await readFiles(file(packed, "large.csv.gz"))).values, [[...numbers, 0.5]]);
  await assert.rejects(readFiles(file(packed.subarray(0, -100), "cut.csv.gz")), /cut\.csv\.gz" is not a whole gzip/);
});

test("text that is not UTF-8 is refused where it is used", async () => {
  const latin = Buffer.from("city,n\nRome,1\nM\xe9xico \x80,2\n", "latin1");
  await assert.rejects(read(latin), /line 3: .*"city" is not UTF-8.*encoding/);
  assert.deepEqual((await read(latin, { columns: ["n"] })).values, [[1, 2]]);
  assert.deepEqual((await read(latin, { encoding: "latin1" })).values[0], ["Rome", "México €"]);
  await assert.rejects(read(Buffer.from("t\na\xc3\n\xa9b\n", "latin1")), /line 2: .*encoding/);
  await assert.rejects(read(Buffer.from("\ufeffa,b\n1,2\n", "utf16le")), /encoding/);
});

test("a file that is no text is refused as what it is", async () => {
  await dd.fromColumns({ n: [1] }).toParquet(`${folder}/n.parquet`);
  const wide = Buffer.from(`\ufeff${CLEAN}`, "utf16le");
  for (const [path, message, options] of [
    [file(gzipSync(CLEAN), "packed.txt"), /packed by gzip/],
    [file("PK\x03\x04\n", "book.xlsx"), /zip archive/],
    [file("BZh91AY&SY", "rows.bz2"), /only gzip/],
    [`${folder}/n.parquet`, /readParquet/],
    [file(wide, "wide.txt"), /not UTF-8/],
    [file(wide.swap16(), "swapped.txt"), /other byte order/, { encoding: "utf-16" }],
  ]) {
    for (const reader of [dd.readCsv, dd.readJson]) await assert.rejects(reader(path, options), message);
  }
});

test("years of two digits stay text, and the message names the option", async () => {
  const content = "d,n\n1/31/24,1\n2/1/24,2\n";
  assert.match((await read(content)).notes, /"d" is text.*dateFormat: "%m\/%d\/%y"/);
  assert.deepEqual((await read(content, { dateFormat: "%m/%d/%y" })).values[0][1], new Date("2024-02-01"));
});

test("a path below a file is refused by its own name", async () => {
  const path = `${file(CLEAN)}/out.csv`;
  await assert.rejects(dd.fromColumns({ n: [1] }).toCsv(path), /Cannot write to ".*out.csv": no folder can be made/);
});

test("wrong options are refused", async () => {
  for (const [options, message] of [
    [{ skiprows: 1 }, /skipRows/],
    [{ sep: ", " }, /sep must be one/],
    [{ comment: "//" }, /comment must be one/],
    [{ sep: ";", comment: ";" }, /cannot both be/],
    [{ header: 0 }, /header must be true or false/],
    [{ dtypes: { pricee: "string" } }, /"price"/],
    [{ dtypes: { price: "float" } }, /"float(32|64)"/],
    [{ encoding: "klingon" }, /encoding must be/],
    [{ dateFormat: "DD/MM/YYYY" }, /dateFormat must be/],
    [{ includePathColumn: "city" }, /another name/],
  ]) {
    await assert.rejects(read(CLEAN, options), message);
  }
});
