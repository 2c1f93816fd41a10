import h5py
import netCDF4
import numpy as np
import xarray
from files import TYPES, plain, sample, serve


def make():
    shape = (9, 14, 5)
    with h5py.File("many.h5", "w", userblock_size=1024) as file:
        for name in TYPES:
            file[f"plain/{name}"] = sample(name, shape)
            big = sample(np.dtype(name).newbyteorder(">"), shape)
            file.create_dataset(f"packed/{name}", data=big, chunks=(4, 5, 3), compression="gzip", shuffle=True)
        file.create_dataset("checked", data=sample("int32", (50, 40)), chunks=(7, 9), fletcher32=True)
        file.create_dataset("scaled", data=np.arange(1000), scaleoffset=0)
        file.create_dataset("sparse", (30, 30), "int16", chunks=(8, 8), fillvalue=7)[3:9, 20:] = 1
        file.create_dataset("many-chunks", data=sample("float64", (400, 500)), chunks=(400, 3), compression="gzip")
        file["big"] = sample(">f4", shape)
        file.create_dataset("unwritten", (4, 3), "int8", fillvalue=3)
        file["long"] = sample("int32", (700, 900))
        file["scalar"], file["empty"], file["größe"] = 2.5, np.zeros((3, 0)), [1, 2]
        file["colors"] = np.array([200, 1], h5py.enum_dtype({"red": 1, "blue": 200}, "u1"))
        file["link"] = h5py.SoftLink("/plain/int8")
        names = [f"{group}/{name}" for group in ("plain", "packed") for name in TYPES]
        names += [name for name in file if name not in ("plain", "packed")]
        expected = {name: plain(file[name][...]) for name in names}

        file["scalar"].attrs.update(
            units="°C", code=np.bytes_("ab"), names=["a", "bc"], half=np.float16(0.5), flag=True
        )
        file["scalar"].attrs.update(range=np.array([1, 2], ">i2"), id=np.uint64(2**63 + 1), pair=np.zeros((), "i4,i4"))
        file["text"], file["null"], file["outside"] = ["a"], h5py.Empty("f8"), h5py.ExternalLink("other.h5", "/x")
        file["dangling"] = h5py.SoftLink("/nowhere")
        file.create_dataset("lzf", data=np.arange(100), compression="lzf")
        layout = h5py.VirtualLayout((2,), "i8")
        layout[:] = h5py.VirtualSource("other.h5", "x", (2,))
        file.create_virtual_dataset("virtual", layout)
    with h5py.File("huge.h5", "w", libver="latest") as file:
        file.create_dataset("flat", (30_000, 30_000), "f8")[-1, -2:] = [1, 2]
        file.create_dataset("beyond", data=np.arange(100), chunks=(30,), compression="gzip")
    with h5py.File("small.h5", "w") as file:
        file.create_dataset("x", data=np.arange(600), chunks=(200,), compression="gzip").attrs["units"] = "m"
        chunk = file["x"].id.get_chunk_info(1).byte_offset
    return {"expected": expected, "chunk": chunk}


def make_netcdf():
    f4, f8 = np.float32, np.float64
    variables = {
        "single": ("i2", -99, {"scale_factor": f4(0.01), "add_offset": f4(273.15), "units": "K"}),
        "double": ("i2", -99, {"scale_factor": f8(0.01), "add_offset": f8(273.15)}),
        "wide": ("i4", None, {"scale_factor": f4(0.1), "add_offset": f4(1)}),
        "only_scale": ("i4", None, {"scale_factor": f4(0.1)}),
        "only_offset": ("i1", None, {"add_offset": f4(0.1)}),
        "masked": ("i1", -99, {"missing_value": np.array([3, 4], "i1")}),
        "masked_wide": ("i4", -99, {}),
        "floats": ("f4", -99, {"missing_value": f4(5)}),
        "unsigned": ("i1", -99, {"_Unsigned": "true"}),
        "plain": ("i8", None, {}),
        "y": ("i2", None, {}),
    }
    with netCDF4.Dataset("climate.nc", "w") as file:
        file.createDimension("time", None), file.createDimension("x", 4), file.createDimension("y", 1)
        file.createVariable("x", "f8", ("x",))[:] = np.arange(4)
        for name, (dtype, fill, attributes) in variables.items():
            variable = file.createVariable(name, dtype, ("time", "x"), fill_value=fill, zlib=True)
            variable.setncatts(attributes)
            variable.set_auto_maskandscale(False)
            variable[:] = [[-99, -3, 3, 4], [5, 6, 100, -99]]
        file.createGroup("inner").createVariable("v", "u2", ("x",))[:] = 5
    netCDF4.Dataset("classic.nc", "w", format="NETCDF3_CLASSIC").close()
    with xarray.open_dataset("climate.nc") as dataset:
        return {name: plain(dataset.variables[name]) for name in [*variables, "x"]}


serve(globals())
