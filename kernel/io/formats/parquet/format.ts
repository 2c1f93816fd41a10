// The parts of Parquet's metadata that we use, with the ids that parquet.thrift gives them.
import { binary, bool, i32, i64, i8, lazyList, list, struct, text, type Value } from "./thrift.ts";

export const MAGIC = Buffer.from("PAR1");

/** The files of a folder that hold its rows. */
export const DATA_FILES = "**/*.{parquet,parq,pq}";

export const PHYSICAL = {
  bool: 0,
  int32: 1,
  int64: 2,
  int96: 3,
  float: 4,
  double: 5,
  bytes: 6,
  fixedBytes: 7,
} as const;
export const CONVERTED = { utf8: 0, enum: 4, interval: 21 } as const;
export const PAGE = { data: 0, dictionary: 2, dataV2: 3 } as const;
export const REPETITION = { required: 0, optional: 1, repeated: 2 } as const;
export const ENCODING = {
  plain: 0,
  plainDictionary: 2,
  runs: 3,
  deltas: 5,
  deltaLengths: 6,
  deltaPrefixes: 7,
  dictionary: 8,
  byteStreams: 9,
} as const;
/** "lz4" is LZ4_RAW. The codec called LZ4 is a deprecated framing that readers disagree about. */
export const CODEC = { none: 0, snappy: 1, gzip: 2, lzo: 3, brotli: 4, hadoopLz4: 5, zstd: 6, lz4: 7 } as const;

const EMPTY = struct({});
const TIME_UNIT = struct({}, { millis: [1, EMPTY], micros: [2, EMPTY], nanos: [3, EMPTY] });
const TIME = struct({ isUtc: [1, bool], unit: [2, TIME_UNIT] });

/** A column of any other logical type is read as its physical type. */
const LOGICAL_TYPE = struct(
  {},
  {
    string: [1, EMPTY],
    map: [2, EMPTY],
    list: [3, EMPTY],
    enum: [4, EMPTY],
    decimal: [5, struct({ scale: [1, i32], precision: [2, i32] })],
    date: [6, EMPTY],
    time: [7, TIME],
    timestamp: [8, TIME],
    integer: [10, struct({ bits: [1, i8], isSigned: [2, bool] })],
    null: [11, EMPTY],
    json: [12, EMPTY],
    float16: [15, EMPTY],
  },
);

/** A node of the schema, which lists its tree depth first. */
const ELEMENT = struct(
  { name: [4, text] },
  {
    type: [1, i32],
    typeLength: [2, i32],
    repetition: [3, i32],
    children: [5, i32],
    converted: [6, i32],
    scale: [7, i32],
    precision: [8, i32],
    logical: [10, LOGICAL_TYPE],
  },
);

const STATISTICS = struct(
  {},
  {
    /** Early writers compared every type as signed. */
    signedMax: [1, binary],
    signedMin: [2, binary],
    missing: [3, i64],
    distinct: [4, i64],
    max: [5, binary],
    min: [6, binary],
    isMaxExact: [7, bool],
    isMinExact: [8, bool],
  },
);

const CHUNK = struct(
  {
    type: [1, i32],
    encodings: [2, list(i32)],
    path: [3, list(text)],
    codec: [4, i32],
    values: [5, i64],
    uncompressedSize: [6, i64],
    size: [7, i64],
    dataOffset: [9, i64],
  },
  { dictionaryOffset: [11, i64], statistics: [12, STATISTICS] },
);

const ROW_GROUP = struct(
  {
    columns: [1, lazyList(struct({ chunk: [3, CHUNK] }, { otherFile: [1, text], offset: [2, i64] }))],
    uncompressedSize: [2, i64],
    rows: [3, i64],
  },
  { sortedBy: [4, list(struct({ leaf: [1, i32], isDescending: [2, bool], missingFirst: [3, bool] }))] },
);

export const FOOTER = struct(
  { version: [1, i32], schema: [2, lazyList(ELEMENT)], rows: [3, i64], rowGroups: [4, list(ROW_GROUP)] },
  {
    metadata: [5, list(struct({ key: [1, text] }, { value: [2, text] }))],
    createdBy: [6, text],
    columnOrders: [7, lazyList(struct({}, { byType: [1, EMPTY] }))],
  },
);

const DATA_PAGE_V2 = struct(
  {
    values: [1, i32],
    missing: [2, i32],
    rows: [3, i32],
    encoding: [4, i32],
    definitionsSize: [5, i32],
    repetitionsSize: [6, i32],
  },
  { isCompressed: [7, bool] },
);

export const PAGE_HEADER = struct(
  { type: [1, i32], uncompressedSize: [2, i32], size: [3, i32] },
  {
    checksum: [4, i32],
    data: [5, struct({ values: [1, i32], encoding: [2, i32], definitions: [3, i32], repetitions: [4, i32] })],
    dictionary: [7, struct({ values: [1, i32], encoding: [2, i32] })],
    dataV2: [8, DATA_PAGE_V2],
  },
);

export type Element = Value<typeof ELEMENT>;
export type Statistics = Value<typeof STATISTICS>;
export type Chunk = Value<typeof CHUNK>;
export type RowGroup = Value<typeof ROW_GROUP>;
export type Footer = Value<typeof FOOTER>;
export type PageHeader = Value<typeof PAGE_HEADER>;

export function isLeaf(element: Element): boolean {
  return !element.children && element.type !== undefined;
}

/** The header of a data page of version 1. */
export function dataHeader(values: number, encoding: number): Pick<PageHeader, "type" | "data"> {
  return { type: PAGE.data, data: { values, encoding, definitions: ENCODING.runs, repetitions: ENCODING.runs } };
}
