// The arrays and groups of a Zarr hierarchy, as their metadata files describe them.
import { damaged, naming, Unreadable } from "../../../base/damage.ts";
import { DaskError, quote } from "../../../base/errors.ts";
import { formatBytes, MIB } from "../../../base/sizes.ts";
import { type Place, within } from "../../storage/backends/place.ts";
import { findFile, readFile, type StoredFile } from "../../storage/storage.ts";
import { isObject, type JsonObject, parseJson } from "./json.ts";

export type ZarrFormat = 2 | 3;

export interface ZarrNode {
  readonly format: ZarrFormat;
  readonly isGroup: boolean;
  readonly file: StoredFile;
  readonly document: JsonObject;
}

export const METADATA = "Zarr metadata";
const LARGEST_METADATA = 64 * MIB;

export async function findNode(folder: Place): Promise<ZarrNode | undefined> {
  for (const name of ["zarr.json", ".zarray", ".zgroup"]) {
    const file = await findFile(folder, name);
    if (!file) continue;
    const document = await readDocument(file);
    const isGroup = name === ".zgroup" || document.node_type === "group";
    return { format: name === "zarr.json" ? 3 : 2, isGroup, file, document };
  }
  return undefined;
}

export function readDocument(file: StoredFile): Promise<JsonObject> {
  return naming(file.path, METADATA, async () => {
    if (file.size > LARGEST_METADATA) throw new Unreadable(`It is larger than ${formatBytes(LARGEST_METADATA)}.`);
    const document = parseJson((await readFile(file)).toString());
    if (!isObject(document)) throw damaged("it is not a JSON object");
    return document;
  });
}

/** The names from the root down to a component. None can lead out of the hierarchy. */
export function componentNames(component: string | undefined): string[] {
  if (component === undefined) return [];
  const names = component.split("/").filter(Boolean);
  if (names.some((name) => /^\.+$|\\/.test(name)))
    throw new DaskError(`${quote(component)} is not a component's name.`);
  return names;
}

export function folderOf(root: Place, names: readonly string[]): Place {
  return names.reduce(within, root);
}

/** How the position of a chunk in the grid names its file. */
export interface KeyEncoding {
  readonly name: "default" | "v2";
  readonly separator: "/" | ".";
}

export function chunkKey({ name, separator }: KeyEncoding, position: readonly number[]): string {
  return name === "default" ? ["c", ...position].join(separator) : position.join(separator) || "0";
}
