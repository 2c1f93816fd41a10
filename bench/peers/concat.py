"""Concatenates the frames that Ray's tasks return: concat.py ROWS COLUMNS COPIES REPEATS. See concat.ts."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


def keep_ray_on_loopback(folder: str) -> None:
    # Without this file, Ray asks cloud metadata servers where it is.
    Path(folder, "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(
        HOME=folder,
        RAY_TMPDIR=folder,
        RAY_USAGE_STATS_ENABLED="0",
        RAY_USAGE_STATS_REPORT_URL="disabled",
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        AWS_EC2_METADATA_DISABLED="true",
    )


def best_time(frame: pd.DataFrame, copies: int, repeats: int) -> dict[str, float]:
    import ray
    from ray.cluster_utils import Cluster

    # Ray does best on one node, whose object store has room for every result.
    room = int(1.1 * frame.to_numpy().nbytes * (copies + 2))
    node = {"node_ip_address": "127.0.0.1", "resources": {"TPU": 0}, "num_gpus": 0, "include_dashboard": False}
    sizes = {"num_cpus": os.cpu_count(), "object_store_memory": room}
    cluster = Cluster(initialize_head=True, head_node_args=node | sizes)
    try:
        ray.init(address=cluster.address, _node_ip_address="127.0.0.1", log_to_driver=False)
        shared = ray.put(frame)
        give_back: Any = ray.remote(lambda given: given)
        times = []
        for _ in range(repeats):
            start = time.perf_counter()
            answer = pd.concat(ray.get([give_back.remote(shared) for _ in range(copies)]))[0].sum()
            times.append(1000 * (time.perf_counter() - start))
        return {"ms": min(times), "answer": int(answer)}
    finally:
        ray.shutdown()
        cluster.shutdown()


def main() -> None:
    rows, columns, copies, repeats = map(int, sys.argv[1:])
    # Ray prints, too.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    frame = pd.DataFrame(np.add.outer(np.arange(rows), np.arange(columns)) % 100)
    with tempfile.TemporaryDirectory(prefix="dts-") as folder:
        keep_ray_on_loopback(folder)
        print(json.dumps(best_time(frame, copies, repeats)), file=answers, flush=True)


if __name__ == "__main__":
    main()
