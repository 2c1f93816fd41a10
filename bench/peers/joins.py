"""The workloads of joins.ts on the peers, and their tables: joins.py ROWS LAYOUT FOLDER writes those."""

import os
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from layouts import arrange

Run = Callable[[], Any]

# The right table, the key and the kind of each join.
JOINS = {
    "j1": ("small", "id1", "inner"),
    "j2": ("medium", "id2", "inner"),
    "j3": ("medium", "id2", "left"),
    "j4": ("medium", "id5", "inner"),
    "j5": ("large", "id3", "inner"),
}
SORT_KEY = "id3"


def make_tables(rows: int, layout: str) -> dict[str, pa.Table]:
    """id1 to id3 are integers of few, some and as many values as rows, and id4 to id6 the same as text."""
    random = np.random.default_rng(0)
    counts = [10, max(10, rows // 1000), rows]
    universes = [random.permutation(count + count // 10) + 1 for count in counts]

    def table(length: int, levels: int, value: str, is_left: bool) -> pa.Table:
        ids = []
        for count, universe in zip(counts[:levels], universes, strict=False):
            # The sides have nine keys in ten in common.
            keys = universe[:count] if is_left else universe[-count:]
            ids.append(pa.array(random.permutation(np.resize(keys, length))))
        numbers = {f"id{at + 1}": column for at, column in enumerate(ids)}
        labels = [pc.binary_join_element_wise("id", column.cast(pa.string()), "") for column in ids]
        texts = {f"id{at + 4}": column for at, column in enumerate(labels)}
        return pa.table({**numbers, **texts, value: random.uniform(0, 100, length).round(6)})

    rights = {name: table(counts[at], at + 1, "v2", False) for at, name in enumerate(["small", "medium", "large"])}
    left = table(rows, 3, "v1", True)
    return {"left": arrange(left, layout, left.column_names[:6], "v1"), **rights}


@cache
def dask_table(path: str) -> Any:
    import dask.dataframe as dd

    return dd.read_parquet(path, split_row_groups=True).persist()


@cache
def polars_table(path: str) -> Any:
    import polars as pl

    return pl.read_parquet(path).lazy()


def join_ways(peer: str, name: str, folder: str, connection: Any) -> Iterator[Run]:
    """Each way ends with the whole result in memory. `connection` is DuckDB's, if that is the peer."""
    right, on, how = JOINS.get(name, ("left", None, None))
    paths = [os.path.join(folder, f"{table}.parquet") for table in ("left", right)]
    if peer == "Dask":
        a, b = map(dask_table, paths)
        yield lambda: (a.merge(b, on=on, how=how) if on else a.sort_values(SORT_KEY)).persist()
    elif peer == "Polars":
        a, b = map(polars_table, paths)
        query = a.join(b, on=on, how=how) if on else a.sort(SORT_KEY, maintain_order=True)
        yield from (partial(query.collect, engine=engine) for engine in ("streaming", "in-memory"))
    else:
        for table, path in zip(("left", right), paths, strict=True):
            connection.execute(f"CREATE TABLE IF NOT EXISTS t_{table} AS FROM read_parquet($path)", {"path": path})
        select = f"FROM t_left {how} JOIN t_{right} USING ({on})" if on else f"FROM t_left ORDER BY {SORT_KEY}"
        yield lambda: connection.execute(f"CREATE OR REPLACE TABLE result AS {select}")


def join_answer(peer: str, name: str, result: Any) -> list[float]:
    """The number of rows, and the sum of each side's value column."""
    values = ["v1", "v2"] if name in JOINS else ["v1"]
    if peer == "DuckDB":
        sums = ", ".join(f"sum({value})" for value in values)
        return list(result.execute(f"SELECT count(*), {sums} FROM result").fetchone())
    totals = (result[value].sum() for value in values)
    return [len(result), *(float(total.compute() if peer == "Dask" else total) for total in totals)]


def main() -> None:
    rows, layout, folder = sys.argv[1:]
    # The folder's presence says that all the tables are whole.
    os.makedirs(f"{folder}.part", exist_ok=True)
    for name, table in make_tables(int(rows), layout).items():
        path = os.path.join(f"{folder}.part", f"{name}.parquet")
        pyarrow.parquet.write_table(table, path, compression="snappy", row_group_size=max(1, int(rows) // 10))
    os.replace(f"{folder}.part", folder)


if __name__ == "__main__":
    main()
