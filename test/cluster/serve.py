"""A cluster of two workers that contacts nothing outside: serve.py dask|dask-apart|ray FOLDER THREADS PORT.

It prints its address. Each line on its standard input names a method of `Started`, whose result is printed as JSON.
The end of that input ends the cluster.
With dask-apart, the scheduler and each worker have a network namespace of their own. That needs isolated.sh.
Dask's scheduler listens at PORT, its workers have THREADS threads each, and they use TLS if Dask is set to require it.
"""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import count, repeat
from pathlib import Path
from typing import Any, NamedTuple

LOOPBACK = "127.0.0.1"
SUBNET = "10.77.0"
Host = tuple[str, list[str]]
"""An address, and the words that run a command there."""


class Started(NamedTuple):
    address: str
    kill_worker: Callable[[], object]
    task_names: Callable[[], list[str]]
    """From the records that the engine's dashboard draws."""
    leftovers: Callable[[], list[str]]
    """What the engine still keeps of our clients' code."""


def hosts_apart() -> Iterator[Host]:
    """Joins new namespaces by a bridge in this one."""
    if "DASK_TS_ISOLATED" not in os.environ:
        raise SystemExit("dask-apart must run under isolated.sh, with the right to make namespaces.")
    commands = ["mkdir -p /run/netns", "mount -t tmpfs none /run/netns"]
    commands += ["ip link add hub up type bridge", f"ip addr add {SUBNET}.1/24 dev hub"]
    for number in count(2):
        name = f"host{number}"
        commands += [
            f"ip netns add {name}",
            f"ip link add {name} master hub up type veth peer eth0 netns {name}",
            f"ip -n {name} addr add {SUBNET}.{number}/24 dev eth0",
            f"ip -n {name} link set eth0 up",
            f"ip -n {name} link set lo up",
        ]
        while commands:
            subprocess.run(commands.pop(0).split(), check=True)
        yield f"{SUBNET}.{number}", ["ip", "netns", "exec", name]


def start_dask(folder: Path, stack: ExitStack, hosts: Iterator[Host]) -> Started:
    import dask
    from distributed import Client

    protocol = "tls" if dask.config.get("distributed.comm.require-encryption") else "tcp"

    def start(role: str, *args: str) -> subprocess.Popen[bytes]:
        host, prefix = next(hosts)
        quiet = ["--host", host, "--protocol", protocol, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]
        command = [sys.executable, "-m", "dask", role, "--scheduler-file", str(folder / "scheduler.json"), *quiet]
        process = subprocess.Popen([*prefix, *command, *args], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        stack.callback(process.wait)
        stack.callback(process.kill)
        return process

    start("scheduler", "--port", sys.argv[4])
    options = ["--nthreads", sys.argv[3], "--no-nanny", "--local-directory", str(folder)]
    workers = [start("worker", *options, "--resources", "licence=1"), start("worker", *options)]
    client = stack.enter_context(Client(scheduler_file=str(folder / "scheduler.json")))
    client.wait_for_workers(len(workers))

    def task_names(dask_scheduler: Any) -> list[str]:
        return list(dask_scheduler.task_prefixes)

    def leftovers(dask_scheduler: Any) -> list[str]:
        return [name for name in [*dask_scheduler.plugins, *dask_scheduler.worker_plugins] if "dask_ts" in name]

    ask = client.run_on_scheduler
    return Started(client.scheduler.address, workers[1].kill, lambda: ask(task_names), lambda: ask(leftovers))


def start_ray(folder: Path, stack: ExitStack) -> Started:
    from ray._raylet import GcsClient
    from ray.cluster_utils import Cluster
    from ray.core.generated.gcs_pb2 import TaskEvents

    node = {"node_ip_address": LOOPBACK, "num_cpus": 1, "num_gpus": 0, "object_store_memory": 2**31}
    head = {**node, "resources": {"TPU": 0, "licence": 1}, "include_dashboard": False}
    cluster = Cluster(initialize_head=True, head_node_args=head)
    stack.callback(cluster.shutdown)
    second = cluster.add_node(**node, resources={"TPU": 0})

    def task_names() -> list[str]:
        events = cluster.global_state._connect_and_get_accessor().get_task_events()
        return [TaskEvents.FromString(event).task_info.name for event in events]

    return Started(
        f"ray://{cluster.address}",
        lambda: cluster.remove_node(second, allow_graceful=False),
        task_names,
        lambda: [key.decode() for key in GcsClient(cluster.address).internal_kv_keys(b"dask_ts", None)],
    )


def main() -> None:
    engine, folder = sys.argv[1], Path(sys.argv[2])
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with ExitStack() as stack:
        hosts: Iterator[Host] = hosts_apart() if engine == "dask-apart" else repeat((LOOPBACK, []))
        started = start_ray(folder, stack) if engine == "ray" else start_dask(folder, stack, hosts)
        print(started.address, file=answers)
        for line in sys.stdin:
            print(json.dumps(getattr(started, line.strip())()), file=answers)


if __name__ == "__main__":
    main()
