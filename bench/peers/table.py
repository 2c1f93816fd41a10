"""Writes the group-by table as CSV and as Parquet: table.py ROWS KEYS LAYOUT CSV PARQUET."""

import os
import sys

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from layouts import arrange


def make_table(rows: int, keys: int, layout: str) -> pa.Table:
    random = np.random.default_rng(0)
    many = max(1, rows // keys)

    def numbers(count: int) -> pa.Array:
        return pa.array(random.integers(1, count + 1, rows))

    def labels(count: int, digits: int) -> pa.Array:
        names = pa.array([f"id{n:0{digits}}" for n in range(count + 1)])
        return names.take(numbers(count))

    table = pa.table(
        {
            "id1": labels(keys, 3),
            "id2": labels(keys, 3),
            "id3": labels(many, 10),
            "id4": numbers(keys),
            "id5": numbers(keys),
            "id6": numbers(many),
            "v1": numbers(5),
            "v2": numbers(15),
            "v3": random.uniform(0, 100, rows).round(6),
        }
    )
    return arrange(table, layout, table.column_names[:6], "v3")


def main() -> None:
    rows, keys, layout, csv, parquet = sys.argv[1:]
    table = make_table(int(rows), int(keys), layout)
    with open(csv, "wb") as file:
        file.write((",".join(table.column_names) + "\n").encode())
        options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
        pyarrow.csv.write_csv(table, file, options)
    # The Parquet file's presence says that both are whole.
    pyarrow.parquet.write_table(table, f"{parquet}.part", compression="snappy", row_group_size=1_000_000)
    os.replace(f"{parquet}.part", parquet)


if __name__ == "__main__":
    main()
