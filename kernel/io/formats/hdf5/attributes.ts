// A dataset's attributes of numbers and text.
import { damaged } from "../../../base/damage.ts";
import { MIB } from "../../../base/sizes.ts";
import { itemOf } from "../../../values/ndarray.ts";
import { viewAs } from "../../../values/numeric-types.ts";
import type { Described } from "../../arrays/conventions.ts";
import { halfTable } from "../../arrays/items.ts";
import { type Hdf5File, type Metadata, succeeded } from "./library.ts";
import { classOf, numberType } from "./types.ts";

const LARGEST_ATTRIBUTE = 64 * MIB;

/** What NetCDF-4 keeps for itself. */
const INTERNAL = /^(_Netcdf4\w+|_NCProperties|_nc3_strict)$/;

/** A single value stands alone, and several make a flat list. */
export async function readAttributes(file: Hdf5File, path: string): Promise<Described> {
  const attrs = new Map<string, unknown>();
  const singles = new Set<string>();
  for (const name of await file.call((library, id) => library.get_attribute_names(id, path))) {
    const metadata = await file.call((library, id) => library.get_attribute_metadata(id, path, name));
    if (INTERNAL.test(name) || (!numberType(metadata) && classOf(metadata) !== "text")) continue;
    const bytes = metadata.size * metadata.total_size;
    if (bytes > LARGEST_ATTRIBUTE) throw damaged(`its attribute ${name} is too large`);
    const values = bytes === 0 ? [] : await file.call(() => readValues(file, path, name, metadata));
    attrs.set(name, values.length === 1 ? values[0] : values.length === 0 && !numberType(metadata) ? "" : values);
    if (numberType(metadata) === "float32") singles.add(name);
  }
  return { attrs: Object.fromEntries(attrs), singles };
}

function readValues(file: Hdf5File, path: string, name: string, metadata: Metadata): unknown[] {
  const { library, id } = file;
  const { size, total_size: length } = metadata;
  const each = (value: (at: number) => unknown): unknown[] => Array.from({ length }, (_, at) => value(at));
  return file.withMemory(size * length, (address, contents) => {
    succeeded(library.get_attribute_data(id, path, name, address));
    const bytes = contents();
    const type = numberType(metadata);
    if (type === "float16") return each((at) => halfTable()[bytes.readUInt16LE(2 * at)]);
    if (type) return each((at) => itemOf(viewAs(type, bytes.buffer, bytes.byteOffset, length), type, at));
    if (!metadata.vlen) return each((at) => bytes.toString("utf8", at * size, (at + 1) * size).split("\0", 1)[0]);
    const texts = each((at) => library.UTF8ToString(bytes.readUInt32LE(at * size)));
    library.reclaim_vlen_memory(id, path, name, address);
    return texts;
  });
}
