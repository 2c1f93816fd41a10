"""The ten group-by queries of duckdblabs/db-benchmark for each peer. queries.ts has the same ones for dask-ts."""

from typing import Any

KEYS = {
    "q1": ["id1"],
    "q2": ["id1", "id2"],
    "q3": ["id3"],
    "q4": ["id4"],
    "q5": ["id6"],
    "q6": ["id4", "id5"],
    "q7": ["id3"],
    "q8": ["id6"],
    "q9": ["id2", "id4"],
    "q10": ["id1", "id2", "id3", "id4", "id5", "id6"],
}

# The queries that only reduce each column, by a name that all three peers know.
PLAIN = {
    "q1": {"v1": "sum"},
    "q2": {"v1": "sum"},
    "q3": {"v1": "sum", "v3": "mean"},
    "q4": {"v1": "mean", "v2": "mean", "v3": "mean"},
    "q5": {"v1": "sum", "v2": "sum", "v3": "sum"},
    "q10": {"v3": "sum", "v1": "count"},
}


def columns_read(name: str) -> list[str]:
    values = PLAIN.get(name) or (["v3"] if name in ("q6", "q8") else ["v1", "v2"])
    return [*KEYS[name], *values]


def dask_query(name: str, table: Any) -> Any:
    """Gives a lazy frame."""
    keys = KEYS[name]
    table = table[columns_read(name)]

    def groups(frame: Any) -> Any:
        return frame.groupby(keys, sort=False, observed=True, dropna=False)

    if name in PLAIN:
        return groups(table).agg(PLAIN[name])
    if name == "q6":
        return groups(table).agg(median=("v3", "median"), std=("v3", "std"))
    if name == "q7":
        ends = groups(table).agg({"v1": "max", "v2": "min"})
        return (ends.v1 - ends.v2).to_frame("range")
    if name == "q8":

        def two_largest(part: Any) -> Any:
            return groups(part.sort_values("v3", ascending=False)).head(2)

        return table.map_partitions(two_largest).repartition(npartitions=1).map_partitions(two_largest)
    # Sums of products are far faster in Dask than its own corr by group.
    x, y = table.v1.astype(float), table.v2.astype(float)
    sums = groups(table.assign(n=1, v1=x, v2=y, xx=x * x, yy=y * y, xy=x * y)).sum()
    xy, xx, yy = sums.n * sums.xy - sums.v1 * sums.v2, sums.n * sums.xx - sums.v1**2, sums.n * sums.yy - sums.v2**2
    return (xy**2 / (xx * yy)).to_frame("r2")


def polars_query(name: str, table: Any) -> Any:
    """Takes and gives a lazy frame."""
    import polars as pl

    groups = table.group_by(KEYS[name])
    if name in PLAIN:
        return groups.agg(getattr(pl.col(column), how)() for column, how in PLAIN[name].items())
    if name == "q6":
        return groups.agg(median=pl.col("v3").median(), std=pl.col("v3").std())
    if name == "q7":
        return groups.agg(range=pl.col("v1").max() - pl.col("v2").min())
    if name == "q8":
        return groups.agg(pl.col("v3").top_k(2)).explode("v3")
    return groups.agg(r2=pl.corr("v1", "v2") ** 2)


def duckdb_query(name: str, source: str) -> str:
    """Gives SQL that reads the table expression `source`."""
    keys = ", ".join(KEYS[name])
    if name == "q8":
        return f"SELECT {keys}, unnest(max(v3, 2)) AS v3 FROM {source} GROUP BY {keys}"
    others = {
        "q6": "median(v3) AS median, stddev(v3) AS std",
        "q7": 'max(v1) - min(v2) AS "range"',
        "q9": "pow(corr(v1, v2), 2) AS r2",
    }
    columns = others.get(name) or ", ".join(f"{how}({column}) AS {column}" for column, how in PLAIN[name].items())
    return f"SELECT {keys}, {columns} FROM {source} GROUP BY {keys}"
