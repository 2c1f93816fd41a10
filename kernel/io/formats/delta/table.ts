// The files of a Delta table's newest version that some paths name, and the columns that its log gives them.
import { damaged, naming, Unreadable } from "../../../base/damage.ts";
import { quote } from "../../../base/errors.ts";
import { type DataType, NULL } from "../../../values/types.ts";
import type { FrameFiles, HiveColumn } from "../../frame-reader.ts";
import { backendOf } from "../../storage/backends/choose.ts";
import { nameWithin, type Place, within } from "../../storage/backends/place.ts";
import { mapAtOnce, REQUESTS_AT_ONCE } from "../../storage/backends/requests.ts";
import type { Match, StoredFile } from "../../storage/storage.ts";
import { type AddedFile, replay, type TableVersion, valueIn } from "./log.ts";
import type { ManagedTable } from "./table-formats.ts";

interface DeltaField {
  readonly name: string;
  readonly type: unknown;
}

/** The first two do harm only where they are used, which is checked. */
const KNOWN_FEATURES = ["deletionVectors", "columnMapping", "timestampNtz", "vacuumProtocolCheck"];
const NEWEST_READER = 3;

const PARTITION_TYPES: Record<string, DataType | undefined> = {
  string: { kind: "string" },
  boolean: { kind: "bool" },
  byte: { kind: "int8" },
  short: { kind: "int16" },
  integer: { kind: "int32" },
  long: { kind: "int64" },
  float: { kind: "float32" },
  double: { kind: "float64" },
  date: { kind: "date" },
  timestamp: { kind: "timestamp", unit: "us", zone: "UTC" },
  timestamp_ntz: { kind: "timestamp", unit: "us", zone: null },
};

export function deltaFiles({ root, metadata, format }: ManagedTable, matches: readonly Match[]): Promise<FrameFiles> {
  return naming(root.path, format, async () => {
    const version = await replay(metadata);
    checkFeatures(version);
    const live = version.files.map((added) => ({ ...placeOf(root, added), added }));
    const wanted = matches.flatMap(({ snapshot }) =>
      live.filter((file) => {
        const name = nameWithin(snapshot.root, file);
        return name !== undefined && snapshot.covers(name);
      }),
    );
    if (wanted.length === 0) throw new Unreadable("Its newest version has no file there.");
    if (wanted.some(({ added }) => added.deletionVector)) throw unsupported("deletion vectors");

    const listed = new Map(matches.flatMap(({ files }) => files.map((file) => [file.path, file])));
    const backend = await backendOf(root);
    // A file may have been committed since the folder was listed.
    const files = await mapAtOnce(wanted, REQUESTS_AT_ONCE, async ({ path, access }): Promise<StoredFile> => {
      const file = listed.get(path) ?? (await backend.find({ path, access }));
      if (typeof file !== "object") throw damaged(`its log names ${quote(path)}, which is not there`);
      return file;
    });
    return {
      files,
      folders: columnsOf(
        version,
        wanted.map(({ added }) => added),
      ),
    };
  });
}

function unsupported(what: string): Unreadable {
  return new Unreadable(`It uses ${what}, which dask-ts does not support. Export it as plain Parquet first.`);
}

function checkFeatures({ protocol, metaData }: TableVersion): void {
  if (protocol.minReaderVersion > NEWEST_READER) throw unsupported(`reader version ${protocol.minReaderVersion}`);
  if ((valueIn(metaData.configuration, "delta.columnMapping.mode") ?? "none") !== "none")
    throw unsupported("column mapping");
  const unknown = protocol.readerFeatures?.find((feature) => !KNOWN_FEATURES.includes(feature));
  if (unknown) throw unsupported(`the feature ${quote(unknown)}`);
}

function placeOf(root: Place, { path }: AddedFile): Place {
  const name = decodeURIComponent(path);
  if (/^([a-z][a-z\d+.-]*:)?\/|(^|\/)\.\.\//i.test(name))
    throw unsupported("files outside its folder, as a shallow clone does");
  return within(root, name);
}

/** A column that was added after all these files were written has no values. */
function columnsOf({ metaData }: TableVersion, files: readonly AddedFile[]): HiveColumn[] {
  const { fields } = JSON.parse(metaData.schemaString) as { fields: DeltaField[] };
  const none = files.map(() => null);
  return fields.map(({ name, type }) => {
    if (!metaData.partitionColumns?.includes(name)) return { name, type: NULL, values: none };
    const values = files.map(({ partitionValues }) => valueIn(partitionValues, name) || null);
    const [, precision, scale] = /^decimal\((\d+), ?(\d+)\)$/.exec(String(type)) ?? [];
    const known = precision
      ? ({ kind: "decimal", precision: +precision, scale: +scale } as const)
      : PARTITION_TYPES[String(type)];
    if (!known) throw unsupported(`a partition column of type ${String(type)}`);
    // Such a time is in the zone of whoever wrote it, which the log does not record.
    if (type === "timestamp" && values.some((value) => value?.endsWith("Z") === false)) {
      throw unsupported("partitions by times whose zone is not recorded");
    }
    return { name, type: known, values };
  });
}
