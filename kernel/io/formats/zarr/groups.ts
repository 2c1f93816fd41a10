// The groups above an array that is being written.
import { randomBytes } from "node:crypto";
import { DaskError, quote } from "../../../base/errors.ts";
import { writeSafely } from "../../commit/commit.ts";
import { createOutput, ONE_FILE, type Staging } from "../../commit/output.ts";
import { storageOf } from "../../storage/backends/place.ts";
import { findFile, joinPath, type StorageOptions } from "../../storage/storage.ts";
import { groupDocument } from "./documents.ts";
import { formatJson } from "./json.ts";
import { findNode, folderOf, type ZarrFormat } from "./nodes.ts";

export interface Ancestors {
  readonly format: ZarrFormat;
  /** The folders that are no groups yet, from the top. */
  readonly lacking: readonly string[];
}

/** Refuses a place where the new array could not be seen, or would be seen wrongly. */
export async function checkAncestors(
  root: string,
  names: readonly string[],
  format: ZarrFormat | undefined,
  options: StorageOptions | undefined,
): Promise<Ancestors> {
  const lacking: string[] = [];
  for (const folder of names.map((_, depth) => folderOf(root, names.slice(0, depth)))) {
    const node = await findNode(folder, options);
    if (!node) {
      lacking.push(folder);
      continue;
    }
    const refusal = (reason: string): DaskError =>
      new DaskError(`Cannot write a component beside ${quote(node.file.path)}: ${reason}`);
    if (!node.isGroup) throw refusal("it describes an array, not a group.");
    if (node.format !== (format ??= node.format)) throw refusal(`its group is Zarr ${node.format}, not ${format}.`);
    if (node.document.consolidated_metadata || (await findFile(joinPath(folder, ".zmetadata"), options))) {
      throw refusal("its group has consolidated metadata, by which other programs would go. Write to another group.");
    }
  }
  return { format: format ?? 3, lacking };
}

export async function createGroups({ format, lacking }: Ancestors, storageOptions?: StorageOptions): Promise<void> {
  const [name, document] = groupDocument(format);
  for (const path of lacking.map((folder) => joinPath(folder, name))) {
    try {
      await writeSafely({ path, storageOptions, isOneFile: true }, (staging) =>
        stageDocument(staging, ONE_FILE, document),
      );
    } catch (error) {
      // The write of another component may have made the group meanwhile.
      if (!(await findFile(path, storageOptions))) throw error;
    }
  }
}

const [SPACE, TAB] = Buffer.from(" \t");

export async function stageDocument(staging: Staging, name: string, document: object): Promise<void> {
  using output = createOutput(staging, name);
  output.write(Buffer.from(formatJson(document)));
  // An ETag digests the contents, and readers tell by this file's that an array was replaced, even by one of its shape.
  if (storageOf(staging.folder) === "s3") output.write(randomBytes(48).map((byte) => (byte & 1 ? SPACE : TAB)));
  await output.finish();
}
