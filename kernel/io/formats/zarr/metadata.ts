// Checks an array's metadata, of either version, and says it in one way.
import { damaged, Unreadable } from "../../../base/damage.ts";
import { quote } from "../../../base/errors.ts";
import { isNumericType } from "../../../values/numeric-types.ts";
import { MOST_DIMENSIONS, type Shape, sizeOf } from "../../../values/shape.ts";
import { checkStoredChunk, parseDescr, type StoredType, unsupportedType } from "../../arrays/items.ts";
import { isObject, type JsonObject } from "./json.ts";
import type { KeyEncoding, ZarrNode } from "./nodes.ts";

export interface Codec {
  readonly name: string;
  readonly configuration: JsonObject;
}

export interface Metadata {
  readonly shape: Shape;
  readonly type: StoredType;
  /** What is encoded at a time. */
  readonly chunkShape: Shape;
  /** What one file holds: a chunk, or a shard of them. */
  readonly fileShape: Shape;
  /** The axes in the order in which a chunk has them, the slowest first. */
  readonly order: readonly number[];
  readonly keys: KeyEncoding;
  readonly fillValue: unknown;
  /** Those of a chunk, but for the ones that `order` stands for. */
  readonly codecs: readonly Codec[];
  /** The rest of the sharding codec's configuration. */
  readonly sharding?: JsonObject;
}

/** In the order in which they may be applied. */
const CODEC_STAGES = [
  ["transpose", "delta", "bitround", "quantize", "scale_offset", "cast_value"],
  ["bytes"],
  ["shuffle", "blosc", "zstd", "gzip", "zlib", "lz4", "crc32c"],
];

export function parseMetadata({ format, document }: ZarrNode): Metadata {
  if (document.zarr_format !== format) throw damaged(`its zarr_format is not ${format}`);
  const shape = lengths(document.shape, "shape");
  const { codecs, ...rest } = format === 2 ? version2(document, shape) : version3(document, shape);
  checkStoredChunk(rest.chunkShape, rest.type);
  const stages = codecs.map(({ name }) => CODEC_STAGES.findIndex((names) => names.includes(name)));
  if (stages.includes(-1)) throw lackingCodec(codecs[stages.indexOf(-1)].name);
  if (stages.some((stage, at) => stage < stages[at - 1])) throw new Unreadable("Its codecs come in an unusual order.");

  let order = [...shape.keys()];
  for (const { configuration } of codecs.filter(({ name }) => name === "transpose")) {
    const next = lengths(configuration.order, "transpose order", shape.length);
    if (!order.every((axis) => next.includes(axis))) throw damaged("its transpose order lacks an axis");
    order = next.map((axis) => order[axis]);
  }
  for (const { name, configuration } of codecs.filter((codec) => ["delta", "quantize"].includes(codec.name))) {
    const types = [configuration.dtype, configuration.astype].filter((descr) => typeof descr === "string");
    if (types.some((descr) => descr !== rest.type && parseDescr(descr).type !== rest.type)) {
      throw lackingCodec(`${name} with a change of type`);
    }
  }
  // Rounding has happened by the time that a chunk is read.
  const kept = codecs.filter(({ name }) => !["transpose", "bitround", "quantize"].includes(name));
  if (rest.type === "float16" && kept.some(({ name }) => CODEC_STAGES[0].includes(name))) {
    throw lackingCodec(`${kept[0].name} on float16`);
  }
  return { ...rest, shape, order, fillValue: document.fill_value, codecs: kept };
}

type Layout = Omit<Metadata, "shape" | "order" | "fillValue">;

function version2(document: JsonObject, shape: Shape): Layout {
  const { dtype, order, filters, compressor, dimension_separator: separator } = document;
  if (typeof dtype !== "string") throw unsupportedType("records");
  if (order !== "C" && order !== "F") throw damaged("its order is neither C nor F");
  const { type, isBigEndian } = parseDescr(dtype);
  const given = [...list(filters ?? [], "filters"), ...(compressor ? [compressor] : [])].flatMap((each) => {
    const { id, ...configuration } = object(each, "codec");
    return id === "fixedscaleoffset" ? fixedScaleOffset(configuration, type) : { name: String(id), configuration };
  });
  const onValues = given.findLastIndex(({ name }) => CODEC_STAGES[0].includes(name)) + 1;
  const codecs = given.toSpliced(onValues, 0, {
    name: "bytes",
    configuration: { endian: isBigEndian ? "big" : "little" },
  });
  if (order === "F") codecs.unshift({ name: "transpose", configuration: { order: [...shape.keys()].reverse() } });
  const chunkShape = chunkLengths(document.chunks, shape);
  return { type, chunkShape, fileShape: chunkShape, keys: keyEncoding("v2", separator), codecs };
}

function fixedScaleOffset({ scale, offset, dtype, astype = dtype }: JsonObject, type: StoredType): Codec[] {
  if (!type.startsWith("float") || String(dtype).startsWith(">") || String(astype).startsWith(">")) {
    throw lackingCodec("fixedscaleoffset on other than little-endian floats");
  }
  const cast = { data_type: parseDescr(String(astype)).type, rounding: "nearest-even", out_of_range: "wrap" };
  return [
    { name: "scale_offset", configuration: { scale, offset } },
    { name: "cast_value", configuration: cast },
  ];
}

function version3(document: JsonObject, shape: Shape): Layout {
  const type = typeof document.data_type === "string" ? document.data_type : named(document.data_type).name;
  if (type !== "float16" && !isNumericType(type)) throw unsupportedType(`values of type ${quote(type)}`);
  const [grid, keys] = [named(document.chunk_grid), named(document.chunk_key_encoding)];
  if (grid.name !== "regular")
    throw new Unreadable(`Its chunk grid is ${quote(grid.name)}, and only regular ones are read.`);
  if (list(document.storage_transformers ?? [], "storage_transformers").length > 0) {
    throw new Unreadable("It needs a storage transformer, and none is built in.");
  }
  const fileShape = chunkLengths(grid.configuration.chunk_shape, shape);
  const layout = { type, fileShape, keys: keyEncoding(keys.name, keys.configuration.separator) } as const;
  const codecs = list(document.codecs, "codecs").map(named);
  if (codecs.length !== 1 || codecs[0].name !== "sharding_indexed") return { ...layout, chunkShape: fileShape, codecs };

  const { chunk_shape: inner, codecs: innerCodecs, ...sharding } = codecs[0].configuration;
  const chunkShape = chunkLengths(inner, shape);
  if (fileShape.some((side, axis) => side % chunkShape[axis] !== 0))
    throw damaged("its chunks do not divide its shards");
  return { ...layout, chunkShape, codecs: list(innerCodecs, "codecs").map(named), sharding };
}

function keyEncoding(name: string, given: unknown): KeyEncoding {
  const separator = given ?? (name === "v2" ? "." : "/");
  if ((name === "default" || name === "v2") && (separator === "/" || separator === ".")) return { name, separator };
  throw new Unreadable("It names its chunks in an unknown way.");
}

function lackingCodec(name: string): Unreadable {
  const what = name === "sharding_indexed" ? "sharding beside or within other codecs" : `the codec ${quote(name)}`;
  return new Unreadable(`It needs ${what}, which is not built in. Save it with blosc, zstd, gzip, zlib or lz4.`);
}

function named(value: unknown): Codec {
  const { name, configuration = {} } = typeof value === "string" ? { name: value } : object(value, "codec or grid");
  return { name: String(name).replace(/^numcodecs\./, ""), configuration: object(configuration, "configuration") };
}

function object(value: unknown, what: string): JsonObject {
  if (isObject(value)) return value;
  throw damaged(`a ${what} is not an object`);
}

function list(value: unknown, what: string): unknown[] {
  if (Array.isArray(value)) return value as unknown[];
  throw damaged(`it has no list for ${what}`);
}

/** zarr-python gives an empty axis chunks of 0. */
function chunkLengths(value: unknown, shape: Shape): number[] {
  const sides = lengths(value, "chunk shape", shape.length).map((side, axis) => side || (shape[axis] ? 0 : 1));
  if (sides.includes(0)) throw damaged("its chunks are empty");
  return sides;
}

function lengths(value: unknown, what: string, count?: number): number[] {
  const items = list(value, what) as number[];
  if (items.length > MOST_DIMENSIONS) throw new Unreadable(`It has more than ${MOST_DIMENSIONS} dimensions.`);
  const areCounts = items.every((item) => Number.isSafeInteger(item) && item >= 0);
  if (areCounts && items.length === (count ?? items.length) && Number.isSafeInteger(sizeOf(items.filter(Boolean))))
    return items;
  throw damaged(`its ${what} is not a list of ${count ?? "small enough"} whole numbers`);
}
