// Replays a Delta table's log, from its last checkpoint on, to find the files of its newest version.
import { damaged, naming, Unreadable } from "../../../base/damage.ts";
import { quote } from "../../../base/errors.ts";
import { recordsOf } from "../../../compute/convert/to-values.ts";
import { fieldNames } from "../../../frame/plan/schema.ts";
import { type Listing, mapFiles, readFile, type StoredFile } from "../../storage/storage.ts";
import { openParquet } from "../parquet/source.ts";

/** A checkpoint holds a map as a list of its entries. */
type TextMap = Record<string, string | null> | readonly { key: string; value: string | null }[];

export interface AddedFile {
  /** A URI, as a rule relative to the table. */
  readonly path: string;
  readonly partitionValues?: TextMap | null;
  readonly deletionVector?: object | null;
}

export interface TableVersion {
  readonly protocol: { readonly minReaderVersion: number; readonly readerFeatures?: readonly string[] | null };
  readonly metaData: {
    readonly schemaString: string;
    readonly partitionColumns?: readonly string[] | null;
    readonly configuration?: TextMap | null;
  };
  readonly files: readonly AddedFile[];
}

interface Action extends Partial<Omit<TableVersion, "files">> {
  readonly add?: AddedFile | null;
  readonly remove?: { readonly path: string } | null;
  readonly sidecar?: object | null;
}

const COMMIT = /^(\d{20})\.json$/;
const CHECKPOINT = /^(\d{20})\.checkpoint(?:\.\d{10}\.(\d{10}))?\.parquet$/;
/** A checkpoint's removals are of files that it does not add. */
const CHECKPOINT_COLUMNS = ["add", "metaData", "protocol", "sidecar"];

export function valueIn(map: TextMap | null | undefined, key: string): string | null | undefined {
  if (!Array.isArray(map)) return (map as Record<string, string | null> | null)?.[key];
  return (map as Extract<TextMap, readonly unknown[]>).find((entry) => entry.key === key)?.value;
}

/** @param log The files of `_delta_log`. */
export async function replay(log: Listing): Promise<TableVersion> {
  const checkpoint = lastCheckpoint(log);
  const versions = [...log].flatMap(([name, file]) => {
    const version = Number(COMMIT.exec(name)?.[1]);
    return version > checkpoint.version ? [{ version, file }] : [];
  });
  const commits = versions
    .sort((a, b) => a.version - b.version)
    .map(({ version, file }, at) => {
      if (version === checkpoint.version + 1 + at) return file;
      throw new Unreadable(
        `Its log lacks version ${checkpoint.version + 1 + at}, and has no classic checkpoint after it.`,
      );
    });

  const files = new Map<string, AddedFile>();
  let { protocol, metaData }: Action = {};
  for (const actions of [await readCheckpoint(checkpoint.parts), ...(await mapFiles(commits, readCommit))]) {
    // A commit's actions have no order, and one that changes a file's deleted rows both removes and adds it.
    for (const { remove } of actions) if (remove) files.delete(decodeURIComponent(remove.path));
    for (const action of actions) {
      if (action.sidecar) throw new Unreadable(`It uses ${quote("v2Checkpoint")}, which is not supported.`);
      if (action.add) {
        const { path, partitionValues, deletionVector } = action.add;
        files.set(decodeURIComponent(path), { path, partitionValues, deletionVector });
      }
      protocol = action.protocol ?? protocol;
      metaData = action.metaData ?? metaData;
    }
  }
  if (!protocol || !metaData) throw damaged("its log has no protocol or no schema");
  return { protocol, metaData, files: [...files.values()] };
}

/** One whose parts are not all there was never finished. */
function lastCheckpoint(log: Listing): { version: number; parts: StoredFile[] } {
  const found = new Map<string, StoredFile[]>();
  let last = { version: -1, parts: [] as StoredFile[] };
  for (const [name, file] of log) {
    const [, version, count = "1"] = CHECKPOINT.exec(name) ?? [];
    if (!version || file.size === 0) continue;
    const parts = [...(found.get(version + count) ?? []), file];
    found.set(version + count, parts);
    if (parts.length === Number(count) && Number(version) > last.version) last = { version: Number(version), parts };
  }
  return last;
}

function readCommit(file: StoredFile): Promise<Action[]> {
  return naming(file.path, "a Delta commit", async () => {
    const lines = (await readFile(file)).toString().split("\n");
    return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line) as Action);
  });
}

async function readCheckpoint(parts: readonly StoredFile[]): Promise<Action[]> {
  if (parts.length === 0) return [];
  const source = await openParquet(parts, []);
  const names = fieldNames(source.schema);
  const fields = names.flatMap((name, at) => (CHECKPOINT_COLUMNS.includes(name) ? [at] : []));
  const keys = fields.map((at) => names[at]);
  const batches: Action[][] = [];
  await source.readHere(fields).drain((batch) => batches.push(recordsOf(keys, [batch])) > 0);
  return batches.flat();
}
