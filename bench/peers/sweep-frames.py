"""Every operation of frames, series and bags, on Dask. sweep-frames.ts has the same ones for dask-ts."""

import json
import operator
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import dask
import dask.bag as db
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from dask.tokenize import normalize_token

Operations = dict[str, Callable[[], Any]]

# Above some size, only a sample of the operations runs, on the columns that it needs.
SIZES = json.loads((Path(__file__).parents[1] / "workloads" / "sweep-frames.json").read_text())
# At a million rows each of these takes Dask seconds, over four times as long as us. From 100,000 on, it is spared them.
HOPELESS = (
    r"\.split|zoned\.(strftime|astype|date)$|time\.(strftime|date)$|\.groupby$|toBag|toDataFrame|lists\.flatten"
    r"|note\.(unique|nunique|valueCounts|dropDuplicates)"
)

CITIES = ["Oslo", "São Paulo", "東京", "Zürich", "new york", " Paris ", "Москва", "Cairo", "San José", "Lagos"]
WORDS = "the Quick large parcel from Zürich was sold après midi на складе 倉庫 SO soon 42 total volume".split()

MIXED = ["id", "key", "x", "y", "city", "code"]
MOMENTS = ["sum", "mean", "min", "max", "count", "std", "var"]
RUNNING = ["shift", "diff", "cumsum", "cumprod", "cummax", "cummin", "ffill", "bfill"]
ORDERED = ["min", "max", "count", "nunique", "unique", "valueCounts", "dropDuplicates", "isna", "dropna"]
CASES = ["len", "lower", "upper", "capitalize", "title", "strip", "lstrip", "rstrip"]
FIELDS = ["year", "quarter", "month", "day", "dayOfWeek", "dayOfYear", "daysInMonth", "hour", "minute"]


def make_table(size: int) -> pa.Table:
    """`city` has few values, `code` is short, ASCII and distinct, and `note` is long and in several scripts."""
    random = np.random.default_rng(0)

    def holed(values: Any) -> pa.Array:
        return pc.if_else(random.random(size) < 0.05, None, pa.array(values))

    def drawn(choices: Any) -> pa.Array:
        return pa.array(choices).take(random.integers(0, len(choices), size))

    times = holed(random.integers(10**15, 17 * 10**14, size)).cast(pa.timestamp("us"))
    serial = pa.array(random.permutation(size)).cast(pa.string())
    columns = {
        "id": 2 * np.arange(size),
        "key": random.integers(0, max(2, size // 100), size),
        "x": holed(random.normal(size=size)),
        "y": random.random(size),
        "n": random.integers(0, 100_000, size),
        "flag": random.random(size) < 0.5,
        "price": holed(random.uniform(0, 100, size)).cast(pa.decimal128(12, 2)),
        "city": holed(drawn(CITIES)),
        "code": holed(pc.binary_join_element_wise(drawn(["ab", "Star", "olm"]), serial, " ")),
        "time": times,
        "tick": pa.array(10**15 + 10**7 * np.arange(size)).cast(pa.timestamp("us")),
    }
    if size > SIZES["mostRowsForAll"]:
        return pa.table(columns)
    seconds = times.cast(pa.timestamp("s"), safe=False)
    offsets = np.concatenate([[0], random.integers(1, 5, size).cumsum()]).astype("int32")
    others = {
        "note": holed(pc.binary_join_element_wise(*(drawn(WORDS) for _ in range(12)), " ")),
        "digits": holed(random.normal(size=size).round(5)).cast(pa.string()),
        "zoned": times.cast(pa.timestamp("us", "Europe/Berlin")),
        "span": holed(random.integers(0, 10**11, size)).cast(pa.duration("us")),
        "iso": pc.strftime(seconds, "%Y-%m-%dT%H:%M:%S"),
        "written": pc.strftime(seconds, "%d/%m/%Y %H:%M"),
        "list": pa.ListArray.from_arrays(offsets, random.integers(0, 9, offsets[-1])),
        "struct": pa.StructArray.from_arrays([random.random(size), drawn(CITIES)], ["a", "b"]),
    }
    return pa.table(columns | others)


def methods(prefix: str, target: Callable[[], Any], calls: list[Any]) -> Operations:
    def run(name: str, *args: Any) -> Any:
        member = getattr(target(), re.sub("(?=[A-Z])", "_", name).lower())
        return member if dask.is_dask_collection(member) else member(*args)

    listed = ([call] if isinstance(call, str) else call for call in calls)
    return {f"{prefix}.{call[0]}": partial(run, *call) for call in listed}


def number_operations(df: Any) -> Operations:
    x, y, n, price, both = df.x, df.y, df.n, df.price, df[["x", "y"]]
    binary = ["add", "sub", "mul", "div", "floordiv", "mod", "pow", "eq", "lt"]
    return {
        **methods("x", lambda: x, [*MOMENTS, *RUNNING, *ORDERED, "prod", "describe", "abs", "nlargest", "nsmallest"]),
        **methods("x", lambda: x, [["round", 2], ["clip", -1, 1], ["between", 0, 1], ["fillna", 0]]),
        **methods("x", lambda: x, [[name, y] for name in [*binary, "corr", "cov"]]),
        **methods("n", lambda: n, [*MOMENTS, *ORDERED, "cumsum", "cummax", "shift", "diff"]),
        **methods("n", lambda: n, [[name, 3] for name in binary]),
        **methods("flag", lambda: df.flag, ["sum", "any", "all", "valueCounts"]),
        **methods("price", lambda: price, [["add", price], ["mul", 3], ["gt", 50]]),
        **methods("frame", lambda: both, [*MOMENTS, *RUNNING, "describe", "isna", "dropna", "abs", "memoryUsage"]),
        **methods("frame", lambda: both, [["add", both], ["mul", 2], ["fillna", 0], ["round", 1], ["clip", 0, 1]]),
        **methods("rolling 20", lambda: x.rolling(20, min_periods=5), [*MOMENTS, "median", ["quantile", 0.9]]),
        **methods("rolling 200", lambda: y.rolling(200), ["mean", "max", "median"]),
        # Dask's quantiles are exact in one partition only.
        **methods("x", lambda: x.repartition(npartitions=1), ["median", ["quantile", 0.9]]),
        **methods("n", lambda: n.repartition(npartitions=1), ["median"]),
        **methods("price", lambda: price.astype("float64"), ["sum", "mean", "max"]),
        "frame.melt": both.melt,
        "x.neg": lambda: -x,
        "flag.not": lambda: ~df.flag,
        "n.isin": lambda: n.isin(range(0, 3500, 7)),
        "x to float32": lambda: x.astype("float32"),
        "x to string": lambda: x.astype("string"),
        "n to float64": lambda: n.astype("float64"),
        "n to string": lambda: n.astype("string"),
        "price to float64": lambda: price.astype("float64"),
        "price to string": lambda: price.astype(pd.ArrowDtype(pa.string())),
        "standardize": lambda: (x - x.mean()) / x.std(),
        "when": lambda: x.where(y > 0.5, y),
    }


def text_operations(name: str, text: Any) -> Operations:
    return {
        **methods(name, lambda: text, [*ORDERED, "shift", "ffill", ["fillna", "?"], ["eq", "Oslo"], ["lt", "m"]]),
        **methods(name, lambda: text, [["add", text], ["isin", ["Oslo", "東京", "a"]], ["astype", "category"]]),
        **methods(name, lambda: text.str, [*CASES, ["startswith", "S"], ["endswith", "o"], ["replace", "a", "ä"]]),
        **methods(name, lambda: text.str, [["slice", 2, 9], ["split", " "], ["pad", 30], ["zfill", 30]]),
        f"{name}.contains": lambda: text.str.contains("ar", regex=False),
        f"{name}.count text": lambda: text.str.count("a"),
        f"{name}.contains pattern": lambda: text.str.contains("[ou]l[a-z]"),
        f"{name}.replace pattern": lambda: text.str.replace("[aeiou]+", "_", regex=True),
        f"{name}.extract": lambda: text.str.extract("([a-z]+) "),
        f"{name}.split at space": lambda: text.str.split(),
        f"{name}.map": lambda: text.map(lambda value: value[1:], na_action="ignore", meta=(name, "string")),
    }


def time_operations(name: str, time: Any) -> Operations:
    return {
        **methods(name, lambda: time.dt, [*FIELDS, "second", "microsecond", "date", ["floor", "1D"], ["ceil", "1D"]]),
        **methods(name, lambda: time.dt, [["round", "1D"], ["strftime", "%d %b %Y %H:%M"]]),
        **methods(name, lambda: time, ["min", "nunique", "diff", "cummax", ["astype", "string"]]),
        f"{name}.week": lambda: time.dt.isocalendar().week,
    }


def other_column_operations(df: Any) -> Operations:
    """Dask has no accessors for lists and structs, so those are pandas' on each partition."""
    return {
        **methods("span", lambda: df.span.dt, ["days", "seconds", "totalSeconds"]),
        **methods("span", lambda: df.span, ["sum", "mean", ["gt", pd.Timedelta("30min")]]),
        "digits to float64": lambda: df.digits.astype("float64"),
        "list.len": lambda: df["list"].map_partitions(lambda part: part.list.len()),
        "list.get": lambda: df["list"].map_partitions(lambda part: part.list[0], meta=("list", "int64")),
        "list.explode": lambda: df[["y", "list"]].explode("list"),
        "struct.field": lambda: df["struct"].map_partitions(lambda part: part.struct.field("a")),
        "struct.unnest": lambda: df["struct"].map_partitions(lambda part: part.struct.explode()),
        "time.tzLocalize": lambda: df.time.dt.tz_localize("Asia/Kolkata"),
        "zoned.tzLocalize": lambda: df.zoned.dt.tz_localize(None),
        "zoned.tzConvert": lambda: df.zoned.dt.tz_convert("Asia/Tokyo"),
        "time.add": lambda: df.time + df.span,
        "time.gt": lambda: df.time > "2015-06-01",
        "toDatetime ISO": lambda: dd.to_datetime(df.iso),
        "toDatetime format": lambda: dd.to_datetime(df.written, format="%d/%m/%Y %H:%M"),
        "toDatetime unit": lambda: dd.to_datetime(df.n, unit="s"),
    }


def group_operations(df: Any, key: str) -> Operations:
    def groups(name: str = "x") -> Any:
        return df.groupby(key, dropna=False)[name]

    meta = ("x", "float64")
    return {
        **methods(f"by {key}", groups, [*MOMENTS, "first", "last", "median", "nunique", "cumsum", "cumcount", "ffill"]),
        f"by {key}.shift": lambda: groups().shift(1, meta=meta),
        f"by {key}.rank": lambda: groups().transform("rank", meta=meta),
        f"by {key}.rolling": lambda: groups("y").transform(lambda values: values.rolling(5).mean(), meta=meta),
        f"by {key}.transform": lambda: groups().transform("mean", meta=meta),
        f"by {key}.apply": lambda: groups("y").apply(lambda values: values.max() - values.min(), meta=meta),
    }


def row_operations(table: Any, size: int) -> Operations:
    df = table[MIXED]
    indexed = df.set_index("id", sorted=True).persist()
    timed = table[["tick", "x", "y"]].set_index("tick", sorted=True).persist()
    other = indexed[["y"]].rename(columns={"y": "z"}).repartition(npartitions=3).persist()
    array = df[["x", "y"]].to_dask_array(lengths=True).persist()
    end = pd.Timestamp("2000") + pd.Timedelta(days=-(-size // 86400))
    return {
        **group_operations(df, "city"),
        **group_operations(df, "key"),
        **methods("rows", lambda: df, ["head", "tail", "dropna", "dropDuplicates", ["nlargest", 10, "y"]]),
        **methods("rows", lambda: df, [["sortValues", "x"], ["setIndex", "y"], ["shuffle", "key"]]),
        **methods("resample", lambda: timed.resample("1h"), ["mean", "max", "count"]),
        **dict.fromkeys(["filter", "filter by function"], lambda: df[df.y > 0.3]),
        **dict.fromkeys(["assign", "assign by function"], lambda: df.assign(z=df.y * 2 + df.key)),
        "rows.len": lambda: len(df),
        "rows.drop": lambda: df.drop(columns="y"),
        "filter few": lambda: df[df.y < 0.01],
        "y.map": lambda: df.y.map(lambda value: value * 2, meta=("y", "float64")),
        "mapPartitions": lambda: df.map_partitions(lambda part: part.assign(z=part.y * 2)),
        "sample": lambda: df.sample(frac=0.2, random_state=1),
        "sort by text": lambda: df.dropna(subset="code").sort_values("code"),
        "setIndex sorted": lambda: df.set_index("id", sorted=True),
        "resetIndex": indexed.reset_index,
        "loc range": lambda: indexed.loc[size // 5 : size],
        "loc list": lambda: indexed.loc[[2 * (at * size // 100) for at in range(100)]],
        "repartition fewer": lambda: df.repartition(npartitions=1),
        "repartition more": lambda: df.repartition(npartitions=20),
        "repartition divisions": lambda: indexed.repartition(divisions=[0, size // 3, 2 * size - 2]),
        "aligned add": lambda: indexed.x + other.z,
        "join on index": lambda: indexed.join(other),
        "mergeAsof": lambda: dd.merge_asof(df, other.reset_index(), on="id"),
        "concat rows": lambda: dd.concat([df, df]),
        "concat columns": lambda: dd.concat([indexed, other], axis=1),
        "melt": lambda: df.melt(id_vars=["key", "city"], value_vars=["x", "y"]),
        "pivotTable": lambda: df.categorize("city").pivot_table(index="key", columns="city", values="y"),
        "compute": df.compute,
        "toDaskArray": df[["x", "y"]].to_dask_array,
        "fromArray": lambda: dd.from_dask_array(array),
        "toBag": lambda: df.to_bag(format="dict"),
        "fromDelayed": lambda: dd.from_delayed(df.to_delayed()),
        "timeseries": lambda: dask.datasets.timeseries(end=end),
    }


def object_operations(computed: pd.DataFrame) -> Operations:
    records, columns = computed.to_dict("records"), computed.to_dict("list")
    arrow = pa.Table.from_pandas(computed)
    return {
        "toRecords": lambda: computed.to_dict("records"),
        "toColumns": lambda: computed.to_dict("list"),
        "toArrow": lambda: pa.Table.from_pandas(computed),
        "fromRecords": lambda: dd.from_pandas(pd.DataFrame(records), npartitions=4),
        "fromColumns": lambda: dd.from_dict(columns, npartitions=4),
        "fromArrow": lambda: dd.from_pandas(arrow.to_pandas(), npartitions=4),
    }


def bag_operations(size: int) -> Operations:
    items = [at * 7919 % 10007 for at in range(size)]
    numbers = db.from_sequence(items, npartitions=4).persist()
    words = numbers.map(lambda n: f"wörd {n}").persist()
    records = numbers.map(lambda n: {"n": n, "name": f"name {n % 100}"}).persist()
    lists = numbers.map(lambda n: [n, 1]).persist()
    return {
        **methods("bag", lambda: numbers, ["count", "sum", "mean", "min", "max", "distinct", "frequencies", "compute"]),
        **methods("bag", lambda: numbers, [["topk", 10], ["take", 10], ["fold", operator.add]]),
        **methods("words", lambda: words, ["count", "max", "distinct", "frequencies", "compute"]),
        **methods("records", lambda: records, ["count", ["pluck", "n"], ["topk", 10, "n"], "compute"]),
        "records.toDataFrame": records.to_dataframe,
        # Dask's partitions would stay Python's lazy ranges.
        "bag.range": lambda: db.range(size, npartitions=4).map_partitions(list),
        "bag.fromSequence": lambda: db.from_sequence(items, npartitions=4),
        "bag.map": lambda: numbers.map(lambda n: n * 2),
        "bag.filter": lambda: numbers.filter(lambda n: n % 3 == 0),
        "bag.flatMap": lambda: numbers.map(lambda n: [n, n]).flatten(),
        "bag.mapPartitions": lambda: numbers.map_partitions(lambda part: part[1:]),
        "bag.groupby": lambda: numbers.groupby(lambda n: n % 100, shuffle="tasks"),
        "bag.foldby": lambda: numbers.foldby(lambda n: n % 100, operator.add),
        "bag.join": lambda: numbers.join([1, 2, 3], lambda n: n % 10),
        "bag.concat": lambda: db.concat([numbers, numbers]),
        "lists.flatten": lists.flatten,
        "words.map": lambda: words.map(str.upper),
        "records.map": lambda: records.map(lambda record: {"name": record["name"], "twice": 2 * record["n"]}),
        "records.filter": lambda: records.filter(lambda record: record["n"] % 3 == 0),
        "records.groupby": lambda: records.groupby(operator.itemgetter("name"), shuffle="tasks"),
    }


def name_by_identity(kind: type) -> None:
    """To align two columns of a persisted frame, Dask would hash all its data each time, which is no real work."""
    by_content = normalize_token.dispatch(kind)
    normalize_token.register(kind, lambda data: id(data) if len(data) > 100 else by_content(data))


def operations(size: int, folder: str) -> Operations:
    # For bags too: by default they run on processes, whose CPU time would not be counted, and which are slower here.
    dask.config.set(scheduler="threads")
    name_by_identity(pd.DataFrame)
    path = os.path.join(folder, "table.parquet")
    if not os.path.exists(path):
        pyarrow.parquet.write_table(make_table(size), f"{path}.part", row_group_size=-(-size // 4))
        os.replace(f"{path}.part", path)

    def kept_in_arrow(kind: pa.DataType) -> Any:
        return pd.ArrowDtype(kind) if pa.types.is_nested(kind) or pa.types.is_decimal(kind) else None

    df = dd.from_pandas(pyarrow.parquet.read_table(path).to_pandas(types_mapper=kept_in_arrow), npartitions=4).persist()
    found = number_operations(df) | row_operations(df, size) | time_operations("time", df.time)
    found |= text_operations("city", df.city) | text_operations("code", df.code)
    if size > SIZES["mostRowsForAll"]:
        return {name: found[name] for name in SIZES["sample"]}
    found |= text_operations("note", df.note) | time_operations("zoned", df.zoned) | other_column_operations(df)
    found |= bag_operations(size) | object_operations(df[MIXED].compute())
    return {name: build for name, build in found.items() if size < 100_000 or not re.search(HOPELESS, name)}


def digest(result: Any, name: str) -> list[float]:
    """See sweep-frames.ts. Dask's quantiles are approximate, its shuffle loses the order of a group's rows, and its
    `nunique` drops the group of missing keys. Those answers are not compared, nor are random ones, or floats
    and times as text, which are spelled differently."""
    unlike = r"describe|sample|timeseries|x to string|(time|zoned).astype|by \w+\.(rolling|ffill|shift|nunique)"
    if re.search(unlike, name):
        return []
    if isinstance(result, db.Bag):
        persisted: Any = result
        return [sum(len(persisted.dask[key]) for key in persisted.__dask_keys__())]
    value = result.compute() if dask.is_dask_collection(result) else result
    if not isinstance(value, pd.Series | pd.DataFrame):
        return [float(value)] if isinstance(value, int | float | np.number) else []

    def total(values: pd.Series) -> float:
        if values.dtype.kind in "iufb":
            return values.astype("float64").sum()
        return values.str.len().sum() if pd.api.types.infer_dtype(values) == "string" else values.count()

    return [len(value), sum(total(values) for _, values in pd.DataFrame(value).items())]
