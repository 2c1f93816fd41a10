// Finds a dataset, and reads parts of it. This file is loaded on first use.
import { Unreadable } from "../../../base/damage.ts";
import { quote, unknownName } from "../../../base/errors.ts";
import { KIB } from "../../../base/sizes.ts";
import { copyValues } from "../../../compute/tiling/copy.ts";
import { checkShape, type Shape, sizeOf, stridesOf } from "../../../values/shape.ts";
import type { Described } from "../../arrays/conventions.ts";
import { checkStoredChunk, storedSize, type StoredType, unsupportedType } from "../../arrays/items.ts";
import { countsOf, grown, partsOf, selectBox, type Selection } from "../../arrays/selection.ts";
import type { StoredFile } from "../../storage/storage.ts";
import { readAttributes } from "./attributes.ts";
import { type Hdf5File, succeeded, withHdf5 } from "./library.ts";
import { classOf, numberType } from "./types.ts";

export interface Dataset {
  readonly file: StoredFile;
  readonly path: string;
  readonly shape: Shape;
  readonly type: StoredType;
  /** Absent if it is not stored in chunks. */
  readonly chunks: Shape | undefined;
}

/** gzip, shuffle, fletcher32, szip and scale-offset. */
const FILTERS = [1, 2, 3, 4, 6];

/** NetCDF-4 gives this prefix to a variable that has a dimension's name but is not its coordinate. */
const NON_COORDINATE = "_nc4_non_coord_";
const BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable";

export interface Description extends Described {
  readonly dataset: Dataset;
  /** Where the values are, if they can be read without the library. */
  readonly run?: { readonly start: number; readonly isBigEndian: boolean };
}

export function describeDataset(stored: StoredFile, name: string): Promise<Description> {
  return withHdf5(stored, async (file) => {
    const path = await findDataset(file, stored, name);
    const metadata = await file.call((library, id) => library.get_dataset_metadata(id, path));
    const type = numberType(metadata);
    if (!type) throw unsupportedType(`${classOf(metadata)} of ${metadata.size} bytes in ${quote(name)}`);
    if (!metadata.shape) throw new Unreadable(`${quote(name)} has neither a shape nor values.`);
    // The library takes a source that it cannot open for fill values.
    const elsewhere = metadata.virtual_sources?.find((source) => source.file_name !== ".");
    if (elsewhere) throw inOtherFile(name, elsewhere.file_name);
    const filters = await file.call((library, id) => library.get_dataset_filters(id, path));
    const lacking = filters.find((filter) => !FILTERS.includes(filter.id));
    if (lacking) {
      throw new Unreadable(
        `${quote(name)} needs the filter ${quote(lacking.name)} (${lacking.id}), and only gzip, shuffle, fletcher32, ` +
          "szip and scale-offset are built in. Convert the file with h5repack -f GZIP=4.",
      );
    }
    if (metadata.chunks) checkStoredChunk(metadata.chunks, type);

    const { attrs, singles } = await readAttributes(file, path);
    const { CLASS, NAME, ...own } = attrs;
    if (String(NAME).startsWith(BARE_DIMENSION)) throw new Unreadable(`${quote(name)} is a dimension with no values.`);
    const shape = checkShape("the dataset's shape", metadata.shape);
    const dataset = { file: stored, path, shape, type, chunks: metadata.chunks ?? undefined };
    const start = metadata.chunks || metadata.virtual_sources ? undefined : await findRun(file, dataset);
    const run = start === undefined ? undefined : { start, isBigEndian: !metadata.littleEndian };
    return { dataset, run, attrs: CLASS === "DIMENSION_SCALE" ? own : attrs, singles };
  });
}

/**
 * The bindings do not tell a dataset's address, but the library's reads of its first and last values show it. Values
 * that are in the dataset's header, or that were never written, take no read.
 */
async function findRun(file: Hdf5File, { path, shape, type }: Dataset): Promise<number | undefined> {
  if (sizeOf(shape) < 2) return undefined;
  const placeOf = (position: readonly number[]): Promise<number | undefined> =>
    file.trace(() => readSpans(file, path, type, selectBox({ start: position, shape: shape.map(() => 1) }), () => {}));
  const [first, last] = [await placeOf(shape.map(() => 0)), await placeOf(shape.map((length) => length - 1))];
  return first !== undefined && last === first + (sizeOf(shape) - 1) * storedSize(type) ? first : undefined;
}

/** @param use Is lent the values, in row-major order. */
function readSpans(
  file: Hdf5File,
  path: string,
  type: StoredType,
  spans: Selection,
  use: (bytes: Buffer) => void,
): void {
  const [count, start, step] = (["count", "start", "step"] as const).map((key) =>
    spans.length === 0 ? null : spans.map((span) => BigInt(span[key])),
  );
  file.withMemory(sizeOf(countsOf(spans)) * storedSize(type), (address, contents) => {
    succeeded(file.library.get_dataset_data(file.id, path, count, start, step, address));
    use(contents());
  });
}

function inOtherFile(name: string, other: string): Unreadable {
  return new Unreadable(`${quote(name)} has its values in another file, ${quote(other)}. Read that one.`);
}

async function findDataset(file: Hdf5File, stored: StoredFile, name: string): Promise<string> {
  const { H5G_DATASET, H5G_UDLINK } = file.library;
  const path = `/${name.split("/").filter(Boolean).join("/")}`;
  // A path that leads nowhere is an error to the library, and an answer to us.
  const kindOf = (each: string): Promise<number> => file.call((library, id) => library.get_type(id, each), true);
  for (const each of [path.replace(/(?=[^/]*$)/, NON_COORDINATE), path]) {
    if ((await kindOf(each)) === H5G_DATASET) return each;
  }
  if ((await kindOf(path)) === H5G_UDLINK) {
    throw inOtherFile(name, (await file.call((library, id) => library.get_external_link(id, path), true)).filename);
  }
  const datasets: string[] = [];
  for (const each of await file.call((library, id) => library.get_names(id, "/", true))) {
    if ((await kindOf(each)) === H5G_DATASET) datasets.push(each.replace(NON_COORDINATE, ""));
  }
  throw unknownName("dataset", name, datasets, `The file is ${quote(stored.path)}.`);
}

/** A call that misses some bytes starts again, so it takes in only a few chunks. */
const BYTES_A_CALL = 256 * KIB;
const MOST_CHUNKS_A_CALL = 64;

export function readDataset(dataset: Dataset, selection: Selection, block: Buffer): Promise<void> {
  const { path, shape, chunks, type } = dataset;
  const size = storedSize(type);
  const values = Math.min(BYTES_A_CALL / size, chunks ? MOST_CHUNKS_A_CALL * sizeOf(chunks) : Infinity);
  const cell = grown(chunks ?? shape.map(() => 1), shape, values);
  const strides = stridesOf(countsOf(selection));
  return withHdf5(dataset.file, async (file) => {
    for (const { selection: spans, first } of partsOf(selection, cell)) {
      const counts = countsOf(spans);
      const place = (bytes: Buffer): void =>
        copyValues({ bytes: block, first, strides }, { bytes, first: 0, strides: stridesOf(counts) }, counts, size);
      await file.call(() => readSpans(file, path, type, spans, place));
    }
  });
}
