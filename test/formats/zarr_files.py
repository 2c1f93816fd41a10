import dask.array
import numcodecs
import numpy as np
import xarray
import zarr
from files import TYPES, plain, sample, serve
from zarr import codecs
from zarr.codecs import numcodecs as wrapped


def make():
    names = []

    def save(name, dtype="float64", shape=(9, 14, 5), chunks=(4, 5, 3), written=..., **options):
        array = zarr.create_array(name, shape=shape, dtype=dtype, chunks=chunks, **options)
        values = sample(dtype, shape)
        array[written] = (np.nan_to_num(values, neginf=0) if options.get("filters") else values)[written]
        names.append(name)

    corner = np.s_[:5, 6:]
    for name in TYPES:
        save(f"v3-{name}", name, written=corner, fill_value=1)
        save(f"v2-{name}", np.dtype(name).newbyteorder(">"), zarr_format=2, order="F", written=corner, fill_value=1)
    for compressor in [None, numcodecs.Zlib(), numcodecs.GZip(), numcodecs.LZ4(), numcodecs.Zstd(checksum=True)]:
        save(f"v2-{compressor and compressor.codec_id}", zarr_format=2, compressors=compressor)
    for shuffle, cname in enumerate(["lz4", "zstd", "blosclz", "zlib", "lz4hc"]):
        blosc = numcodecs.Blosc(cname, shuffle=shuffle % 3)
        save(f"v2-blosc-{cname}", "int16", (40, 50), (30, 30), zarr_format=2, compressors=blosc)
    save("v2-blosc-blocks", "float64", (50_001,), (50_001,), zarr_format=2, compressors=numcodecs.Blosc(blocksize=4096))
    save("v2-delta", ">i4", zarr_format=2, order="F", filters=[numcodecs.Delta(">i4")])
    save("v2-shuffle", zarr_format=2, filters=[numcodecs.Quantize(2, "f8"), numcodecs.Shuffle(4)])
    save("v2-scaled", zarr_format=2, filters=[numcodecs.FixedScaleOffset(3, 8, "f8", "i2")])
    save(
        "v2-nested", zarr_format=2, chunk_key_encoding={"name": "v2", "separator": "/"}, fill_value=None, written=corner
    )
    save("v3-gzip", compressors=[codecs.GzipCodec(), codecs.Crc32cCodec()], fill_value=np.nan, written=corner)
    save("v3-blosc", compressors=codecs.BloscCodec(), chunk_key_encoding={"name": "default", "separator": "."})
    save("v3-lz4", compressors=wrapped.LZ4())
    save("v3-zlib", compressors=wrapped.Zlib())
    save("v3-big", "int32", serializer=codecs.BytesCodec(endian="big"), compressors=None)
    save(
        "v3-transposed",
        "int32",
        filters=[codecs.TransposeCodec(order=(1, 2, 0)), codecs.TransposeCodec(order=(0, 2, 1))],
    )
    save("v3-large-fill", "uint64", fill_value=2**64 - 3, written=corner)
    save("v3-half-fill", "float16", fill_value=0.1, written=corner)
    save("v3-sharded", chunks=(2, 2, 3), shards=(4, 6, 3), fill_value=-np.inf, written=np.s_[:5, 3:])
    save("v3-index-first", "int8", chunks=(2, 2, 3), shards={"shape": (8, 4, 6), "index_location": "start"})
    for version in (2, 3):
        save(f"v{version}-scalar", shape=(), chunks=(), zarr_format=version)
        save(f"v{version}-empty", shape=(3, 0), chunks=(2, 1), zarr_format=version)
    dask.array.from_array(sample("int32", (10, 9)), (4, 4)).to_zarr("dask")
    zarr.create_array("complex", shape=(2,), dtype="complex64")
    zarr.create_array("bz2", shape=(2,), dtype="int8", zarr_format=2, compressors=numcodecs.BZ2())
    return {name: plain(zarr.open_array(name)[...]) for name in [*names, "dask"]}


def make_groups():
    values = np.linspace(250, 300, 12).reshape(3, 4)
    values[1, 1:3] = np.nan
    variables = {"packed": (("y", "x"), values, {"units": "K"}), "masked": (("y", "x"), values.astype("float32"))}
    encoding = {
        "packed": {"dtype": "int16", "scale_factor": 0.01, "add_offset": 273.0, "_FillValue": -999},
        "masked": {"_FillValue": -9999.0},
    }
    expected = {}
    for version in (2, 3):
        xarray.Dataset(variables).to_zarr(f"xarray{version}", zarr_format=version, encoding=encoding)
        expected[f"xarray{version}"] = {
            name: plain(each) for name, each in xarray.open_zarr(f"xarray{version}").items()
        }
    attributes = {"missing": float("nan"), "id": 2**63 + 1, "text": 'NaN "1e999"'}
    zarr.open_group("tree").create_group("deep").create_array("values", data=np.arange(3), attributes=attributes)
    return expected


def read(places):
    def both(path, component):
        array = zarr.open_group(path, mode="r")[component] if component else zarr.open_array(path, mode="r")
        np.testing.assert_array_equal(dask.array.from_zarr(path, component).compute(), array[...])
        return {**plain(array[...]), "chunks": array.chunks, "attrs": dict(array.attrs)}

    return [both(*place) for place in places]


serve(globals())
