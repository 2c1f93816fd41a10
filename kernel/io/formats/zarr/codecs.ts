// The codecs from bytes to bytes. This file is loaded on first use.
//
// They replace zarrita's own, which set no limit on expansion, skip checksums, and cannot encode gzip.
import { gunzipSync, gzipSync, inflateSync } from "node:zlib";
import { registry } from "zarrita";
import { assetPath } from "../../../base/assets.ts";
import { bytesOf } from "../../../base/bytes.ts";
import { damaged } from "../../../base/damage.ts";
import type { Eventually } from "../../../base/eventually.ts";
import { KIB } from "../../../base/sizes.ts";
import { crc32c } from "../../../compute/codecs/checksums.ts";
import { decodeLz4Block } from "../../../compute/codecs/lz4.ts";
import { inOnePiece } from "../../../compute/codecs/zlib.ts";
import { decodeZstd, encodeZstd, loadZstd } from "../../../compute/codecs/zstd.ts";
import { Library, loadAfresh } from "../../../memory/libraries.ts";
import { type Shape, sizeOf } from "../../../values/shape.ts";
import { storedSize, type StoredType } from "../../arrays/items.ts";
import type { JsonObject } from "./json.ts";
import type { Codec } from "./metadata.ts";

interface ByteCodec {
  encode(bytes: Uint8Array): Eventually<Uint8Array>;
  decode(bytes: Uint8Array): Eventually<Uint8Array>;
}

interface CodecClass {
  fromConfig(configuration: JsonObject): ByteCodec;
}

const BLOSC = new Library(() => (loadAfresh(assetPath("blosc.cjs")) as { default: CodecClass }).default);

const loadShuffle = registry.get("numcodecs.shuffle") as unknown as () => Eventually<CodecClass>;

/** @param limit The most bytes that the result can rightly have. */
type Decode = (bytes: Buffer, limit: number, configuration: JsonObject) => Eventually<Uint8Array>;

const BLOSC_HEADER = 16;
const CHECKSUM = 4;

const DECODERS: Readonly<Record<string, Decode>> = {
  gzip: (bytes, limit) => gunzipSync(bytes, inOnePiece(limit)),
  zlib: (bytes, limit) => inflateSync(bytes, inOnePiece(limit)),
  zstd: decodeZstd,
  lz4(bytes, limit) {
    if (bytes.readUInt32LE(0) > limit) throw damaged("its LZ4 data would expand to more than it can hold");
    return decodeLz4Block(bytes.subarray(4), bytes.readUInt32LE(0));
  },
  blosc(bytes, limit) {
    if (bytes.length < BLOSC_HEADER || bytes.readUInt32LE(12) !== bytes.length || bytes.readUInt32LE(4) > limit) {
      throw damaged("its Blosc header has the wrong sizes");
    }
    return BLOSC.shared().fromConfig({}).decode(bytes);
  },
  // Left to itself, zarrita takes the size of an item from the array and not from the codec.
  shuffle: async (bytes, _, configuration) => (await loadShuffle()).fromConfig(configuration).decode(bytes),
  crc32c(bytes) {
    const contents = bytes.subarray(0, -CHECKSUM);
    if (crc32c(contents) !== bytes.readUInt32LE(contents.length)) throw damaged("its checksum is wrong");
    return contents;
  },
};

export function registerDecoders(): void {
  for (const [name, decode] of Object.entries(DECODERS)) {
    const fromConfig = (configuration: JsonObject, chunk: { shape: Shape; dataType: StoredType }): object => {
      // An inner codec may have made the values a little longer.
      const limit = Math.ceil(1.01 * sizeOf(chunk.shape) * storedSize(chunk.dataType)) + KIB;
      return {
        kind: "bytes_to_bytes",
        decode: (bytes: Uint8Array) => decode(bytesOf(bytes), limit, configuration),
        computeEncodedSize: name === "crc32c" ? (size: number) => size + CHECKSUM : undefined,
      };
    };
    registry.set(name, () => ({ fromConfig }) as never);
  }
}

/** @param codec As Zarr 2 configures it. */
export async function compress({ name, configuration }: Codec, bytes: Uint8Array): Promise<Uint8Array> {
  if (name === "zstd") return loadZstd().then(() => encodeZstd(bytes));
  if (name === "gzip") return gzipSync(bytes, { level: configuration.level as number });
  return BLOSC.shared().fromConfig(configuration).encode(bytes);
}
