"""Exchanges Parquet files with other programs. It reads a request from standard input, and prints a JSON answer."""

import datetime as dt
import json
import sys
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 600


def sample():
    def column(values, kind):
        return pa.array([values[at % len(values)] for at in range(ROWS)], kind)

    instants = [dt.datetime(1960, 2, 3, 4, 5, 6, 7000), None, dt.datetime(2030, 1, 1)]
    numbers = {
        name: column([low, None, high, 0], name)
        for bits in (8, 16, 32, 64)
        for name, low, high in [
            (f"int{bits}", -(2 ** (bits - 1)), 2 ** (bits - 1) - 1),
            (f"uint{bits}", 1, 2**bits - 1),
        ]
    }
    return pa.table(
        {
            "key": pa.array(range(0, 2 * ROWS, 2)),
            **numbers,
            "float32": column([1.5, None, -0.25], pa.float32()),
            "float64": pa.array([at / 7 for at in range(ROWS)]),
            "bool": column([True, None, False], pa.bool_()),
            "é.x": column(["a", None, "", "é😀"], pa.string()),
            "unique": pa.array([f"row {at}" for at in range(ROWS)]),
            "category": column(["x", "y", None], pa.string()).dictionary_encode(),
            "binary": column([b"\x00\xff", None, b""], pa.binary()),
            "date": column([dt.date(1960, 2, 3), None], pa.date32()),
            "naive": column(instants, pa.timestamp("ns")),
            "zoned": column(instants, pa.timestamp("us", "Europe/Oslo")),
            "duration": column([dt.timedelta(seconds=-5), None], pa.duration("ms")),
            "decimal": column([Decimal("-12345678901234567890.12"), None], pa.decimal128(30, 2)),
            "list": column([[1, None], None, []], pa.list_(pa.int64())),
            "struct": column([{"a": "s", "b": [0.5]}, None, {"a": None, "b": None}], None),
        }
    )


def write(folder):
    """The same table in every codec, page version and encoding."""
    table = sample()
    encodings = {"key": "DELTA_BINARY_PACKED", "float64": "BYTE_STREAM_SPLIT", "unique": "DELTA_BYTE_ARRAY"}
    layouts = {
        "v1": {"write_page_checksum": True},
        "v2": {"data_page_version": "2.0", "write_page_index": True},
        "delta": {"use_dictionary": False, "column_encoding": encodings | {"é.x": "DELTA_LENGTH_BYTE_ARRAY"}},
        "plain": {"use_dictionary": False, "data_page_size": 500, "write_batch_size": 64},
    }
    paths = []
    for codec in ("none", "snappy", "gzip", "brotli", "zstd", "lz4"):
        for name, options in layouts.items():
            paths.append(f"{folder}/{codec}-{name}.parquet")
            pq.write_table(table, paths[-1], compression=codec, row_group_size=400, **options)
    return paths


def check_pyarrow(paths):
    """Each path is a copy that dask-ts made of the sample, with `key` as its index."""
    expected = sample()
    for path in paths:
        table = pq.read_table(path, page_checksum_verification=True)
        assert table.schema.types == expected.schema.types, (path, table.schema)
        assert table.to_pydict() == expected.to_pydict(), path
        pd.testing.assert_frame_equal(pd.read_parquet(path), expected.to_pandas().set_index("key"))
    group = pq.ParquetFile(paths[-1]).metadata.row_group(0)
    for at in range(group.num_columns):
        name, statistics = group.column(at).path_in_schema, group.column(at).statistics
        if name in expected.column_names and name != "duration":
            values = [value for value in expected[name].to_pylist()[: group.num_rows] if value is not None]
            found = (statistics.min, statistics.max, statistics.null_count)
            assert found == (min(values), max(values), group.num_rows - len(values)), (name, found)
    return len(paths)


def relabel(source, target):
    """Gives the labels of one file, and writes them to another as pandas does."""
    frame = pd.read_parquet(source)
    frame.to_parquet(target)
    return [frame.index.name, *frame.index]


def check_dask(source, target):
    """Reads a copy as above, and writes one of its own."""
    import dask
    import dask.dataframe as dd

    dask.config.set({"dataframe.convert-string": False})
    frame = dd.read_parquet(source, calculate_divisions=True)
    pd.testing.assert_frame_equal(frame.compute(), sample().to_pandas().set_index("key"))
    frame[["float64"]].repartition(divisions=frame.divisions).to_parquet(target, write_metadata_file=True)
    return [int(division) for division in frame.divisions]


def check_duckdb(paths):
    import duckdb

    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    pq.write_table(sample(), f"{paths[0]}.theirs")
    expected = connection.read_parquet(f"{paths[0]}.theirs")
    for path in paths:
        read = connection.read_parquet(path)
        assert read.types == expected.types, path
        assert read.to_arrow_table().equals(expected.to_arrow_table()), path
        assert read.filter("key >= 1000 AND uint64 > 1").count("*").fetchone() == (25,), path
    return len(paths)


name, *arguments = json.load(sys.stdin)
print(json.dumps(globals()[name](*arguments)))
