"""Times one group of workloads on one peer: peers.py PEER REQUEST. workloads.ts has the same ones for dask-ts."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

Request = dict[str, Any]
Run = Callable[[], Any]


def dask_arrays(name: str, scale: float) -> Run:
    import dask
    import dask.array as da

    random = da.random.default_rng()
    if name == "uniform max":
        return lambda: random.uniform(size=(round(3e6 * scale), 100)).max(axis=0).max().compute()
    if name == "randint mean":
        return lambda: (random.integers(0, 100, round(5e8 * scale)) + 1 + 2 + 3).mean().compute()
    if name == "exp mean":
        return lambda: da.exp(-(da.linspace(0, 1, round(1e8 * scale)) ** 2)).mean().compute()
    if name == "persisted sum":
        a, b, c, d = dask.persist(*(random.uniform(size=round(4e7 * scale), chunks="32MiB") for _ in range(4)))
        return lambda: (a + b + c * d).sum().compute()
    if name == "transposed":
        s = random.uniform(size=(round(6000 * scale**0.5),) * 2, chunks=1500).persist()
        return lambda: (s * s.T).sum(axis=1).max().compute()
    if name == "product":
        a, b = dask.persist(*(random.uniform(size=(round(3000 * scale ** (1 / 3)),) * 2) for _ in range(2)))
        return lambda: (a @ b).mean().compute()
    x = random.uniform(size=(round(2e5 * scale), 200), chunks=("32MiB", -1)).persist()
    return lambda: ((x - x.mean(axis=0)) / x.std(axis=0)).max().compute()


def dask_graphs(name: str, scale: float) -> Run:
    import dask
    import dask.bag

    increment = dask.delayed(lambda n: n + 1)
    add = dask.delayed(lambda a, b: a + b)

    def tree() -> Any:
        level = [increment(n) for n in range(round(25_000 * scale))]
        while len(level) > 1:
            odd = level[len(level) // 2 * 2 :]
            level = [add(a, b) for a, b in zip(level[::2], level[1::2], strict=False)] + odd
        return level[0].compute()

    if name == "bag":
        residues = dask.bag.range(round(5e6 * scale), npartitions=16).map(lambda n: n * 7 % 1000)
        counts = residues.filter(lambda n: n % 2 == 0).frequencies()
        return lambda: sum(n * count for n, count in counts.compute())
    if name == "tree":
        return tree
    return lambda: sum(dask.compute(*(increment(n) for n in range(round(50_000 * scale)))))


def dask_query(group: str, path: str, keys: list[str], aggregates: dict[str, str]) -> Iterator[Run]:
    import dask.dataframe as dd

    def query(read: Run) -> Run:
        return lambda: read().groupby(keys, sort=False, observed=True).agg(aggregates).compute()

    columns = [*keys, *aggregates]
    if group == "csv":
        yield query(partial(dd.read_csv, path, usecols=columns))
    elif group == "parquet":
        yield query(partial(dd.read_parquet, path, columns=columns, split_row_groups=True))
    else:
        table = dask_table(path)
        yield query(lambda: table)


@cache
def dask_table(path: str) -> Any:
    import dask.dataframe as dd

    return dd.read_parquet(path, split_row_groups=True).persist()


def polars_query(group: str, path: str, keys: list[str], aggregates: dict[str, str]) -> Iterator[Run]:
    import polars as pl

    read = {"csv": pl.scan_csv, "parquet": pl.scan_parquet, "groupby": polars_table}[group]
    columns = [getattr(pl.col(column), how)() for column, how in aggregates.items()]

    def run(engine: Any) -> Any:
        return read(path).group_by(keys).agg(columns).collect(engine=engine)

    yield partial(run, "streaming")
    yield partial(run, "in-memory")


@cache
def polars_table(path: str) -> Any:
    import polars as pl

    return pl.read_parquet(path).lazy()


def duckdb_query(group: str, path: str, keys: list[str], aggregates: dict[str, str]) -> Iterator[Run]:
    connection = duckdb_connection(path if group == "groupby" else None)
    source = {"csv": "read_csv($path)", "parquet": "read_parquet($path)", "groupby": "loaded"}[group]
    columns = [*keys, *(f"{how}({column}) AS {column}" for column, how in aggregates.items())]
    sql = f"SELECT {', '.join(columns)} FROM {source} GROUP BY ALL"
    yield lambda: connection.execute(sql, {} if group == "groupby" else {"path": path}).to_arrow_table()


@cache
def duckdb_connection(path: str | None) -> Any:
    import duckdb

    connection = duckdb.connect(config={"preserve_insertion_order": False, "autoinstall_known_extensions": False})
    connection.execute("SET enable_progress_bar = false")
    if path:
        connection.execute("CREATE TABLE loaded AS FROM read_parquet($path)", {"path": path})
    return connection


def ways_to_run(peer: str, name: str, request: Request) -> Iterator[Run]:
    """A peer's time is that of its fastest way."""
    group = request["group"]
    if group in ("arrays", "matrix", "graphs"):
        yield (dask_graphs if group == "graphs" else dask_arrays)(name, request["scale"])
        return
    query = {"Dask": dask_query, "Polars": polars_query, "DuckDB": duckdb_query}[peer]
    yield from query(group, request["csv" if group == "csv" else "parquet"], **request["queries"][name])


def answer_of(result: Any, query: Request | None) -> list[float]:
    if query is None:
        return [float(result)]
    columns = [np.asarray(result[column].to_numpy(), dtype=float) for column in query["aggregates"]]
    return [len(result), *(float((column**power).sum()) for column in columns for power in (1, 2))]


def main() -> None:
    peer, request = sys.argv[1], json.loads(sys.argv[2])
    if request["address"]:
        from distributed import Client

        Client(request["address"])
    timings = {}
    for name in request["names"]:
        times = []
        for run in ways_to_run(peer, name, request):
            for _ in range(request["repeats"]):
                start = time.perf_counter()
                result = run()
                times.append(1000 * (time.perf_counter() - start))
        timings[name] = {"ms": min(times), "answer": answer_of(result, request["queries"].get(name))}
    print(json.dumps(timings))


if __name__ == "__main__":
    main()
