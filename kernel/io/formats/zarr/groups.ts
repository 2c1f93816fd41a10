// The groups above an array that is being written.
import { randomBytes } from "node:crypto";
import { DaskError, quote } from "../../../base/errors.ts";
import { writeSafely } from "../../commit/commit.ts";
import { ONE_FILE, stageFile } from "../../commit/output.ts";
import { type Place, storageOf, within } from "../../storage/backends/place.ts";
import { findFile } from "../../storage/storage.ts";
import { groupDocument } from "./documents.ts";
import { formatJson } from "./json.ts";
import { findNode, folderOf, type ZarrFormat } from "./nodes.ts";

export interface Ancestors {
  readonly format: ZarrFormat;
  /** The folders that are no groups yet, from the top. */
  readonly lacking: readonly Place[];
}

/** Refuses a place where the new array could not be seen, or would be seen wrongly. */
export async function checkAncestors(
  root: Place,
  names: readonly string[],
  format: ZarrFormat | undefined,
): Promise<Ancestors> {
  const lacking: Place[] = [];
  for (const folder of names.map((_, depth) => folderOf(root, names.slice(0, depth)))) {
    const node = await findNode(folder);
    if (!node) {
      lacking.push(folder);
      continue;
    }
    const refusal = (reason: string): DaskError =>
      new DaskError(`Cannot write a component beside ${quote(node.file.path)}: ${reason}`);
    if (!node.isGroup) throw refusal("it describes an array, not a group.");
    if (node.format !== (format ??= node.format)) throw refusal(`its group is Zarr ${node.format}, not ${format}.`);
    if (node.document.consolidated_metadata || (await findFile(folder, ".zmetadata"))) {
      throw refusal("its group has consolidated metadata, by which other programs would go. Write to another group.");
    }
  }
  return { format: format ?? 3, lacking };
}

export async function createGroups({ format, lacking }: Ancestors): Promise<void> {
  const [name, document] = groupDocument(format);
  for (const folder of lacking) {
    try {
      const target = { place: within(folder, name), isOneFile: true };
      await writeSafely(target, (staging) => stageDocument(staging, ONE_FILE, document));
    } catch (error) {
      // The write of another component may have made the group meanwhile.
      if (!(await findFile(folder, name))) throw error;
    }
  }
}

const [SPACE, TAB] = Buffer.from(" \t");

export function stageDocument(staging: Place, name: string, document: object): Promise<void> {
  return stageFile(staging, name, (output) => {
    output.write(Buffer.from(formatJson(document)));
    // An ETag digests the contents, and readers tell by this file's that an array was replaced, even by one of its shape.
    if (storageOf(staging) === "s3") output.write(randomBytes(48).map((byte) => (byte & 1 ? SPACE : TAB)));
  });
}
