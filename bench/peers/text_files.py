"""The workloads of text-files.ts on the peers, and their files: text_files.py ROWS FOLDER writes those."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import joins
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from table import make_table

Run = Callable[[], Any]

GROUPS = ("csv-shapes", "json", "writers")

# The files, and the columns that are read if not all.
READS = {
    "all columns": ("table.csv", None),
    "wide, all": ("wide.csv", None),
    "wide, three": ("wide.csv", ["c7", "c250", "v3"]),
    "quoted text": ("quoted.csv", None),
    "1,000 files": ("small/*.csv", None),
    "dates": ("dates.csv", None),
    "all fields": ("table.jsonl", None),
    "two fields": ("table.jsonl", ["id1", "v3"]),
    "nested": ("nested.jsonl", None),
}
WRITES = {
    "csv table": ("table", "csv"),
    "csv floats": ("floats", "csv"),
    "csv text": ("quoted", "csv"),
    "csv dates": ("dates", "csv"),
    "json table": ("table", "jsonl"),
}
SMALL_FILES = 1000
WORDS = ["the", "order", "arrived", "late,", '"fine"', "México", "again", "but", "well", "packed", "price", "good"]


def make_tables(rows: int) -> dict[str, pa.Table]:
    """Each has a column of floats called v3."""
    random = np.random.default_rng(0)
    table = make_table(rows, 100, "random")

    def prices(count: int) -> Any:
        return random.uniform(0, 1000, count).round(2)

    def sentences(words: int) -> pa.Array:
        return pc.binary_join_element_wise(
            *(pa.array(WORDS).take(random.integers(0, 12, rows)) for _ in range(words)), " "
        )

    few = max(1, rows // 40)
    wide = {f"c{at}": prices(few) if at % 2 else random.integers(0, 100_000, few) for at in range(499)}
    seconds = random.integers(0, 2 * 10**9, rows)
    ends = np.concatenate([[0], random.integers(0, 6, rows).cumsum()])
    tags = pa.ListArray.from_arrays(ends, pa.array(WORDS).take(random.integers(0, 12, ends[-1])))
    user = pa.StructArray.from_arrays([table[name].combine_chunks() for name in ("id6", "id3")], ["id", "name"])
    return {
        "table": table,
        "wide": pa.table({**wide, "v3": prices(few)}),
        "quoted": pa.table({"title": sentences(3), "review": sentences(12), "v3": table["v3"]}),
        "floats": pa.table({name: random.normal(size=rows) + 1 for name in ("v1", "v2", "v3")}),
        "dates": pa.table(
            {
                "day": pa.array((seconds // 86_400).astype("int32"), pa.date32()),
                "time": pa.array(seconds * 10**6 + random.integers(0, 10**6, rows), pa.timestamp("us")),
                "v3": table["v3"],
            }
        ),
        "nested": pa.table({"user": user, "tags": tags, "v3": table["v3"]}),
    }


def dask_reader(path: str, columns: list[str] | None) -> Any:
    import dask.dataframe as dd

    if path.endswith(".jsonl"):
        table = dd.read_json(path, blocksize=2**25)
        return table[columns] if columns else table
    dates = ["day", "time"] if path.endswith("dates.csv") else None
    return dd.read_csv(path, usecols=columns, parse_dates=dates)


def polars_reader(path: str, columns: list[str] | None) -> Any:
    import polars as pl

    has_dates = path.endswith("dates.csv")
    table = pl.scan_ndjson(path) if path.endswith(".jsonl") else pl.scan_csv(path, try_parse_dates=has_dates)
    return table.select(columns) if columns else table


def read_ways(peer: str, path: str, columns: list[str] | None, connection: Any) -> Iterator[Run]:
    if peer == "DuckDB":
        reader = "read_json" if path.endswith(".jsonl") else "read_csv"
        select = f"SELECT {', '.join(columns or '*')} FROM {reader}($path)"
        yield lambda: connection.execute(f"CREATE OR REPLACE TABLE result AS {select}", {"path": path})
        yield lambda: connection.execute(select, {"path": path}).to_arrow_table()
    elif peer == "Polars":

        def collect(engine: str) -> Any:
            return polars_reader(path, columns).collect(engine=engine)

        yield from (partial(collect, engine) for engine in ("streaming", "in-memory"))
    else:
        yield lambda: dask_reader(path, columns).persist()


def write_ways(peer: str, source: str, path: str, connection: Any) -> Iterator[Run]:
    """Each way gives the path of what it wrote. Dask writes a file for each partition, which is its quickest way."""
    is_csv = path.endswith(".csv")
    if peer == "DuckDB":
        connection.execute("CREATE OR REPLACE TABLE loaded AS FROM read_parquet($path)", {"path": source})
        write = partial(
            connection.execute, f"COPY loaded TO $path (FORMAT {'csv' if is_csv else 'json'})", {"path": path}
        )
    elif peer == "Polars":
        table = joins.polars_table(source).collect()
        write = partial(table.write_csv if is_csv else table.write_ndjson, path)
    else:
        table, path = joins.dask_table(source), os.path.join(os.path.dirname(path), "*" + os.path.splitext(path)[1])
        write = partial(table.to_csv, path, index=False) if is_csv else partial(table.to_json, path)

    def run() -> str:
        shutil.rmtree(os.path.dirname(path), ignore_errors=True)
        os.mkdir(os.path.dirname(path))
        write()
        return path

    yield run


def text_ways(peer: str, name: str, folder: str, connection: Any) -> Iterator[Run]:
    """A read ends with the whole table in memory. `connection` is DuckDB's, if that is the peer."""
    if name in READS:
        return read_ways(peer, os.path.join(folder, READS[name][0]), READS[name][1], connection)
    table, extension = WRITES[name]
    source, path = os.path.join(folder, f"{table}.parquet"), os.path.join(folder, "written", f"one.{extension}")
    return write_ways(peer, source, path, connection)


def text_answer(peer: str, name: str, result: Any) -> list[float]:
    """The number of rows, and the sum of v3."""
    if name in WRITES:
        result = polars_reader(result, ["v3"]).collect()
    values = result["v3"].compute() if peer == "Dask" and name in READS else result["v3"]
    return [len(values), float(np.sum(values.to_numpy()))]


def main() -> None:
    import polars as pl

    rows, folder = int(sys.argv[1]), sys.argv[2]
    # The folder's presence says that all the files are whole.
    os.makedirs(f"{folder}.part/small", exist_ok=True)
    tables = make_tables(rows)
    for name in {table for table, _ in WRITES.values()}:
        pyarrow.parquet.write_table(tables[name], f"{folder}.part/{name}.parquet", row_group_size=max(1, rows // 8))
    for file in {file for file, _ in READS.values() if "*" not in file}:
        name, extension = file.split(".")
        table = pl.DataFrame(tables[name])
        (table.write_csv if extension == "csv" else table.write_ndjson)(f"{folder}.part/{file}")
    for at, part in enumerate(pl.DataFrame(tables["table"]).iter_slices(max(1, rows // SMALL_FILES))):
        part.write_csv(f"{folder}.part/small/{at}.csv")
    os.replace(f"{folder}.part", folder)


if __name__ == "__main__":
    main()
