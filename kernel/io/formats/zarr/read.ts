// `fromZarr`.
import { naming } from "../../../base/damage.ts";
import { DaskError, quote, unknownName } from "../../../base/errors.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { addLineage } from "../../../plan/lineage.ts";
import type { Attrs } from "../../arrays/conventions.ts";
import { readBlock } from "../../arrays/items.ts";
import type { ArrayReadOptions, StoredArray } from "../../arrays/open-array.ts";
import { countsOf, type Selection } from "../../arrays/selection.ts";
import { locate, type Place } from "../../storage/backends/place.ts";
import { snapshotOfFile } from "../../storage/snapshots.ts";
import { findFile, listFolder } from "../../storage/storage.ts";
import type { ZarrArray } from "./chunks.ts";
import { parseFillValue, storedFillValue } from "./fill-value.ts";
import { isObject } from "./json.ts";
import { parseMetadata } from "./metadata.ts";
import { componentNames, findNode, folderOf, METADATA, readDocument, type ZarrNode } from "./nodes.ts";

export interface ZarrReadOptions extends ArrayReadOptions {
  /** The array's path in the group that is at the path. */
  readonly component?: string;
}

export async function openZarr(path: string, { component, storageOptions }: ZarrReadOptions): Promise<StoredArray> {
  const root = locate(path, storageOptions);
  const folder = folderOf(root, componentNames(component));
  const node = await findNode(folder);
  if (!node || node.isGroup) throw await noArray(root, component);
  const attrs = await attrsOf(node, folder);
  return naming(node.file.path, METADATA, () => {
    const metadata = parseMetadata(node);
    const { shape, type, chunkShape, order } = metadata;
    const fillValue = parseFillValue(metadata.fillValue, type);
    const stored = { ...metadata, fillValue: storedFillValue(fillValue, type) };
    const source = {
      name: READ_ZARR.name,
      detail: node.file.path.split(/[\\/]/).at(-2) ?? "",
      shape: order.map((axis) => shape[axis]),
      type,
      grain: order.map((axis) => chunkShape[axis]),
      operation: READ_ZARR,
      params: { folder, file: node.file, metadata: stored },
    };
    addLineage(source, [snapshotOfFile(node.file)]);
    // xarray, whose mark this attribute is, keeps `_FillValue` in Zarr 2's own fill value.
    const isMasked = node.format === 2 && "_ARRAY_DIMENSIONS" in attrs && (metadata.fillValue ?? null) !== null;
    return { source, order, attrs, fillValue: isMasked ? fillValue : undefined };
  });
}

async function attrsOf({ format, document }: ZarrNode, folder: Place): Promise<Attrs> {
  if (format === 2) {
    const file = await findFile(folder, ".zattrs");
    return file ? readDocument(file) : {};
  }
  const attrs = isObject(document.attributes) ? document.attributes : {};
  // xarray writes a float's `_FillValue` as the base64 of a double.
  const bytes = Buffer.from(typeof attrs._FillValue === "string" ? attrs._FillValue : "", "base64");
  return bytes.length === 8 ? { ...attrs, _FillValue: bytes.readDoubleLE() } : attrs;
}

async function noArray(root: Place, component: string | undefined): Promise<DaskError> {
  const shown = quote(root.path);
  const top = await findNode(root);
  if (!top) return new DaskError(`There is no Zarr array or group at ${shown}.`);
  if (!top.isGroup) return new DaskError(`${shown} is an array, so it has no component.`);
  const arrays = await arraysIn(root, top);
  const hint = `The group is ${shown}.`;
  if (component && arrays.length > 0) return unknownName("array", component, arrays, hint);
  if (component) return new DaskError(`There is no array ${quote(component)}. ${hint}`);
  const examples = arrays.length > 0 ? `, such as ${arrays.slice(0, MOST_NAMED).map(quote).join(", ")}` : "";
  return new DaskError(`${shown} is a group. Name one of its arrays with { component }${examples}.`);
}

const MOST_NAMED = 12;

/** From consolidated metadata if there is any, since a web server lists no files. */
async function arraysIn(root: Place, { document }: ZarrNode): Promise<string[]> {
  const summary = await findFile(root, ".zmetadata");
  const consolidated = summary ? await readDocument(summary) : document.consolidated_metadata;
  const known = isObject(consolidated) && isObject(consolidated.metadata) ? consolidated.metadata : undefined;
  if (known && !summary) return Object.keys(known).filter((name) => isObject(known[name]) && "shape" in known[name]);
  const names = known ? Object.keys(known) : [...(await listFolder(root).catch(() => new Map<string, never>())).keys()];
  const nodes = names.flatMap((name) => /^(.+)\/(zarr\.json|\.zarray)$/.exec(name)?.[1] ?? []);
  const groups = new Set(nodes.map((name) => name.slice(0, Math.max(0, name.lastIndexOf("/")))));
  return nodes.filter((name) => !groups.has(name)).sort();
}

/** zarrita hands values over in this machine's byte order. */
const READ_ZARR = defineOperation<ZarrArray, Selection>("from-zarr", ({ params, arg, workspace }) =>
  readBlock({ type: params.metadata.type, isBigEndian: false }, countsOf(arg), workspace, async (block) =>
    (await import("./chunks.ts")).readChunks(params, arg, block),
  ),
);
