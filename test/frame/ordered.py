"""Writes ordered categories and empty columns as pandas does, and reads ours."""

import json
import sys

import duckdb
import pandas as pd
import pyarrow.feather as feather
import pyarrow.parquet as pq

action, *args = json.load(sys.stdin)
if action == "write":
    folder, categories, labels = args
    frame = pd.DataFrame({"p": pd.Categorical(labels, categories, ordered=True), "n": range(len(labels))})
    frame.to_parquet(f"{folder}/groups.parquet", row_group_size=2)
    frame.to_parquet(f"{folder}/zstd.parquet", compression="zstd", data_page_version="2.0")
    frame.to_parquet(f"{folder}/plain.parquet", use_dictionary=False)
    frame.to_feather(f"{folder}/batches.arrow", chunksize=2)
    print("null")
else:
    answers = []
    for path in args:
        is_parquet = path.endswith(".parquet")
        table = pq.read_table(path) if is_parquet else feather.read_table(path)
        table.validate(full=True)
        p = table.to_pandas()["p"].cat
        source = duckdb.read_parquet(path) if is_parquet else duckdb.from_arrow(table)
        types = [str(each) for each in table.schema.types[1:]]
        answers.append([p.ordered, list(p.categories), types, table.to_pylist(), source.fetchall()])
    print(json.dumps(answers))
