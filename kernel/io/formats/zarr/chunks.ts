// Reads the chunks that a block needs, through zarrita. This file is loaded on first use.
import * as zarrita from "zarrita";
import { bytesOf } from "../../../base/bytes.ts";
import { damaged, naming } from "../../../base/damage.ts";
import { getOrInsert } from "../../../base/maps.ts";
import { formatCount, MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { copyValues } from "../../../compute/tiling/copy.ts";
import { discard } from "../../../memory/garbage.ts";
import type { TypedArray } from "../../../values/numeric-types.ts";
import { sizeOf, stridesOf } from "../../../values/shape.ts";
import { storedSize } from "../../arrays/items.ts";
import { countsOf, partsOf, placeIn, type Selection } from "../../arrays/selection.ts";
import type { Place } from "../../storage/backends/place.ts";
import { mapAtOnce } from "../../storage/backends/requests.ts";
import { findFile, openFile, readFile, type StoredFile } from "../../storage/storage.ts";
import { registerDecoders } from "./codecs.ts";
import type { Metadata } from "./metadata.ts";
import { chunkKey } from "./nodes.ts";

export interface ZarrArray {
  readonly folder: Place;
  /** The file of the metadata. */
  readonly file: StoredFile;
  /** With the fill value as the stored items have it. */
  readonly metadata: Metadata;
}

/** A remote chunk is mostly waiting, so several are on their way at once. */
const MOST_AT_ONCE = 8;
const BYTES_AT_ONCE = 8 * MIB;

registerDecoders();

/** @param selection Its axes are in the order in which chunks have them. */
export async function readChunks(array: ZarrArray, selection: Selection, block: Buffer): Promise<void> {
  const { type, order, chunkShape, fileShape, keys } = array.metadata;
  const store = new Store(array);
  const chunks = new zarrita.Array(store, "/", forZarrita(array.metadata));
  const size = storedSize(type);
  const shape = order.map((axis) => chunkShape[axis]);
  const strides = stridesOf(countsOf(selection));
  const atOnce = Math.min(MOST_AT_ONCE, Math.ceil(BYTES_AT_ONCE / (sizeOf(shape) * size)));
  await mapAtOnce([...partsOf(selection, shape)], atOnce, async ({ cell, selection: spans, first }) => {
    checkStop();
    const position = order.map((_, axis) => cell[order.indexOf(axis)]);
    const inGridOfFiles = position.map((at, axis) => Math.floor((at * chunkShape[axis]) / fileShape[axis]));
    const file = await store.find(chunkKey(keys, inGridOfFiles));
    const bytes = await naming((file ?? array.file).path, "a Zarr chunk", async () => {
      const { data } = await chunks.getChunk(position).catch(rethrowCause);
      if (data.length === sizeOf(shape)) return bytesOf(data as TypedArray);
      throw damaged(`it holds ${formatCount(data.length)} values, not ${formatCount(sizeOf(shape))}`);
    });
    const origin = cell.map((at, axis) => at * shape[axis]);
    copyValues({ bytes: block, first, strides }, { bytes, ...placeIn(shape, spans, origin) }, countsOf(spans), size);
    discard(bytes);
  });
  // The chunks of an array that was removed or replaced meanwhile would pass for missing ones.
  await readFile(array.file, 0, 1);
}

function rethrowCause(error: unknown): never {
  throw error instanceof zarrita.CodecPipelineError ? error.cause : error;
}

/** zarrita needs no more than the width of the types that JavaScript has no typed array for. */
function forZarrita(metadata: Metadata): zarrita.ArrayMetadata {
  const { shape, type, chunkShape, fileShape, keys, fillValue, sharding } = metadata;
  const codecs = metadata.codecs.map((codec) =>
    codec.name === "delta" ? { ...codec, name: "numcodecs.delta" } : codec,
  );
  const sharded = { name: "sharding_indexed", configuration: { ...sharding, chunk_shape: chunkShape, codecs } };
  return {
    zarr_format: 3,
    node_type: "array",
    shape: [...shape],
    data_type: type === "float16" ? "uint16" : type === "bool" ? "uint8" : type,
    chunk_grid: { name: "regular", configuration: { chunk_shape: [...fileShape] } },
    chunk_key_encoding: { name: keys.name, configuration: { separator: keys.separator } },
    codecs: sharding ? [sharded] : codecs,
    fill_value: fillValue,
    attributes: {},
  };
}

/** The files of an array, as zarrita asks for them. Each is looked up once, so a shard that changes is noticed. */
class Store implements zarrita.AsyncReadable {
  readonly #files = new Map<string, Promise<StoredFile | undefined>>();

  constructor(readonly array: ZarrArray) {}

  find(key: string): Promise<StoredFile | undefined> {
    return getOrInsert(this.#files, key, () => findFile(this.array.folder, key));
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    const file = await this.find(key.slice(1));
    return file && this.#read(file, 0, file.size);
  }

  async getRange(key: string, range: zarrita.RangeQuery): Promise<Uint8Array | undefined> {
    const file = await this.find(key.slice(1));
    if (!file) return undefined;
    if ("suffixLength" in range) return this.#read(file, file.size - range.suffixLength, range.suffixLength);
    return this.#read(file, range.offset, range.length);
  }

  async #read(file: StoredFile, start: number, length: number): Promise<Uint8Array> {
    const { chunkShape, fileShape } = this.array.metadata;
    // No value is wider than 8 bytes, no codec doubles them, and a shard's index takes 16 bytes a chunk.
    const limit = 16 * Math.max(sizeOf(chunkShape), sizeOf(fileShape) / sizeOf(chunkShape)) + MIB;
    if (start < 0 || start + length > file.size) throw damaged("its index points outside it");
    if (length > limit) throw damaged("it is far larger than its values");
    using reader = openFile(file);
    const bytes = Buffer.allocUnsafeSlow(length);
    await reader.read(bytes, start);
    // zarrita takes `slice` for a copy, which a Buffer's is not.
    return new Uint8Array(bytes.buffer, 0, length);
  }
}
