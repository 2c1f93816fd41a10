"""Runs SQL on folders of Parquet files, and prints a digest of each result's rows in any order."""

import hashlib
import json
import sys

import duckdb

request = json.load(sys.stdin)
connection = duckdb.connect(config={"autoinstall_known_extensions": False})
for name, folder in request["tables"].items():
    connection.read_parquet(f"{folder}/*.parquet").create_view(name)


def digest(sql: str) -> list[object]:
    lines = sorted(json.dumps(row, separators=(",", ":")) for row in connection.execute(sql).fetchall())
    return [len(lines), hashlib.sha1("\n".join(lines).encode()).hexdigest()]


print(json.dumps([digest(sql) for sql in request["queries"]]))
