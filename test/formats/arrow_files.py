import datetime
import decimal
import os

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.feather
import pyarrow.parquet
from files import serve

ROWS = 300


def table():
    """Every type that a frame holds, with missing values."""

    def column(value, type):
        return pa.array([None if row % 7 == 3 else value(row) for row in range(ROWS)], type)

    def text(row):
        return "é" * (row % 3) + "word " * (row % 5) + str(row % 11)

    def words(row):
        return [None if at == 1 else text(row + at) for at in range(row % 4)]

    integers = [getattr(pa, f"{kind}{bits}")() for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
    types = {
        **{str(type): (lambda row: row % 100, type) for type in integers},
        "large": (lambda row: 2**62 + row, pa.int64()),
        "flag": (lambda row: row % 3 == 0, pa.bool_()),
        "single": (lambda row: row / 4, pa.float32()),
        "double": (lambda row: row / 3, pa.float64()),
        "text": (text, pa.string()),
        "bytes": (lambda row: bytes([255] * (row % 20)), pa.binary()),
        "category": (text, pa.dictionary(pa.int8(), pa.string())),
        "date": (lambda row: datetime.date(1969, 12, 1) + datetime.timedelta(row), pa.date32()),
        "zoned": (lambda row: row * 10**9, pa.timestamp("us", "Europe/Berlin")),
        "naive": (lambda row: row * 10**12, pa.timestamp("ns")),
        "duration": (lambda row: row * 1000, pa.duration("ms")),
        "decimal": (lambda row: decimal.Decimal(row - 100) / 100, pa.decimal128(20, 2)),
        "list": (words, pa.list_(pa.string())),
        "struct": (lambda row: {"a": row, "b": words(row)}, pa.struct({"a": pa.int32(), "b": pa.list_(pa.string())})),
    }
    return pa.table({name: column(*spec) for name, spec in types.items()})


def write(name, batches, new=pa.ipc.new_file, **options):
    with new(name, batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for batch in batches:
            writer.write(batch)


def make():
    whole = table()
    pyarrow.parquet.write_table(whole, "reference.parquet")
    write("plain.arrow", whole.to_batches(70))
    write("stream.arrows", whole.to_batches(70), pa.ipc.new_stream, compression="lz4")
    write("old.arrow", whole.to_batches(), use_legacy_format=True, metadata_version=pa.ipc.MetadataVersion.V4)
    for compression in ("lz4", "zstd"):
        pyarrow.feather.write_feather(whole, f"{compression}.feather", compression, chunksize=111)
    for compression in ("uncompressed", "lz4", "zstd"):
        pl.from_arrow(whole).write_ipc(f"polars-{compression}.arrow", compression=compression)
    pl.from_arrow(whole).write_ipc("polars-large.arrow", compat_level=pl.CompatLevel.oldest())
    pl.from_arrow(whole).write_ipc_stream("polars.arrows")
    pyarrow.dataset.write_dataset(
        whole.select(["double", "flag", "int8"]),
        "hive",
        format="ipc",
        partitioning=["int8"],
        partitioning_flavor="hive",
    )

    def coded(codes, values):
        return pa.record_batch({"c": pa.DictionaryArray.from_arrays(pa.array(codes, pa.uint64()), values)})

    grown = [coded([0, 1], ["a", "b"]), coded([2, None, 0], ["a", "b", "c"])]
    write("deltas.arrow", grown, emit_dictionary_deltas=True)
    write("deltas.arrows", [*grown, coded([1, 0], ["x", None])], pa.ipc.new_stream, emit_dictionary_deltas=True)
    rare = {
        "union": pa.UnionArray.from_dense(
            pa.array([0, 0], pa.int8()), pa.array([0, 1], pa.int32()), [pa.array([1, 2])]
        ),
        "half": pa.array(np.array([1.5, np.nan], "f2")),
        "nothing": pa.nulls(2),
        "pair": pa.array([[1, 2], None], pa.list_(pa.int8(), 2)),
        "fixed": pa.array([b"ab", b"cd"], pa.binary(2)),
        "map": pa.array([[("k", 1)], []], pa.map_(pa.string(), pa.int8())),
        "day": pa.array([86_400_000, None], pa.date64()),
        "numbers": pa.array([7.5, 7.5]).dictionary_encode(),
    }
    write("rare.arrow", [pa.record_batch(rare)])
    pd.DataFrame({"v": [1, 2]}, pd.Index(["a", "b"], name="key")).to_feather("indexed.feather")
    pyarrow.feather.write_feather(
        pd.DataFrame({"v": range(5)}, pd.RangeIndex(10, 20, 2, name="n")), "range.feather", chunksize=2
    )
    pyarrow.feather.write_feather(pa.table({"v": [1]}), "first.feather", version=1)

    rows = np.arange(600_000)
    labels = pa.array(rows * 10**8).cast(pa.string())
    lists = pa.LargeListArray.from_arrays(np.arange(len(rows) + 1), pa.array(rows % 2 == 0, mask=rows % 5 == 0))
    long = pa.record_batch({"n": rows, "text": labels, "view": labels.cast(pa.string_view()), "lists": lists})
    write("long.arrow", [long])
    write("long.feather", [long], compression="lz4")
    write("small.arrow", [whole.select(["text", "category", "list"]).to_batches()[0].slice(0, 9)])
    pl.from_arrow(whole.select(["text", "struct"]).slice(0, 9)).write_ipc("views.arrow")
    write("small.feather", whole.select(["text", "int64"]).to_batches(), compression="lz4")


def check(files, streams):
    """Each reader must see the reference table in each of our files."""
    whole = table()
    for name in [*files, *streams]:
        if name in streams:
            ours, polars = pa.ipc.open_stream(name).read_all(), pl.read_ipc_stream(name)
        else:
            ours = pyarrow.dataset.dataset(name, format="ipc").to_table()
            polars = pl.read_ipc(f"{name}/*.arrow" if os.path.isdir(name) else name)
        ours.validate(full=True)
        assert ours.schema.field("category").type == pa.dictionary(pa.int32(), pa.string())
        assert ours.drop_columns("category").schema == whole.drop_columns("category").schema
        assert ours.to_pylist() == whole.to_pylist(), name
        assert polars.to_dicts() == pl.from_arrow(whole).to_dicts(), name
    assert pa.ipc.open_file("ours-empty.arrow").read_all().shape == (0, whole.num_columns)
    assert pyarrow.feather.read_table("ours-long.feather")["text"].equals(
        pa.chunked_array([pa.ipc.open_file("long.arrow").get_batch(0)["text"]])
    )
    return pd.read_feather("ours-indexed.feather").to_dict()


serve(globals())
