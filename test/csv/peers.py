"""Reads PATH.csv and PATH.jsonl with pandas and pyarrow, and prints the columns of each."""

import json
import sys

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.json

path = json.load(sys.stdin)
tables = [
    pa.Table.from_pandas(pd.read_csv(f"{path}.csv", float_precision="round_trip")),
    pa.Table.from_pandas(pd.read_json(f"{path}.jsonl", lines=True, precise_float=True, dtype=False)),
    pyarrow.csv.read_csv(f"{path}.csv", convert_options=pyarrow.csv.ConvertOptions(strings_can_be_null=True)),
    pyarrow.json.read_json(f"{path}.jsonl"),
]
json.dump([table.to_pydict() for table in tables], sys.stdout)
