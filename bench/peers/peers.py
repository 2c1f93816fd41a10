"""Times one group of workloads on one peer: peers.py PEER REQUEST. groups.ts has the same ones for dask-ts."""

import json
import operator
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import arrays
import binary_files
import functions
import jobs
import joins
import numpy as np
import parquet_files
import queries
import text_files

Request = dict[str, Any]
Run = Callable[[], Any]


def dask_graphs(name: str, scale: float) -> Run:
    """Plain graphs are Dask's quickest way: its time for `delayed` calls grows faster than their number."""
    import dask.bag
    from dask.threaded import get

    def leaves(count: float) -> dict[Any, Any]:
        return {("leaf", n): (partial(operator.add, 1), n) for n in range(round(count * scale))}

    def flat() -> Any:
        graph = leaves(50_000)
        return sum(get(graph, list(graph)))

    def tree() -> Any:
        graph = leaves(25_000)
        level = list(graph)
        while len(level) > 1:
            pairs = zip(level[::2], level[1::2], strict=False)
            sums = {("sum", len(level), at): (operator.add, a, b) for at, (a, b) in enumerate(pairs)}
            graph |= sums
            level = [*sums, *level[len(level) // 2 * 2 :]]
        return get(graph, level[0])

    if name == "bag":
        residues = dask.bag.range(round(5e6 * scale), npartitions=16).map(lambda n: n * 7 % 1000)
        counts = residues.filter(lambda n: n % 2 == 0).frequencies()
        return lambda: sum(n * count for n, count in counts.compute())
    return tree if name == "tree" else flat


def dask_ways(name: str, group: str, path: str, engine: str = "c") -> Iterator[Run]:
    import dask.dataframe as dd

    columns = queries.columns_read(name)
    read = {
        "csv": partial(dd.read_csv, path, usecols=columns, engine=engine),
        "parquet": partial(dd.read_parquet, path, columns=columns, split_row_groups=True),
        "groupby": partial(joins.dask_table, path),
    }[group]
    read()
    yield lambda: queries.dask_query(name, read()).compute()


def polars_ways(name: str, group: str, path: str) -> Iterator[Run]:
    import polars as pl

    read: Any = {"csv": pl.scan_csv, "parquet": pl.scan_parquet, "groupby": joins.polars_table}[group]
    read(path)

    def run(engine: str) -> Any:
        return queries.polars_query(name, read(path)).collect(engine=engine)

    yield from (partial(run, engine) for engine in ("streaming", "in-memory"))


def duckdb_ways(name: str, group: str, path: str) -> Iterator[Run]:
    connection = duckdb_connection()
    if group == "groupby":
        connection.execute("CREATE TABLE IF NOT EXISTS loaded AS FROM read_parquet($path)", {"path": path})
    source = {"csv": "read_csv($path)", "parquet": "read_parquet($path)", "groupby": "loaded"}[group]
    parameters = {} if group == "groupby" else {"path": path}
    yield lambda: connection.execute(queries.duckdb_query(name, source), parameters).to_arrow_table()


@cache
def duckdb_connection() -> Any:
    import duckdb

    connection = duckdb.connect(config={"preserve_insertion_order": False, "autoinstall_known_extensions": False})
    connection.execute("SET enable_progress_bar = false")
    return connection


def ways_to_run(peer: str, name: str, request: Request) -> Iterable[Run]:
    """A peer's time is that of its fastest way."""
    group = request["group"]
    if group.startswith(("arrays", "matrix")):
        return [arrays.dask_arrays(group, name, request["scale"])]
    if group == "graphs":
        return [dask_graphs(name, request["scale"])]
    if group in parquet_files.WAYS:
        connection = duckdb_connection() if peer == "DuckDB" else None
        return parquet_files.WAYS[group](peer, name, request["parquet"], connection)
    if group == "joins":
        return joins.join_ways(peer, name, request["joinTables"], duckdb_connection() if peer == "DuckDB" else None)
    if group in text_files.GROUPS:
        return text_files.text_ways(peer, name, request["textFiles"], duckdb_connection() if peer == "DuckDB" else None)
    if group in binary_files.GROUPS:
        return binary_files.binary_ways(peer, name, group, request["binaryFiles"])
    if group in request["jobTables"]:
        folder = Path(request["jobTables"][group])
        return jobs.job_ways(group, name, folder, duckdb_connection() if peer == "DuckDB" else None)
    if group == "functions":
        table = joins.dask_table(request["parquet"])
        return [lambda: functions.vectorized(name, table).persist()]
    path = request["csv" if group == "csv" else "parquet"]
    if peer == "Dask+Arrow":
        return dask_ways(name, group, path, engine="pyarrow")
    if peer == "Dask":
        return dask_ways(name, group, path)
    return (polars_ways if peer == "Polars" else duckdb_ways)(name, group, path)


def answer_of(peer: str, name: str, result: Any, request: Request) -> list[float]:
    if request["group"] in parquet_files.WAYS:
        return parquet_files.answer_of(request["group"], name, result)
    if request["group"] == "joins":
        return joins.join_answer(peer, name, result)
    if request["group"] in text_files.GROUPS:
        return text_files.text_answer(peer, name, result)
    if request["group"] in binary_files.GROUPS:
        return binary_files.binary_answer(request["group"], result)
    if request["group"] in request["jobTables"]:
        return jobs.job_answer(result)
    if request["group"] == "functions":
        return [len(result), float(result.v3.sum().compute())]
    if name not in request["columns"]:
        return [float(result)]
    columns = [np.asarray(result[column].to_numpy(), dtype=float) for column in request["columns"][name]]
    return [len(result), *(float(np.nansum(column**power)) for column in columns for power in (1, 2))]


def main() -> None:
    peer, request = sys.argv[1], json.loads(sys.argv[2])
    if request["address"]:
        from distributed import Client

        Client(request["address"])
    timings = {}
    for name in request["names"]:
        best = float("inf")
        for run in ways_to_run(peer, name, request):
            times: list[float] = []
            while len(times) < request["repeats"] and sum(times) < request["enoughMs"]:
                result = None
                start = time.perf_counter()
                result = run()
                times.append(1000 * (time.perf_counter() - start))
            best = min(best, *times)
        timings[name] = {"ms": best, "answer": answer_of(peer, name, result, request)}
    print(json.dumps(timings))


if __name__ == "__main__":
    main()
