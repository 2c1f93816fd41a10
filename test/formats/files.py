"""What the scripts that make and read the tests' files share."""

import base64
import json
import os
import sys
import warnings

import numpy as np

TYPES = [
    "bool",
    *(f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)),
    "float16",
    "float32",
    "float64",
]


def sample(dtype, shape):
    """Values that use the whole width of the type."""
    random = np.random.default_rng(len(shape))
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(random.random(shape) < 0.5)
    if dtype.kind == "f":
        values = np.asarray(random.normal(size=shape) * 100).astype(dtype)
        values.flat[1:4] = [np.nan, -np.inf, -0.0][: max(0, values.size - 1)]
        return values
    limits = np.iinfo(dtype)
    return np.asarray(random.integers(limits.min, limits.max, shape, dtype.newbyteorder("="), True)).astype(dtype)


def plain(values):
    values = np.asarray(values)
    dtype = "float32" if values.dtype.name == "float16" else values.dtype.name
    return {"dtype": dtype, "shape": values.shape, "bytes": base64.b64encode(values.astype(dtype).tobytes()).decode()}


def serve(functions):
    warnings.simplefilter("ignore")
    request = json.load(sys.stdin)
    os.chdir(request["folder"])
    json.dump(functions[request["call"]](*request["args"]), sys.stdout)
