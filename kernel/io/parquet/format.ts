// The parts of Parquet's metadata that we use, with the ids that parquet.thrift gives them.
import { binary, bool, i32, i64, i8, list, struct, text, type Value } from "./thrift.ts";

export const MAGIC = Buffer.from("PAR1");

/** The files of a folder that hold its rows. */
export const DATA_FILES = "**/*.{parquet,parq,pq}";

export const PHYSICAL = { int64: 2, int96: 3, fixedBytes: 7 } as const;
export const CONVERTED = { utf8: 0, enum: 4, interval: 21 } as const;
export const PAGE = { data: 0, dictionary: 2, dataV2: 3 } as const;
export const REPEATED = 2;
export const DICTIONARY_ENCODINGS: readonly number[] = [2, 8];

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
  { missing: [3, i64], max: [5, binary], min: [6, binary], isMaxExact: [7, bool], isMinExact: [8, bool] },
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

const ROW_GROUP = struct({
  columns: [1, list(struct({ chunk: [3, CHUNK] }, { otherFile: [1, text], offset: [2, i64] }))],
  uncompressedSize: [2, i64],
  rows: [3, i64],
});

export const FOOTER = struct(
  { version: [1, i32], schema: [2, list(ELEMENT)], rows: [3, i64], rowGroups: [4, list(ROW_GROUP)] },
  {
    metadata: [5, list(struct({ key: [1, text] }, { value: [2, text] }))],
    createdBy: [6, text],
    columnOrders: [7, list(struct({}, { byType: [1, EMPTY] }))],
  },
);

export const PAGE_HEADER = struct(
  { type: [1, i32], uncompressedSize: [2, i32], size: [3, i32] },
  {
    checksum: [4, i32],
    data: [5, struct({ values: [1, i32], encoding: [2, i32] })],
    dictionary: [7, struct({ values: [1, i32] })],
    dataV2: [8, struct({ values: [1, i32], encoding: [4, i32] })],
  },
);

export type Element = Value<typeof ELEMENT>;
export type Chunk = Value<typeof CHUNK>;
export type RowGroup = Value<typeof ROW_GROUP>;
export type Footer = Value<typeof FOOTER>;
export type PageHeader = Value<typeof PAGE_HEADER>;
