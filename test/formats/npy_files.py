import numpy as np
from files import TYPES, plain, sample, serve


def make():
    arrays = {
        f"{name}-{label}-{order}": np.asarray(sample(np.dtype(name).newbyteorder(end), (5, 7, 6)), order=order)
        for name in TYPES
        for label, end, order in (("little", "<", "C"), ("big", ">", "F"))
    }
    arrays |= {"scalar": np.array(2.5), "empty": np.zeros((3, 0, 2), "int16"), "none": np.zeros(0)}
    arrays |= {"wide": sample("float64", (9, 1500)), "long": sample("int32", (300_000,))}
    for at, (name, values) in enumerate(arrays.items()):
        with open(f"{name}.npy", "wb") as file:
            np.lib.format.write_array(file, values, (at % 3 + 1, 0))
    for name, dtype in {"complex": "c16", "text": "U3", "dates": "M8[s]", "records": "i4,f8", "objects": "O"}.items():
        np.save(f"{name}.npy", np.zeros(2, dtype))
    np.savez("several.npz", a=[1])
    return {name: plain(values) for name, values in arrays.items()}


def read(names):
    return [plain(np.load(name)) for name in names]


serve(globals())
