"""Every array operation, as Dask runs it. sweep-arrays.ts has the same ones, by the same names."""

import math
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.array import stats

Operations = dict[str, Callable[[], Any]]

WIDTH = 200
EDGES = [-4, -2, -1, -0.5, -0.1, 0, 0.2, 0.7, 1.5, 3]

ANYWHERE = (
    "negative abs sign square reciprocal cbrt exp exp2 expm1 sin cos tan arctan sinh cosh tanh arcsinh degrees floor "
    "rint isnan isfinite signbit"
)
ON_FRACTIONS = "sqrt log log2 log10 log1p arcsin arccos arctanh"
OF_TWO = "add multiply divide floorDivide mod maximum fmax hypot arctan2 copysign logaddexp less"
ALONG_AXES = "sum prod min mean std argmax cumsum cumprod nansum nanmax nanmean nanstd nanargmin nancumsum"
IN_LANES = "median nanmedian"


def calls(names: str, suffix: str, *args: Any, **options: Any) -> Operations:
    """The functions of `da` that have these names, each called with the arguments."""
    return {
        name + suffix: partial(getattr(da, re.sub("(?=[A-Z])", "_", name).lower()), *args, **options)
        for name in names.split()
    }


def digest(result: Any, name: str) -> list[float]:
    if re.search("random|float32", name):
        return []
    values = np.asarray(result.compute(), dtype=float).ravel()
    return [values.size, np.nansum(values), np.nansum(values[::3])]


def operations(size: int, folder: str) -> Operations:
    generator = np.random.default_rng(1)
    values, fractions = generator.normal(size=size), generator.uniform(size=size)
    values.tofile(Path(folder, "normal"))
    fractions.tofile(Path(folder, "uniform"))
    chunks, length, side = math.ceil(size / 4), size // WIDTH, 2 * (math.isqrt(size) // 2)

    def tall(*rest: int) -> Any:
        shaped = values.reshape(-1, *rest)
        return da.from_array(shaped, chunks=(math.ceil(len(shaped) / 4), *rest))

    def below(limit: float, count: int) -> Any:
        return (fractions[:count] * limit).astype("int32")

    x, u = da.from_array(values, chunks=chunks), da.from_array(fractions, chunks=chunks)
    s = da.from_array(values[: side * side].reshape(side, side), chunks=side // 2)
    x, u, m, narrow, cube, s = dask.persist(x, u, tall(WIDTH), tall(4), tall(10, 20), s.map_blocks(np.copy))
    x32, abs32, s32, k, i, above, gaps, definite, mask = dask.persist(
        *(array.astype("float32") for array in (x, u, s)),
        (u * 1000).astype("int64"),
        (x * 1e8).astype("int32"),
        u + 1,
        da.where(m > 2, np.nan, m),
        s + s.T + da.eye(side) * (4 * side),
        x > 0,
    )
    places, rows, columns, picks = below(size, size // 10), below(length, length), below(WIDTH, 50), below(1e4, 1000)
    some = values[:1000]
    random = da.random.default_rng()
    return {
        **calls(ANYWHERE, "", x),
        **calls(ANYWHERE, " float32", x32),
        **calls(ON_FRACTIONS, "", u),
        **calls(ON_FRACTIONS, " float32", abs32),
        **calls("arccosh", "", above),
        **calls(OF_TWO, "", x, u),
        **calls(OF_TWO, " float32", x32, abs32),
        **calls(ALONG_AXES, " flat", x, axis=0),
        **calls(f"{ALONG_AXES} {IN_LANES}", " axis 0", m, axis=0),
        **calls(f"{ALONG_AXES} {IN_LANES}", " axis 1", m, axis=1),
        **calls("nanmean nanmedian", " with gaps", gaps, axis=0),
        "fromArray": lambda: da.from_array(values, chunks=chunks),
        "arange": lambda: da.arange(size, chunks=chunks),
        "linspace": lambda: da.linspace(0, 1, size, chunks=chunks),
        "full": lambda: da.full(size, 1.5, chunks=chunks) + 1,
        "eye": lambda: da.eye(side) + 1,
        "random uniform": lambda: random.uniform(size=size, chunks=chunks),
        "random normal": lambda: random.normal(size=size, chunks=chunks),
        "random exponential": lambda: random.exponential(size=size, chunks=chunks),
        "random poisson": lambda: random.poisson(7, size=size, chunks=chunks),
        "random binomial": lambda: random.binomial(40, 0.3, size=size, chunks=chunks),
        "random randint": lambda: random.integers(10**9, size=size, chunks=chunks),
        "random choice": lambda: random.choice(1000, size=size, chunks=chunks),
        "random permutation": lambda: random.permutation(x),
        "power": lambda: u**x,
        "power 3": lambda: x**3,
        "power int": lambda: k**3,
        "power float32": lambda: abs32**x32,
        "add int32": lambda: i + i,
        "mul int64": lambda: k * k,
        "floordiv int": lambda: k // 7,
        "mod int32": lambda: i % 7,
        "leftShift": lambda: i << 3,
        "rightShift": lambda: k >> 3,
        "and": lambda: mask & ~mask,
        "where": lambda: da.where(mask, x, u),
        "clip": lambda: x.clip(-1, 1),
        "round 2": lambda: x.round(2),
        "astype float32": lambda: x.astype("float32"),
        "astype int32": lambda: x.astype("int32"),
        "astype int to float32": lambda: i.astype("float32"),
        "astype bool to int32": lambda: mask.astype("int32"),
        "isin few": lambda: da.isin(k, [3, 50, 700]),
        "isin many": lambda: da.isin(k, picks),
        "isin floats": lambda: da.isin(x, some),
        "broadcast row": lambda: m - m[0],
        "broadcast column": lambda: m - m[:, :1],
        "broadcast narrow": lambda: narrow - narrow[:, :1],
        "map": lambda: x.map_blocks(np.vectorize(lambda value: value * value + 1, otypes=[float])),
        "mapBlocks": lambda: x.map_blocks(lambda block: block * block + 1),
        "mapOverlap": lambda: s.map_overlap(lambda block: block + 1, depth=2, boundary="reflect"),
        "reduction": lambda: da.reduction(x, np.sum, np.sum, dtype=float),
        "slice": lambda: x[5:-5] + 1,
        "slice step": lambda: x[::3] + 1,
        "slice columns": lambda: m[:, 3:20] + 1,
        "slice column": lambda: m[:, 3] + 1,
        "take": lambda: x[places],
        "take rows": lambda: m[rows],
        "take columns": lambda: m[:, columns],
        "take points": lambda: m.vindex[rows, rows % WIDTH],
        "mask": lambda: x[mask],
        "mask matrix": lambda: m[m > 1],
        "mask rows": lambda: m[m[:, 0] > 0],
        "transpose": lambda: s.T + s,
        "transpose float32": lambda: s32.T + s32,
        "transpose tall": lambda: m.T + 1,
        "transpose cube": lambda: cube.transpose(2, 0, 1) + 1,
        "reshape": lambda: m.reshape(-1, 8, 25) + 1,
        "ravel": lambda: s.ravel() + 1,
        "broadcastTo": lambda: da.broadcast_to(m[0], m.shape) + 1,
        "rechunk": lambda: m.rechunk((-1, 20)),
        "rechunk narrow": lambda: narrow.rechunk((-1, 1)),
        "concatenate": lambda: da.concatenate([x, u]) + 1,
        "stack": lambda: da.stack([x, u], axis=1) + 1,
        "flip": lambda: da.flip(x) + 1,
        "roll": lambda: da.roll(x, 1000) + 1,
        "pad": lambda: da.pad(s, 3, mode="edge") + 1,
        "diff": lambda: da.diff(x),
        "sum int32": lambda: i.sum(),
        "sum bool": lambda: mask.sum(),
        "sum float32": lambda: abs32.sum(),
        "max int64": lambda: k.max(),
        "max float32": lambda: x32.max(),
        "std float32": lambda: x32.std(),
        "any": lambda: mask.any(),
        "all": lambda: mask.all(),
        "cumsum int": lambda: k.cumsum(axis=0),
        "sum narrow": lambda: narrow.sum(axis=1),
        "sum cube": lambda: cube.sum(axis=1),
        "median": lambda: da.median(x, axis=0),
        "quantile": lambda: da.quantile(x, [0.1, 0.5, 0.9], axis=0),
        "topk": lambda: x.topk(10),
        "topk 1000": lambda: x.topk(1000),
        "argtopk": lambda: x.argtopk(10),
        "topk rows": lambda: m.topk(5, axis=1),
        "topk columns": lambda: m.topk(5, axis=0),
        "sort": lambda: x.rechunk(-1).map_blocks(np.sort),
        "sort rows": lambda: m.map_blocks(np.sort),
        "sort int32": lambda: i.rechunk(-1).map_blocks(np.sort),
        "unique": lambda: da.unique(x),
        "unique int": lambda: da.unique(k),
        "bincount": lambda: da.bincount(k),
        "bincount weights": lambda: da.bincount(k, weights=u),
        "histogram": lambda: da.histogram(x, bins=50, range=(-3, 3))[0],
        "histogram edges": lambda: da.histogram(x, bins=EDGES)[0],
        "cov": lambda: da.cov(m, rowvar=False),
        "corrcoef": lambda: da.corrcoef(x, u),
        "dot": lambda: x.dot(u),
        "outer": lambda: da.outer(s[0], s[1]),
        "matmul vector": lambda: s @ s[0],
        "vector matmul": lambda: s[0] @ s,
        "norm": lambda: da.linalg.norm(x),
        "dense matmul": lambda: s @ s,
        "dense matmul float32": lambda: s32 @ s32,
        "dense tensordot": lambda: da.tensordot(m, m, axes=(0, 0)),
        "dense qr": lambda: abs(da.linalg.qr(m)[1]),
        "dense svd": lambda: da.linalg.svd(m)[1],
        "dense lstsq": lambda: da.linalg.lstsq(m, u[:length].rechunk(m.chunks[:1]))[0],
        "dense cholesky": lambda: da.linalg.cholesky(definite),
        "dense solve": lambda: da.linalg.solve(definite, s[0]),
        "dense inv": lambda: da.linalg.inv(definite),
        "skew": lambda: stats.skew(x),
        "kurtosis": lambda: stats.kurtosis(x),
        "moment": lambda: stats.moment(x, 5),
        "ttestInd": lambda: stats.ttest_ind(x, u)[0],
        "ttest1samp": lambda: stats.ttest_1samp(x, 0.1)[0],
        "ttestRel": lambda: stats.ttest_rel(x, u)[0],
        "chisquare": lambda: stats.chisquare(u)[0],
        "powerDivergence": lambda: stats.power_divergence(u, lambda_=0)[0],
        "fOneway": lambda: stats.f_oneway(x, u)[0],
        "skewtest": lambda: stats.skewtest(x)[0],
        "kurtosistest": lambda: stats.kurtosistest(x)[0],
        "normaltest": lambda: stats.normaltest(x)[0],
    }
