"""Dask as the engine."""

# Parts of this module go to the workers by value, and its annotations must not take other modules along.
from __future__ import annotations

import sys
import types
import uuid
from collections import Counter
from typing import Any

import cloudpickle
from dask.task_spec import DataNode, Task, TaskRef
from distributed import Client, Worker, WorkerPlugin, as_completed, get_worker
from engine import Code, Graph, Handle, Report
from sidecars import Header, Value

CONNECT_SECONDS = 10


class Installer(WorkerPlugin):
    """Brings the code to each worker, also to those that join later."""

    def __init__(self, code: Code) -> None:
        self.module, self.source, self.archive = code.module, code.source, code.archive

    def setup(self, worker: Worker) -> None:
        module = types.ModuleType(self.module)
        exec(self.source, module.__dict__)
        self.sidecars = module.Sidecars(self.archive)

    def teardown(self, worker: Worker) -> None:
        self.sidecars.close()


def run_task(plugin: str, key: Any, task: Header, *values: Value) -> Value:
    worker = get_worker()
    # Dask never interrupts a task. It only marks one that nobody wants any more.
    state = worker.state.tasks[key]
    installer: Any = worker.plugins[plugin]
    report, result = installer.sidecars.run(task, values, lambda: state.state == "cancelled")
    worker.log_event(plugin, report)
    return result


def pick(value: Value, bucket: int) -> Value:
    return [value[bucket]]


def end_sidecars(plugin: str, actor: int | None, dask_worker: Worker) -> None:
    installer: Any = dask_worker.plugins[plugin]
    installer.sidecars.end(actor)


cloudpickle.register_pickle_by_value(sys.modules[__name__])
# Inside a graph, Dask sends a function by value only if it cannot be found by its name.
run_task.__module__ = pick.__module__ = "__main__"


class DaskRun:
    def __init__(self, client: Client, outputs: list[Handle], own: list[Handle]) -> None:
        self.client, self.outputs, self.own = client, outputs, own

    def wait(self) -> list[Handle]:
        for future in as_completed(self.own, loop=self.client.loop):
            if future.status != "finished":
                future.result()
        return self.outputs

    def cancel(self) -> None:
        self.client.cancel(self.own)


class DaskEngine:
    def __init__(self, address: str, code: Code, report: Report) -> None:
        self.name = code.module
        self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="dask-ts")
        self.client.register_plugin(Installer(code), name=self.name)
        self.client.subscribe_topic(self.name, lambda event: report(event[1]))
        self.homes: dict[int, str] = {}

    def workers(self) -> dict[str, Any]:
        return self.client.scheduler_info(n_workers=-1)["workers"]

    def describe(self) -> Header:
        workers = self.workers().values()
        resources: Counter[str] = Counter()
        for worker in workers:
            resources.update(worker["resources"])
        threads = sum(worker["nthreads"] for worker in workers)
        return {"workers": threads, "resources": resources, "dashboard": self.client.dashboard_link}

    def start(self, graph: Graph) -> DaskRun:
        token = uuid.uuid4().hex
        keys = [
            node.held.key if node.held is not None else (f"{node.name}-{token}", at)
            for at, node in enumerate(graph.nodes)
        ]
        tasks: dict[Any, Task | DataNode] = {}
        for key, node in zip(keys, graph.nodes, strict=True):
            inputs = [TaskRef(keys[at]) for at in node.inputs]
            if node.task is not None:
                tasks[key] = Task(key, run_task, self.name, DataNode(None, key), DataNode(None, node.task), *inputs)
            elif node.bucket is not None:
                tasks[key] = Task(key, pick, *inputs, node.bucket)
            elif node.value is not None:
                tasks[key] = DataNode(key, node.value)
        wanted = [keys[at] for at in graph.outputs if keys[at] in tasks]
        home = None if graph.actor is None else [self.home_of(graph.actor)]
        futures = self.client.get(tasks, wanted, sync=False, resources=graph.resources or None, workers=home)
        made = dict(zip(wanted, futures, strict=True))
        return DaskRun(self.client, [made.get(keys[at], graph.nodes[at].held) for at in graph.outputs], futures)

    def home_of(self, actor: int) -> str:
        """If its worker has left, the actor's call goes to another, where it fails with a clear message."""
        addresses = sorted(self.workers())
        if self.homes.get(actor) not in addresses:
            self.homes[actor] = addresses[actor % len(addresses)]
        return self.homes[actor]

    def fetch(self, handles: list[Handle]) -> list[Value]:
        return self.client.gather(handles)

    def end_sidecars(self, actor: int | None) -> None:
        self.client.run(end_sidecars, self.name, actor, on_error="ignore")

    def close(self) -> None:
        if self.client.status == "running":
            self.client.unregister_worker_plugin(self.name)
        self.client.close()
