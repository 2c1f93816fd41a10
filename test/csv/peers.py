"""Reads PATH.csv and PATH.jsonl with pandas, pyarrow and DuckDB, and prints the columns of each."""

import json
import sys

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.json

path = json.load(sys.stdin)
connection = duckdb.connect(config={"autoinstall_known_extensions": False})
tables = [
    pa.Table.from_pandas(pd.read_csv(f"{path}.csv", float_precision="round_trip")),
    pa.Table.from_pandas(pd.read_json(f"{path}.jsonl", lines=True, precise_float=True, dtype=False)),
    pyarrow.csv.read_csv(f"{path}.csv", convert_options=pyarrow.csv.ConvertOptions(strings_can_be_null=True)),
    pyarrow.json.read_json(f"{path}.jsonl"),
    connection.read_csv(f"{path}.csv").to_arrow_table(),
    connection.read_json(f"{path}.jsonl").to_arrow_table(),
]
# DuckDB gives large integers of both signs as decimals.
json.dump([table.to_pydict() for table in tables], sys.stdout, default=int)
