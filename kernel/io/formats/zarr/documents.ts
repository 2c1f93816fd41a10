// The metadata that we write.
import { itemSize, type NumericType } from "../../../values/numeric-types.ts";
import type { Shape } from "../../../values/shape.ts";
import type { Attrs } from "../../arrays/conventions.ts";
import { descrOf } from "../../arrays/items.ts";
import type { Codec } from "./metadata.ts";
import type { KeyEncoding, ZarrFormat } from "./nodes.ts";

/** As Zarr 2 and numcodecs configure them. Blosc shuffles items of 4 bytes, whatever the type. */
const COMPRESSIONS = {
  zstd: { level: 1 },
  blosc: { cname: "lz4", clevel: 5, shuffle: 1, blocksize: 0 },
  gzip: { level: 1 },
  none: undefined,
} as const;

export type Compression = keyof typeof COMPRESSIONS;

export function codecOf(name: Compression): Codec | undefined {
  const configuration = COMPRESSIONS[name];
  return configuration && { name, configuration };
}

export const KEYS: Readonly<Record<ZarrFormat, KeyEncoding>> = {
  2: { name: "v2", separator: "." },
  3: { name: "default", separator: "/" },
};

export interface Written {
  readonly format: ZarrFormat;
  readonly shape: Shape;
  readonly chunkShape: Shape;
  readonly dtype: NumericType;
  readonly codec: Codec | undefined;
}

/** Zarr 2 has no codec for one, and gzip has its own. Without a codec, a chunk is just its values. */
export function hasChecksum({ format, codec }: Pick<Written, "format" | "codec">): boolean {
  return format === 3 && codec !== undefined && codec.name !== "gzip";
}

/** By the names of their files. Every chunk is written, so the fill value only pads those at the edges. */
export function arrayDocuments(
  { format, shape, chunkShape, dtype, codec }: Written,
  attrs: Attrs,
): Map<string, object> {
  if (format === 2) {
    const compressor = codec ? { id: codec.name, ...codec.configuration } : null;
    // xarray would take any fill value for the mark of a missing one.
    const document = { zarr_format: 2, shape, chunks: chunkShape, dtype: descrOf(dtype), fill_value: null, order: "C" };
    return new Map<string, object>([
      [".zattrs", attrs],
      [".zarray", { ...document, filters: null, compressor }],
    ]);
  }
  const bytes = itemSize(dtype) > 1 ? { name: "bytes", configuration: { endian: "little" } } : { name: "bytes" };
  const document = {
    zarr_format: 3,
    node_type: "array",
    shape,
    data_type: dtype,
    chunk_grid: { name: "regular", configuration: { chunk_shape: chunkShape } },
    chunk_key_encoding: { name: KEYS[3].name, configuration: { separator: KEYS[3].separator } },
    fill_value: dtype === "bool" ? false : 0,
    codecs: codec
      ? [bytes, inVersion3(codec), ...(hasChecksum({ format, codec }) ? [{ name: "crc32c" }] : [])]
      : [bytes],
    attributes: attrs,
  };
  return new Map([["zarr.json", document]]);
}

function inVersion3({ name, configuration }: Codec): Codec {
  if (name === "blosc") return { name, configuration: { ...configuration, shuffle: "shuffle", typesize: 4 } };
  return { name, configuration: name === "zstd" ? { ...configuration, checksum: false } : configuration };
}

export function groupDocument(format: ZarrFormat): [name: string, document: object] {
  return format === 2
    ? [".zgroup", { zarr_format: 2 }]
    : ["zarr.json", { zarr_format: 3, node_type: "group", attributes: {} }];
}
