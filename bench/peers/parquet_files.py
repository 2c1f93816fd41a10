"""Other Parquet files and the writer on the peers: parquet_files.py TABLE makes the files. See parquet-files.ts."""

import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import joins
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import queries

Run = Callable[[], Any]

WIDE_COLUMNS = 1000
SMALL_FILES = 1000

# Every how-manieth column is summed.
SUMS = {"wide, 1 in 100": 100, "wide, all": 1}
GROUPINGS = {
    "small files q1": ("small", "q1"),
    "small files q5": ("small", "q5"),
    "zstd q1": ("zstd.parquet", "q1"),
    "zstd q3": ("zstd.parquet", "q3"),
}


def make_files(table: pa.Table, folder: str) -> None:
    """The wide file has twice as many values as the table has rows."""
    rows = len(table)
    random = np.random.default_rng(0)
    length = max(10, 2 * rows // WIDE_COLUMNS)
    columns = (random.integers(0, 100, length) if at % 3 else random.random(length) for at in range(WIDE_COLUMNS))
    wide = pa.table({f"c{at}": column for at, column in enumerate(columns)})
    pq.write_table(wide, f"{folder}/wide.parquet", row_group_size=length // 2)
    pq.write_table(table, f"{folder}/zstd.parquet", compression="zstd", row_group_size=1_000_000)
    ordered = table.select(["id4", "v3"]).sort_by("id4")
    pq.write_table(ordered, f"{folder}/sorted.parquet", row_group_size=max(1, rows // 100))
    os.makedirs(f"{folder}/small", exist_ok=True)
    step = max(1, rows // SMALL_FILES)
    for at, start in enumerate(range(0, rows, step)):
        pq.write_table(table.slice(start, step), f"{folder}/small/part.{at:04}.parquet")


def read_ways(peer: str, name: str, table: str, connection: Any) -> Iterator[Run]:
    """`connection` is DuckDB's, if that is the peer."""
    file, query = GROUPINGS.get(name, ("wide.parquet" if name in SUMS else "sorted.parquet", None))
    path = f"{table}-files/{file}"
    summed = [f"c{at}" for at in range(0, WIDE_COLUMNS, SUMS[name])] if name in SUMS else ["v3"]
    is_filtered = name == "filtered"
    if peer == "Dask":
        import dask.dataframe as dd

        def dask_run(**options: Any) -> Any:
            if query:
                frame = dd.read_parquet(path, columns=queries.columns_read(query), **options)
                return queries.dask_query(query, frame).compute()
            frame = dd.read_parquet(
                path, columns=summed, filters=[("id4", "==", 1)] if is_filtered else None, **options
            )
            return frame.sum().compute().sum()

        yield from (partial(dask_run, split_row_groups=True), partial(dask_run, filesystem="arrow"))
    elif peer == "Polars":
        import polars as pl

        def polars_run(engine: Any) -> Any:
            frame = pl.scan_parquet(path)
            if query:
                return queries.polars_query(query, frame).collect(engine=engine)
            kept = frame.filter(pl.col("id4") == 1) if is_filtered else frame
            return sum(kept.select(summed).sum().collect(engine=engine).row(0))

        yield from (partial(polars_run, engine) for engine in ("streaming", "in-memory"))
    elif query:
        sql = queries.duckdb_query(query, "read_parquet($path)")
        yield lambda: connection.execute(sql, {"path": path}).to_arrow_table()
    else:
        sums = ", ".join(f"sum({column})" for column in summed)
        sql = f"SELECT {sums} FROM read_parquet($path) {'WHERE id4 = 1' if is_filtered else ''}"
        yield lambda: sum(connection.execute(sql, {"path": path}).fetchone())


def write_ways(peer: str, name: str, table: str, connection: Any) -> Iterator[Run]:
    """Each way writes a table from memory to a new path, and gives that path."""
    source, codec = (f"{table}-files/wide.parquet", "snappy") if name == "wide" else (table, name)
    written = f"{table}-files/written"

    def run(write: Callable[[str], Any]) -> str:
        target = f"{written}/{len(os.listdir(written))}"
        write(target)
        return target

    if peer == "Dask":
        yield partial(run, partial(joins.dask_table(source).to_parquet, compression=codec, write_index=False))
    elif peer == "Polars":
        yield partial(run, partial(joins.polars_table(source).sink_parquet, compression=codec))
    else:
        loaded = "wide" if name == "wide" else "loaded"
        connection.execute(f"CREATE TABLE IF NOT EXISTS {loaded} AS FROM read_parquet($path)", {"path": source})
        sql = f"COPY {loaded} TO $path (FORMAT parquet, COMPRESSION {codec})"
        yield partial(run, lambda target: connection.execute(sql, {"path": target}))


WAYS = {"parquet-files": read_ways, "parquet-write": write_ways}


def answer_of(group: str, name: str, result: Any) -> list[float]:
    if group == "parquet-write":
        column = pq.read_table(result, columns=["c0" if name == "wide" else "v3"]).column(0)
        return [len(column), float(column.to_numpy().sum())]
    return [len(result), float(result["v1"].to_numpy().sum())] if name in GROUPINGS else [float(result)]


def main() -> None:
    folder = f"{sys.argv[1]}-files"
    # The folder's presence says that all the files are whole.
    os.makedirs(f"{folder}.part", exist_ok=True)
    make_files(pq.read_table(sys.argv[1]), f"{folder}.part")
    os.replace(f"{folder}.part", folder)


if __name__ == "__main__":
    main()
