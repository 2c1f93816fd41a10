"""The queries of logs.ts on the peers, and their table: logs.py ROWS FOLDER writes that."""

import os
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from polars import col

WORDS = "alder birch cedar elm fir hazel larch maple oak pine rowan spruce teak walnut willow yew".split()

SQL = {
    "visitors": "SELECT count(DISTINCT visitor) FROM log",
    "by country": "SELECT country, count(DISTINCT visitor), sum(bytes) FROM log GROUP BY country",
    "top pages": "SELECT url, count(*) AS hits FROM log GROUP BY url ORDER BY hits DESC LIMIT 10",
    "top referrers": """SELECT referrer, sum(bytes) AS total FROM log WHERE status = 200 AND referrer IS NOT NULL
        GROUP BY referrer ORDER BY total DESC LIMIT 10""",
    "search": "SELECT status, count(*) FROM log WHERE contains(url, 'maple') GROUP BY status",
    "percentiles": "SELECT country, median(seconds), quantile_cont(seconds, 0.99) FROM log GROUP BY country",
    "errors by hour": "SELECT hour(time), count(*) FROM log WHERE status >= 500 GROUP BY ALL",
    "visits": """SELECT count(*)
        FROM (SELECT time - lag(time) OVER (PARTITION BY visitor ORDER BY time) AS gap FROM log)
        WHERE gap > INTERVAL 30 MINUTE""",
}

POLARS: dict[str, Callable[[Any], Any]] = {
    "visitors": lambda log: log.select(col("visitor").n_unique()),
    "by country": lambda log: log.group_by("country").agg(col("visitor").n_unique(), pl.sum("bytes")),
    "top pages": lambda log: log.group_by("url").len().top_k(10, by="len"),
    "top referrers": lambda log: (
        log.filter(col("referrer").is_not_null(), status=200)
        .group_by("referrer")
        .agg(pl.sum("bytes"))
        .top_k(10, by="bytes")
    ),
    "search": lambda log: log.filter(col("url").str.contains("maple", literal=True)).group_by("status").len(),
    "percentiles": lambda log: log.group_by("country").agg(
        pl.median("seconds"), slow=col("seconds").quantile(0.99, "linear")
    ),
    "errors by hour": lambda log: log.filter(col("status") >= 500).group_by(col("time").dt.hour()).len(),
    "visits": lambda log: log.select((col("time").diff().over("visitor") > pl.duration(minutes=30)).sum()),
}


def make_log(rows: int) -> pa.Table:
    """A month of requests in order of time. A few pages and visitors account for most, and there is a long tail."""
    random = np.random.default_rng(0)

    def skewed(choices: int, length: int = rows) -> Any:
        return (choices * random.random(length) ** 4).astype(np.int64)

    def addresses(host: str, count: int) -> pa.Array:
        words = [pa.array(WORDS).take(random.integers(0, len(WORDS), count)) for _ in range(4)]
        item = pa.array(random.integers(0, 10**12, count)).cast(pa.string())
        return pc.binary_join_element_wise(host, *words, item, "index.html?lang=en", "/")

    visitors, pages, referrers = (max(10, rows // share) for share in (10, 8, 25))
    microseconds = np.sort(random.integers(0, 30 * 86_400 * 10**6, rows))
    return pa.table(
        {
            "time": np.datetime64("2024-03-01", "us") + microseconds,
            "visitor": random.integers(0, 2**53, visitors)[skewed(visitors)],
            "country": pa.array([f"country {n}" for n in range(200)]).take(skewed(200)),
            "url": addresses("https://shop.example", pages).take(skewed(pages)),
            "referrer": addresses("https://links.example", referrers).take(
                pa.array(skewed(referrers), mask=random.random(rows) < 0.4)
            ),
            "status": random.choice([200, 304, 404, 500, 503], rows, p=[0.85, 0.1, 0.04, 0.007, 0.003]).astype(
                np.int32
            ),
            "bytes": random.lognormal(9, 1.5, rows).astype(np.int64),
            "seconds": random.lognormal(-3, 1, rows).round(4),
        }
    )


def main() -> None:
    rows, folder = int(sys.argv[1]), sys.argv[2]
    os.makedirs(f"{folder}.part", exist_ok=True)
    pyarrow.parquet.write_table(make_log(rows), os.path.join(f"{folder}.part", "log.parquet"), compression="zstd")
    os.replace(f"{folder}.part", folder)


if __name__ == "__main__":
    main()
