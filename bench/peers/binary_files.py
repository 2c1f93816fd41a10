"""Array files and Arrow on the peers: binary_files.py TABLE FOLDER writes their inputs. See binary-files.ts."""

import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet

Run = Callable[[], Any]

GROUPS = ("array-files", "arrow")
STORED_CHUNKS = (500, 500)
COLUMNS = 2000
# Of the table's rows. It keeps a group within a minute or so.
SHARE = 0.4
USED = ["id1", "v3"]


def array_ways(name: str, at: Callable[[str], str]) -> Iterator[Run]:
    """Each way gives the sum of the array, or what works it out afterwards."""
    import dask.array as da
    import h5py
    import zarr

    def mapped() -> Any:
        return da.from_array(np.load(at("field.npy"), mmap_mode="r"), ("16MiB", -1), name=False)

    def dataset() -> Any:
        return h5py.File(at("field.h5"))["gzip" if name == "hdf5 gzip" else "plain"]

    def write_npy(x: Any) -> Run:
        target = np.lib.format.open_memmap(at("theirs.npy"), "w+", x.dtype, x.shape)
        x.store(target, lock=False)
        return lambda: np.load(at("theirs.npy")).sum()

    def write_zarr(x: Any) -> Run:
        x.store(
            zarr.create_array(at("theirs.zarr"), shape=x.shape, dtype=x.dtype, chunks=x.chunksize, overwrite=True),
            lock=False,
        )
        return lambda: da.from_zarr(at("theirs.zarr")).sum().compute()

    if name == "npy":
        yield lambda: mapped().sum().compute()
    elif name.startswith("zarr"):
        for chunks in (None, (1000, COLUMNS)):
            yield partial(lambda chunks: da.from_zarr(at(f"{name[5:]}.zarr"), chunks=chunks).sum().compute(), chunks)
    elif name.startswith("hdf5"):
        yield lambda: da.from_array(dataset(), (1000, COLUMNS)).sum().compute()
    else:
        yield partial(write_npy if name == "write npy" else write_zarr, mapped().map_blocks(np.array).persist())


def arrow_ways(peer: str, name: str, at: Callable[[str], str]) -> Iterator[Run]:
    """Each way gives a table with the column v3, or what reads one afterwards."""
    source, target = at(f"{name if name in ('lz4', 'zstd', 'views') else 'plain'}.arrow"), at(f"theirs-{peer}")
    compression: Any = "lz4" if name == "write lz4" else "uncompressed"
    os.makedirs(target, exist_ok=True)

    def written(_: Any) -> Run:
        return lambda: pyarrow.dataset.dataset(target, format="ipc").to_table(["v3"])

    if peer == "Polars":
        import polars as pl

        if name.startswith("write"):
            frame = pl.read_ipc(source)
            yield lambda: written(frame.write_ipc(os.path.join(target, "0.arrow"), compression=compression))
        elif name == "load":
            yield lambda: pl.read_ipc(source)
        else:
            for engine in ("streaming", "in-memory"):
                yield partial(
                    lambda engine: pl.scan_ipc(source).group_by("id1").agg(pl.sum("v3")).collect(engine=engine), engine
                )
    elif peer == "pyarrow":
        if name.startswith("write"):
            table = read_table(source)
            yield lambda: written(write_table(table, os.path.join(target, "0.arrow"), compression))
        elif name == "load":
            yield lambda: read_table(source)
        else:
            yield lambda: group_table(read_table(pa.memory_map(source), USED))
    else:
        import dask

        if name.startswith("write"):
            parts = dask_frame(source).persist().to_delayed()
            writes = [
                part.to_feather(os.path.join(target, f"{i}.arrow"), compression=compression)
                for i, part in enumerate(parts)
            ]
            yield lambda: written(dask.compute(writes))
        elif name == "load":
            yield lambda: dask_frame(source).persist()
        else:
            yield lambda: dask_frame(source, USED).groupby("id1").agg({"v3": "sum"}).compute()


def open_file(source: Any, columns: list[str] | None) -> Any:
    names = pa.ipc.open_file(source).schema.names
    return pa.ipc.open_file(
        source, options=pa.ipc.IpcReadOptions(included_fields=list(map(names.index, columns or [])))
    )


def read_table(source: Any, columns: list[str] | None = None) -> pa.Table:
    return open_file(source, columns).read_all()


def write_table(table: pa.Table, path: str, compression: str) -> str:
    options = pa.ipc.IpcWriteOptions(compression=None if compression == "uncompressed" else compression)
    with pa.ipc.new_file(path, table.schema, options=options) as writer:
        writer.write_table(table, max_chunksize=2**16)
    return path


def group_table(table: pa.Table) -> pa.Table:
    # pyarrow cannot group by views.
    table = table.set_column(0, "id1", table["id1"].cast(pa.string()))
    return table.group_by("id1").aggregate([("v3", "sum")]).rename_columns({"v3_sum": "v3"})


def dask_frame(path: str, columns: list[str] | None = None) -> Any:
    """Dask has no reader of Arrow files, so each partition is a run of record batches."""
    import dask.dataframe as dd

    whole = pa.ipc.open_file(path)

    def read(batches: Any) -> Any:
        reader = open_file(pa.memory_map(path), columns)
        return pa.Table.from_batches(map(reader.get_batch, batches), reader.schema).to_pandas()

    runs = np.array_split(range(whole.num_record_batches), min(8, whole.num_record_batches))
    return dd.from_map(read, runs, meta=read([]))


def binary_ways(peer: str, name: str, group: str, folder: str) -> Iterator[Run]:
    at = partial(os.path.join, folder)
    return arrow_ways(peer, name, at) if group == "arrow" else array_ways(name, at)


def binary_answer(group: str, result: Any) -> list[float]:
    result = result() if callable(result) else result
    return [len(result), float(np.asarray(result["v3"]).sum())] if group == "arrow" else [float(result)]


def main() -> None:
    import h5py
    import numcodecs
    import polars as pl
    import zarr

    whole, folder = pyarrow.parquet.read_table(sys.argv[1]), sys.argv[2]
    table = whole.slice(0, round(SHARE * len(whole)))
    # The folder's presence says that all the files are whole.
    os.makedirs(f"{folder}.part", exist_ok=True)
    at = partial(os.path.join, f"{folder}.part")
    for name, compression in (("plain", "uncompressed"), ("lz4", "lz4"), ("zstd", "zstd")):
        write_table(table, at(f"{name}.arrow"), compression)
    pl.DataFrame(table).write_ipc(at("views.arrow"))

    # A smooth field with noise, in steps of 1/64, which compresses about as measurements do.
    rows = 5 * len(table) // COLUMNS
    waves = 280 + 20 * np.outer(np.sin(np.arange(rows) / 300), np.cos(np.arange(COLUMNS) / 200))
    field = np.round(64 * (waves + np.random.default_rng(0).normal(size=waves.shape))) / 64
    np.save(at("field.npy"), field)
    zarr.create_array(at("zstd.zarr"), data=field, chunks=STORED_CHUNKS, overwrite=True)
    blosc = numcodecs.Blosc()
    zarr.create_array(
        at("blosc.zarr"), data=field, chunks=STORED_CHUNKS, zarr_format=2, compressors=blosc, overwrite=True
    )
    with h5py.File(at("field.h5"), "w") as file:
        file["plain"] = field
        file.create_dataset("gzip", data=field, chunks=(min(rows, 500), 500), compression="gzip", shuffle=True)
    os.replace(f"{folder}.part", folder)


if __name__ == "__main__":
    main()
