"""A cluster of two workers that contacts nothing outside: serve.py dask|ray FOLDER.

It prints its address. A line on its standard input kills a worker, and the end of that input ends the cluster.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

LOOPBACK = "127.0.0.1"
Started = tuple[str, Callable[[], object]]


def start_dask(folder: Path, stack: ExitStack) -> Started:
    from distributed import Client

    def start(role: str, *args: str) -> subprocess.Popen[bytes]:
        quiet = ["--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]
        command = [sys.executable, "-m", "dask", role, "--scheduler-file", str(folder / "scheduler.json"), *quiet]
        process = subprocess.Popen([*command, *args], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        stack.callback(process.wait)
        stack.callback(process.kill)
        return process

    start("scheduler", "--port", "0")
    options = ["--nthreads", "1", "--no-nanny", "--local-directory", str(folder)]
    workers = [start("worker", *options, "--resources", "licence=1"), start("worker", *options)]
    with Client(scheduler_file=str(folder / "scheduler.json")) as client:
        client.wait_for_workers(len(workers))
        return client.scheduler.address, workers[1].kill


def start_ray(folder: Path, stack: ExitStack) -> Started:
    from ray.cluster_utils import Cluster

    node = {"node_ip_address": LOOPBACK, "num_cpus": 1, "num_gpus": 0, "object_store_memory": 2**30}
    head = {**node, "resources": {"TPU": 0, "licence": 1}, "include_dashboard": False}
    cluster = Cluster(initialize_head=True, head_node_args=head)
    stack.callback(cluster.shutdown)
    second = cluster.add_node(**node, resources={"TPU": 0})
    return f"ray://{cluster.address}", lambda: cluster.remove_node(second, allow_graceful=False)


def main() -> None:
    engine, folder = sys.argv[1], Path(sys.argv[2])
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with ExitStack() as stack:
        address, kill_worker = (start_ray if engine == "ray" else start_dask)(folder, stack)
        print(address, file=answers)
        for _ in sys.stdin:
            kill_worker()
            print("killed", file=answers)


if __name__ == "__main__":
    main()
