"""Evaluates each case's steps with NumPy, and prints the type, shape and values of the result."""

import json
import sys
import warnings

import numpy as np

warnings.simplefilter("ignore")


def topk(x, k, axis):
    ordered = np.sort(x, axis=axis)
    ordered = np.flip(ordered, axis) if k > 0 else ordered
    return np.take(ordered, range(min(abs(k), x.shape[axis])), axis=axis)


def answer(case):
    x = np.array([float(value) for value in case["values"]]).astype(case["dtype"]).reshape(case["shape"])
    for step in case["steps"]:
        x = np.asarray(eval(step, {"np": np, "x": x, "topk": topk, "null": None, "true": True, "false": False}))
    values = [json.dumps(value) for value in x.astype("float64").ravel().tolist()]
    return {"dtype": x.dtype.name, "shape": x.shape, "values": values}


json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
