"""Times a suite's operations on Dask, and adds them to a JSON file: sweep.py REQUEST. See sweep.ts.

A suite's module has `operations(size, folder)`, which gives a function for each name, and `digest(result, name)`.
"""

import gc
import importlib
import json
import math
import re
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any


def best_times(build: Callable[[], Any], repeats: int, enough_ms: float) -> tuple[dict[str, Any], Any]:
    walls: list[float] = []
    cpus: list[float] = []
    while len(cpus) < repeats and sum(cpus) < enough_ms:
        result = None
        start, used = time.perf_counter(), time.process_time()
        result = build()
        if hasattr(result, "persist"):
            result = result.persist()
        walls.append(1000 * (time.perf_counter() - start))
        cpus.append(1000 * (time.process_time() - used))
    return {"wall": min(walls), "cpu": min(cpus)}, result


def main() -> None:
    warnings.simplefilter("ignore")
    request = json.loads(sys.argv[1])
    file = Path(request["file"])
    timings = json.loads(file.read_text())
    suite = importlib.import_module(f"sweep-{request['suite']}")
    operations = suite.operations(request["size"], request["folder"])
    gc.freeze()
    for name, build in operations.items():
        if name in timings or not re.search(request["pattern"], name):
            continue
        try:
            times, result = best_times(build, request["repeats"], request["enoughMs"])
            digest = [float(value) if math.isfinite(value) else None for value in suite.digest(result, name)]
        except Exception as error:
            print(f"{name}: Dask failed with {error!r:.200}", file=sys.stderr)
            continue
        timings[name] = {**times, "digest": digest}
        file.write_text(json.dumps(timings))


if __name__ == "__main__":
    main()
