"""Dask as the engine."""

# Parts of this module go to the workers by value, and its annotations must not take other modules along.
from __future__ import annotations

import sys
import types
import uuid
import weakref
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any

import cloudpickle
import dask
from dask.task_spec import DataNode, Task, TaskRef
from distributed import Client, Reschedule, Scheduler, Worker, WorkerPlugin, as_completed, get_worker
from engine import Code, Graph, Handle, Node, Report
from sidecars import Header, Value

CONNECT_SECONDS = 10
BATCH_SECONDS = 0.001


class Installer(WorkerPlugin):
    def __init__(self, code: Code) -> None:
        self.module, self.source, self.archive = code.module, code.source, code.archive

    def setup(self, worker: Worker) -> None:
        module = types.ModuleType(self.module)
        exec(self.source, module.__dict__)
        self.sidecars = module.Sidecars(self.archive, worker.state.nthreads, worker.memory_manager.memory_limit or 0)
        self.cancelled, self.watcher = module.Cancelled, module.Watcher
        self.watched: set[str] = set()

    def watch(self, value: Value) -> None:
        """A sidecar's copy lasts until the worker releases or spills the original."""
        for head, _, name in value:
            if name is not None and name not in self.watched:
                self.watched.add(name)
                weakref.finalize(head, self.forget, name)

    def forget(self, name: str) -> None:
        self.watched.discard(name)
        self.sidecars.forget(name)

    def teardown(self, worker: Worker) -> None:
        self.sidecars.close()


def run_task(plugin: str, key: Any, task: Header, *values: Value) -> Value:
    worker = get_worker()
    # Dask never interrupts a task. It only marks one that nobody wants any more.
    state = worker.state.tasks[key]
    installer: Any = worker.plugins[plugin]
    for value in values:
        installer.watch(value)
    watcher = installer.watcher(lambda: state.state == "cancelled", lambda start: worker.log_event(plugin, start))
    try:
        report, result = installer.sidecars.run(task, values, watcher)
    except installer.cancelled:
        # If it is wanted again, or this worker is closing, that is no failure.
        raise Reschedule from None
    installer.watch(result)
    worker.log_event(plugin, report)
    return result


def pick(value: Value, bucket: int) -> Value:
    return [value[bucket]]


def as_views(value: Value) -> Value:
    """Unlike the bytes in a graph, views can be watched, and Dask moves them without a copy."""
    return [(memoryview(head), memoryview(body), name) for head, body, name in value]


def drop_reports(topic: str, dask_scheduler: Scheduler) -> None:
    dask_scheduler._broker.truncate(topic)


def end_sidecars(plugin: str, actor: int | None, dask_worker: Worker) -> None:
    installer: Any = dask_worker.plugins[plugin]
    installer.sidecars.end(actor)


cloudpickle.register_pickle_by_value(sys.modules[__name__])
# Inside a graph, Dask sends a function by value only if it cannot be found by its name.
run_task.__module__ = pick.__module__ = as_views.__module__ = "__main__"


def key_of(node: Node, token: str, at: int) -> Any:
    if node.held is not None:
        return node.held.key
    if node.bucket is not None:
        # A bucket must be picked where its block is. Dask neither steals a task of this name, nor takes one that is
        # alone in its group for a root, which it would send anywhere.
        return f"split-shuffle-{token}{at:x}"
    return f"{node.name}-{token}", at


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
    def __init__(self, address: str, report: Report) -> None:
        self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="dask-ts")
        # A graph would otherwise wait up to 10 ms behind the message that released the last one's results.
        self.client.scheduler_comm.interval = BATCH_SECONDS
        self.report = report
        self.homes: dict[int, str] = {}

    def install(self, code: Code) -> None:
        self.name = code.module
        self.client.register_plugin(Installer(code), name=self.name)
        self.client.subscribe_topic(self.name, lambda event: self.report(event[1]))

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
        keys = [key_of(node, token, at) for at, node in enumerate(graph.nodes)]
        tasks: dict[Any, Task] = {}
        for key, node in zip(keys, graph.nodes, strict=True):
            inputs = [TaskRef(keys[at]) for at in node.inputs]
            if node.task is not None:
                tasks[key] = Task(key, run_task, self.name, DataNode(None, key), DataNode(None, node.task), *inputs)
            elif node.bucket is not None:
                tasks[key] = Task(key, pick, *inputs, node.bucket)
            elif node.value is not None:
                tasks[key] = Task(key, as_views, DataNode(None, node.value))
        wanted = [keys[at] for at in graph.outputs if keys[at] in tasks]
        with dask.annotate(**self.placement(graph, keys)):
            futures = self.client.get(tasks, wanted, sync=False, resources=graph.resources or None)
        made = dict(zip(wanted, futures, strict=True))
        return DaskRun(self.client, [made.get(keys[at], graph.nodes[at].held) for at in graph.outputs], futures)

    def placement(self, graph: Graph, keys: list[Any]) -> dict[str, Any]:
        if graph.actor is not None:
            return {"workers": [self.home_of(graph.actor)]}
        ranks = {key: node.rank for key, node in zip(keys, graph.nodes, strict=True) if node.rank is not None}
        workers = sorted(self.workers().items()) if ranks and not graph.resources else []
        slots = sorted((thread, address) for address, worker in workers for thread in range(worker["nthreads"]))
        if not slots:
            return {}
        hints = defaultdict(list, {key: [slots[rank % len(slots)][1]] for key, rank in ranks.items()})
        return {"workers": hints.__getitem__, "allow_other_workers": True}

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
            # The scheduler keeps a topic's last events, and has no public way to drop them.
            with suppress(Exception):
                self.client.run_on_scheduler(drop_reports, self.name)
        self.client.close()
