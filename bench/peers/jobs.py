"""Whole jobs on the peers, from a folder of Parquet tables to a result."""

import inspect
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import logs
import polars as pl
import tpch_polars


def job_ways(group: str, name: str, folder: Path, connection: Any) -> Iterator[Callable[[], Any]]:
    """`connection` is DuckDB's, if that is the peer."""
    if connection:
        connection.execute("SET enable_external_file_cache = false")
        for path in folder.glob("*.parquet"):
            connection.read_parquet(str(path)).create_view(path.stem)
        sql = logs.SQL if group == "logs" else json.loads((folder / "queries.json").read_text())
        yield lambda: connection.execute(sql[name]).pl()
        return
    query = logs.POLARS[name] if group == "logs" else getattr(tpch_polars, name)

    def run(engine: str) -> Any:
        tables = [pl.scan_parquet(folder / f"{table}.parquet") for table in inspect.signature(query).parameters]
        return query(*tables).collect(engine=engine)

    yield from (partial(run, engine) for engine in ("streaming", "in-memory"))


def job_answer(result: Any) -> list[float]:
    return [len(result), *(column.cast(float).sum() for column in result if column.dtype.is_numeric())]
