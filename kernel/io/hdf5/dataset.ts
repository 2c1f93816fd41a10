// Finds a dataset, and reads parts of it. This file is loaded on first use.
import { quote, unknownName } from "../../base/errors.ts";
import { KIB, MIB } from "../../base/sizes.ts";
import { checkShape, type Shape, sizeOf, stridesOf } from "../../values/shape.ts";
import type { Described } from "../arrays/conventions.ts";
import { checkStoredChunk, storedSize, type StoredType, unsupportedType } from "../arrays/items.ts";
import { copyValues, countsOf, grown, partsOf, type Selection } from "../arrays/selection.ts";
import { Unreadable } from "../damage.ts";
import type { StoredFile } from "../storage.ts";
import { readAttributes } from "./attributes.ts";
import { type Hdf5File, succeeded, withHdf5 } from "./library.ts";
import { classOf, numberType } from "./types.ts";

export interface Dataset {
  readonly file: StoredFile;
  readonly path: string;
  readonly shape: Shape;
  readonly type: StoredType;
  /** Absent if the values lie in one run. */
  readonly chunks: Shape | undefined;
}

/** gzip, shuffle, fletcher32, szip and scale-offset. */
const FILTERS = [1, 2, 3, 4, 6];

/** NetCDF-4 gives this prefix to a variable that has a dimension's name but is not its coordinate. */
const NON_COORDINATE = "_nc4_non_coord_";
const BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable";

export function describeDataset(stored: StoredFile, name: string): Promise<{ dataset: Dataset } & Described> {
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
    return { dataset, attrs: CLASS === "DIMENSION_SCALE" ? own : attrs, singles };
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
const CHUNKED_CALL = 256 * KIB;
const MOST_CHUNKS_A_CALL = 64;
const CONTIGUOUS_CALL = MIB;

export function readDataset(dataset: Dataset, selection: Selection, block: Buffer): Promise<void> {
  const { path, shape, chunks } = dataset;
  const size = storedSize(dataset.type);
  const values = chunks ? Math.min(CHUNKED_CALL / size, MOST_CHUNKS_A_CALL * sizeOf(chunks)) : CONTIGUOUS_CALL / size;
  const cell = grown(chunks ?? shape.map(() => 1), shape, values);
  const strides = stridesOf(countsOf(selection));
  return withHdf5(dataset.file, async (file) => {
    for (const { selection: spans, first } of partsOf(selection, cell)) {
      const counts = countsOf(spans);
      const [count, start, step] = (["count", "start", "step"] as const).map((key) =>
        spans.length === 0 ? null : spans.map((span) => BigInt(span[key])),
      );
      await file.call((library, id) =>
        file.withMemory(sizeOf(counts) * size, (address, contents) => {
          succeeded(library.get_dataset_data(id, path, count, start, step, address));
          const source = { bytes: contents(), first: 0, strides: stridesOf(counts) };
          copyValues({ bytes: block, first, strides }, source, counts, size);
        }),
      );
    }
  });
}
