// Row functions on the group-by table. The peer runs the vectorized form of each, in `functions.py`.
import type { DataFrame } from "dask-ts";

/** Each result is persisted whole. */
export const ROW_FUNCTIONS: Readonly<Record<string, (table: DataFrame) => DataFrame>> = {
  filter: (table) => table.filter((row) => row.v3 > 50 && row.v1 !== 3),
  "text filter": (table) => table.filter((row) => row.id1 === "id007" || row.v2 > 14),
  column: (table) => table.select(["v1", "v2", "v3"]).assign({ v3: (row) => row.v3 * row.v1 + (row.v2 as number) }),
  both: (table) =>
    table
      .filter((row) => row.v3 > 50)
      .assign({ v3: (row) => row.v3 * row.v1 + (row.v2 as number) })
      .select(["id4", "v3"]),
};
