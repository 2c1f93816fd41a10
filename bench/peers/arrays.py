"""The array workloads and their variants, as Dask runs them. arrays.ts has the same ones, by the same names."""

from collections.abc import Callable
from typing import Any

DEFAULT_CHUNK_BYTES = 2**27


def dask_arrays(group: str, name: str, scale: float) -> Callable[[], Any]:
    import dask
    import dask.array as da

    dtype = "float32" if group.endswith("-float32") else "float64"
    is_turned = group.endswith("-turned")
    axis = 1 if is_turned else 0
    random = da.random.default_rng()

    def chunks(best: Any = "auto") -> Any:
        return f"{DEFAULT_CHUNK_BYTES // 100}B" if group.endswith("-small") else best

    def uniform(size: Any, best: Any = "auto") -> Any:
        return random.random(size=size, dtype=dtype, chunks=chunks(best))

    def randint_mean() -> Any:
        integers = "int32" if dtype == "float32" else "int64"
        return (random.integers(0, 100, round(5e8 * scale), dtype=integers, chunks=chunks()) + 1 + 2 + 3).mean()

    if name == "uniform max":
        return lambda: uniform((round(3e6 * scale), 100)).max(axis=axis).max().compute()
    if name == "randint mean":
        return lambda: randint_mean().compute()
    if name == "exp mean":
        num = round(1e8 * scale)
        return lambda: da.exp(-(da.linspace(0, 1, num, dtype=dtype, chunks=chunks()) ** 2)).mean().compute()
    if name == "persisted sum":
        a, b, c, d = dask.persist(*(uniform(round(4e7 * scale), "32MiB") for _ in range(4)))
        return lambda: (a + b + c * d).sum().compute()
    if name == "transposed":
        s = uniform((round(6000 * scale**0.5),) * 2, 1500).persist()
        return lambda: (s * s.T).sum(axis=1 - axis).max().compute()
    if name == "product":
        a, b = dask.persist(*(uniform((round(3000 * scale ** (1 / 3)),) * 2) for _ in range(2)))
        return lambda: ((a.T if is_turned else a) @ b).mean().compute()
    x = uniform((round(2e5 * scale), 200), ("32MiB", -1)).persist()
    return lambda: ((x - x.mean(axis=axis, keepdims=True)) / x.std(axis=axis, keepdims=True)).max().compute()
