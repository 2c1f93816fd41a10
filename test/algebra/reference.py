"""Evaluates each request's expression on its arrays, with NumPy and SciPy."""

import base64
import json
import sys
import warnings

import numpy as np
from scipy import linalg, stats

warnings.simplefilter("ignore")


def decode(array):
    return np.frombuffer(base64.b64decode(array["data"]), array["dtype"]).reshape(array["shape"])


def encode(value):
    if isinstance(value, tuple):
        return [encode(each) for each in value]
    array = np.asarray(value)
    return {"data": base64.b64encode(array.tobytes()).decode(), "dtype": array.dtype.name, "shape": array.shape}


def answer(request):
    names = dict(zip("abcd", map(decode, request["arrays"]), strict=False), np=np, linalg=linalg, stats=stats)
    return encode(eval(request["expression"], names))


json.dump([answer(request) for request in json.load(sys.stdin)], sys.stdout)
