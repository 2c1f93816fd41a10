"""Evaluates pandas expressions on a table. Reads {columns, expressions} and prints a list of values for each."""

import json
import sys

import numpy as np
import pandas as pd

request = json.load(sys.stdin)
df = pd.DataFrame(request["columns"]).astype({"x": "float64", "n": "float64", "s": object})
t = pd.to_datetime(df.iso, format="ISO8601")
names = dict(pd=pd, np=np, df=df, x=df.x, n=df.n, s=df.s, t=t, g=df.groupby("k", dropna=False))
names["z"] = t.dt.tz_localize("UTC").dt.tz_convert(request["zone"])


def plain(value):
    if isinstance(value, list):
        return [plain(item) for item in value]
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return value.value // 10**6
    if isinstance(value, pd.Timedelta):
        return value.value / 10**6
    return value.item() if isinstance(value, np.generic) else value


print(json.dumps([[plain(value) for value in eval(text, names)] for text in request["expressions"]]))
