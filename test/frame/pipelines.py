"""Runs pipelines in pandas. Reads a JSON list of {records, pandas}, and prints a list of results."""

import json
import sys

import pandas as pd

lookup = pd.DataFrame({"k": ["a", "b", "b", "z"], "w": [1, 2, 3, 4]})


def plain(value):
    if isinstance(value, tuple):
        return [plain(level) for level in value]
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return value.timestamp() * 1000
    return value.item() if hasattr(value, "item") else value


def run(case):
    df = pd.DataFrame(case["records"]).astype({"g": float, "x": float})
    df["t"] = pd.to_datetime(df["t"], unit="ms")
    for code in case["pandas"]:
        df = eval(code, {"pd": pd, "df": df, "lookup": lookup})
    return {
        "index": [plain(label) for label in df.index],
        "columns": list(df.columns),
        "data": [[plain(value) for value in df[name]] for name in df.columns],
    }


json.dump([run(case) for case in json.load(sys.stdin)], sys.stdout)
