"""Writes TPC-H's tables and its SQL: tpch.py SCALE FOLDER [scattered]. It needs a DuckDB that has dbgen built in.

The plain tables are as pyarrow writes them. The scattered ones are written by DuckDB, with their rows shuffled and the
keys of the large tables spread over 40 bits.
"""

import json
import os
import sys

import duckdb
import pyarrow.parquet

LARGE_KEYS = ("orderkey", "custkey", "partkey", "suppkey")


def scattered(table: str, columns: list[str]) -> str:
    """A product with an odd number maps the keys one to one."""
    spread = [
        f"{name}::BIGINT * 2654435761 % (1::BIGINT << 40) AS {name}" if name.endswith(LARGE_KEYS) else name
        for name in columns
    ]
    return f"SELECT {', '.join(spread)} FROM {table} ORDER BY hash(rowid)"


def main() -> None:
    scale, folder, *variant = sys.argv[1:]
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("SET enable_progress_bar = false")
    connection.execute(f"CALL dbgen(sf={float(scale)})")
    # The folder's presence says that all the tables are whole.
    os.makedirs(f"{folder}.part", exist_ok=True)
    for (name,) in connection.execute("SHOW TABLES").fetchall():
        table, path = connection.table(name), os.path.join(f"{folder}.part", f"{name}.parquet")
        if variant:
            connection.sql(scattered(name, table.columns)).write_parquet(path)
        else:
            pyarrow.parquet.write_table(table.arrow(), path)
    with open(os.path.join(f"{folder}.part", "queries.json"), "w") as file:
        json.dump({f"q{number}": sql for number, sql in connection.execute("FROM tpch_queries()").fetchall()}, file)
    os.replace(f"{folder}.part", folder)


if __name__ == "__main__":
    main()
