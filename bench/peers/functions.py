"""Dask's vectorized form of each row function in functions.ts."""

from typing import Any


def vectorized(name: str, table: Any) -> Any:
    if name == "filter":
        return table[(table.v3 > 50) & (table.v1 != 3)]
    if name == "text filter":
        return table[(table.id1 == "id007") | (table.v2 > 14)]
    rows = table[["v1", "v2", "v3"]] if name == "column" else table[table.v3 > 50]
    computed = rows.assign(v3=rows.v3 * rows.v1 + rows.v2)
    return computed if name == "column" else computed[["id4", "v3"]]
