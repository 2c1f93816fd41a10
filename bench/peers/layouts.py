"""Rearranges a table of random keys as real ones often are."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING_SHARE = 0.05


def arrange(table: pa.Table, layout: str, keys: list[str], value: str) -> pa.Table:
    """Sorts by the keys, gives half the rows one value of each key, or takes out some keys and values."""
    if layout == "sorted":
        return table.sort_by([(key, "ascending") for key in keys])
    random = np.random.default_rng(1)
    for name in {"random": [], "skewed": keys, "missing": [*keys, value]}[layout]:
        column = table[name]
        filler, share = (column[0], 0.5) if layout == "skewed" else (pa.scalar(None, column.type), MISSING_SHARE)
        replaced = pc.if_else(random.random(len(table)) < share, filler, column)
        table = table.set_column(table.column_names.index(name), name, replaced)
    return table
