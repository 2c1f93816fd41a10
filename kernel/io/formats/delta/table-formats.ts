// Delta Lake, Iceberg and Hudi keep deleted and uncommitted rows in Parquet files beside the live ones, and only their
// own metadata tells which are which.
import { basename } from "node:path";
import type { Listing } from "../../storage/backends/backend.ts";
import { listIfAllowed } from "../../storage/backends/choose.ts";
import { parentOf, type Place, storageOf, within } from "../../storage/backends/place.ts";
import { mapAtOnce, REQUESTS_AT_ONCE } from "../../storage/backends/requests.ts";

export const DELTA = "a Delta table";

const FORMATS = [
  { format: DELTA, folder: "_delta_log", names: /^\d{20}\./ },
  { format: "an Iceberg table", folder: "metadata", names: /^v?\d+([-.].*)?\.metadata\.json(\.gz)?$/ },
  { format: "a Hudi table", folder: ".hoodie", names: /./ },
] as const;

export interface ManagedTable {
  readonly format: (typeof FORMATS)[number]["format"];
  readonly root: Place;
  readonly metadata: Listing;
}

/** A remote dataset may have thousands of such folders, and each look is a request. */
const PARTITION = /^[^=]+=|^[\d-]+$/;

/** The tables that some folders, or any of these files below them, lie in. */
export async function tablesAround(folders: readonly Place[], files: readonly Place[] = []): Promise<ManagedTable[]> {
  const roots = new Map<string, Place>();
  const addFrom = (start: Place): void => {
    for (let place = start; !roots.has(place.path); place = parentOf(place)) roots.set(place.path, place);
  };
  folders.forEach(addFrom);
  const above = roots.size;
  for (const file of files) addFrom(parentOf(file));
  const looks = [...roots.values()]
    .filter((root, at) => at < above || storageOf(root) === "local" || !PARTITION.test(basename(root.path)))
    .flatMap((root) => FORMATS.map((each) => ({ ...each, root })));
  const tables = await mapAtOnce(looks, REQUESTS_AT_ONCE, async ({ format, root, folder: own, names }) => {
    const metadata = await listIfAllowed(within(root, own), "*", { isWanted: (name) => names.test(name) });
    return metadata.size > 0 ? [{ format, root, metadata }] : [];
  });
  return tables.flat();
}
