"""The whole job on the peers, and its tables: job.py ROWS FOLDER writes those. See job.ts."""

import os
import sys
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

TABLES = ["lines", "orders", "customers", "parts"]
START, END = date(2021, 1, 1), date(2022, 1, 1)
COLOURS = "green red blue ivory khaki lime navy olive peach plum rose tan".split()


def make_tables(rows: int) -> dict[str, pa.Table]:
    """As in TPC-H, an order has four lines on average, and they are stored together."""
    random = np.random.default_rng(0)
    orders, customers, parts = (max(10, rows // share) for share in (4, 40, 30))

    def drawn(choices: list[str], length: int) -> pa.Array:
        return pa.array(choices).take(random.integers(0, len(choices), length))

    def phrases(length: int) -> pa.Array:
        return pc.binary_join_element_wise(*(drawn(COLOURS, length) for _ in range(4)), " ")

    columns = {
        "lines": {
            "order_id": np.sort(random.integers(0, orders, rows)),
            "part_id": random.integers(0, parts, rows),
            "quantity": random.integers(1, 51, rows),
            "price": random.uniform(1, 1000, rows).round(2),
            "discount": random.integers(0, 11, rows) / 100,
            "mode": drawn(["air", "rail", "road", "sea", "post"], rows),
        },
        "orders": {
            "order_id": np.arange(orders),
            "customer_id": random.integers(0, customers, orders),
            "ordered": np.datetime64("2018-01-01") + random.integers(0, 7 * 365, orders),
            "comment": phrases(orders),
        },
        "customers": {
            "customer_id": np.arange(customers),
            "segment": drawn(["household", "building", "cars", "furniture", "machinery"], customers),
            "nation": drawn([f"nation {n}" for n in range(25)], customers),
        },
        "parts": {
            "part_id": np.arange(parts),
            "title": phrases(parts),
            "brand": drawn([f"brand {n}" for n in range(25)], parts),
        },
    }
    return {name: pa.table(table) for name, table in columns.items()}


def dask_job(paths: list[str]) -> Any:
    """Each table is filtered before it is joined, which Dask would not do by itself."""
    import dask.dataframe as dd

    lines, orders, customers, parts = (dd.read_parquet(path, split_row_groups=True) for path in paths)
    orders = dd.read_parquet(paths[1], filters=[("ordered", ">=", START), ("ordered", "<", END)])
    chosen = orders.merge(customers[customers.segment == "household"], on="customer_id")
    rows = lines[lines["mode"] != "air"].merge(chosen, on="order_id")
    rows = rows.merge(parts[parts.title.str.contains("green", regex=False)], on="part_id")
    groups = rows.assign(revenue=rows.price * (1 - rows.discount)).groupby(["nation", "brand"], sort=False)
    return groups.agg({"revenue": "sum"}).nlargest(10, "revenue").compute()


def polars_job(paths: list[str], engine: Any) -> Any:
    import polars as pl

    lines, orders, customers, parts = map(pl.scan_parquet, paths)
    rows = lines.join(orders, on="order_id").join(customers, on="customer_id").join(parts, on="part_id")
    rows = rows.filter(
        pl.col("ordered").is_between(START, END, closed="left"),
        pl.col("segment") == "household",
        pl.col("title").str.contains("green", literal=True),
        pl.col("mode") != "air",
    )
    groups = rows.group_by("nation", "brand").agg(revenue=(pl.col("price") * (1 - pl.col("discount"))).sum())
    return groups.top_k(10, by="revenue").collect(engine=engine)


SQL = """
    SELECT nation, brand, sum(price * (1 - discount)) AS revenue
    FROM read_parquet($lines) JOIN read_parquet($orders) USING (order_id)
        JOIN read_parquet($customers) USING (customer_id) JOIN read_parquet($parts) USING (part_id)
    WHERE ordered >= $start AND ordered < $end AND segment = 'household' AND contains(title, 'green') AND mode <> 'air'
    GROUP BY nation, brand ORDER BY revenue DESC LIMIT 10
"""


def job_ways(peer: str, folder: str, connection: Any) -> Iterator[Callable[[], Any]]:
    """`connection` is DuckDB's, if that is the peer."""
    paths = [os.path.join(folder, f"{name}.parquet") for name in TABLES]
    if peer == "Dask":
        yield partial(dask_job, paths)
    elif peer == "Polars":
        yield from (partial(polars_job, paths, engine) for engine in ("streaming", "in-memory"))
    else:
        parameters = {**dict(zip(TABLES, paths, strict=True)), "start": START, "end": END}
        yield lambda: connection.execute(SQL, parameters).to_arrow_table()


def main() -> None:
    rows, folder = int(sys.argv[1]), sys.argv[2]
    # The folder's presence says that all the tables are whole.
    os.makedirs(f"{folder}.part", exist_ok=True)
    for name, table in make_tables(rows).items():
        path = os.path.join(f"{folder}.part", f"{name}.parquet")
        pyarrow.parquet.write_table(table, path, compression="snappy", row_group_size=1_000_000)
    os.replace(f"{folder}.part", folder)


if __name__ == "__main__":
    main()
