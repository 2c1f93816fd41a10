"""Dask as the engine."""

# Parts of this module go to the workers by value, and its annotations must not take other modules along.
from __future__ import annotations

import asyncio
import itertools
import sys
import types
import uuid
import weakref
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import cloudpickle
import dask
from dask.task_spec import DataNode, Task, TaskRef
from distributed import Client, Reschedule, Scheduler, SchedulerPlugin, Worker, WorkerPlugin, as_completed, get_worker
from engine import Code, Graph, Handle, Node, Refusal, Report
from sidecars import Header, Value

CONNECT_SECONDS = 10
BATCH_SECONDS = 0.001
BUNDLED_READERS = 8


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


class Uninstaller(SchedulerPlugin):
    """Clears up when the client has left, which it may do without a word, as when its machine goes to sleep."""

    def __init__(self, name: str, client: str | None) -> None:
        self.name, self.client = name, client

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self.client:
            self.task = asyncio.create_task(self.uninstall(scheduler))

    async def uninstall(self, scheduler: Scheduler) -> None:
        try:
            await scheduler.unregister_worker_plugin(None, self.name)
        finally:
            scheduler.remove_plugin(self.name)
            # The scheduler keeps a topic's last events, and has no public way to drop them.
            scheduler._broker.truncate(self.name)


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


def pick(value: Value, buckets: list[int]) -> Value:
    return [value[bucket] for bucket in buckets]


def as_views(value: Value) -> Value:
    """Unlike the bytes in a graph, views can be watched, and Dask moves them without a copy."""
    return [(memoryview(head), memoryview(body), name) for head, body, name in value]


def end_sidecars(plugin: str, actor: int | None, dask_worker: Worker) -> None:
    installer: Any = dask_worker.plugins[plugin]
    installer.sidecars.end(actor)


cloudpickle.register_pickle_by_value(sys.modules[__name__])
# Inside a graph, Dask sends a function by value only if it cannot be found by its name.
run_task.__module__ = pick.__module__ = as_views.__module__ = "__main__"


@dataclass
class Bundle:
    """Buckets of one block that travel together, and the tasks that read them."""

    key: str
    buckets: list[int] = field(default_factory=list)
    readers: list[Any] = field(default_factory=list)


class DaskGraph:
    """Dask has no task with several outputs, so tasks pick the buckets of a shuffle from their blocks.

    Buckets whose readers are meant for one thread are picked together, or there would be inputs times outputs tasks.
    """

    def __init__(self, plugin: str, graph: Graph, slots: list[str]) -> None:
        """The slots are a worker's address for each thread. Without any, no task is meant for a certain one."""
        self.plugin, self.nodes, self.slots = plugin, graph.nodes, slots
        self.token = uuid.uuid4().hex
        self.keys = [self.key_of(at, node) for at, node in enumerate(self.nodes)]
        self.tasks: dict[Any, Task] = {}
        # By the block's node, and the readers' name and slot. Only the last of each list may have room.
        self.bundles: defaultdict[tuple[int, str, int], list[Bundle]] = defaultdict(list)
        turns: defaultdict[str, Iterator[int]] = defaultdict(itertools.count)
        turn_of: dict[Any, int] = {}
        ranks = {key: node.rank for key, node in zip(self.keys, self.nodes, strict=True) if node.rank is not None}
        for key, node in zip(self.keys, self.nodes, strict=True):
            if node.task is not None:
                turn_of[key] = next(turns[node.name])
                self.add_task(key, node, node.task, turn_of[key] % len(slots) if slots else turn_of[key])
            elif node.value is not None:
                self.tasks[key] = Task(key, as_views, DataNode(None, node.value))
        for (block, _, _), bundles in self.bundles.items():
            for bundle in bundles:
                buckets = DataNode(None, bundle.buckets)
                self.tasks[bundle.key] = Task(bundle.key, pick, TaskRef(self.keys[block]), buckets)
                if len(bundle.readers) > 1:
                    ranks |= {reader: turn_of[reader] for reader in bundle.readers}
        self.hints = defaultdict(list, {key: [slots[rank % len(slots)]] for key, rank in ranks.items() if slots})

    def key_of(self, at: int, node: Node) -> Any:
        return (f"{node.name}-{self.token}", at) if node.held is None else node.held.key

    def add_task(self, key: Any, node: Node, task: Header, slot: int) -> None:
        inputs, firsts = [self.keys[at] for at in node.inputs], [0] * len(node.inputs)
        for position, at in enumerate(node.inputs):
            if buckets := self.nodes[at].buckets:
                bundle = self.bundle_for(key, self.bundles[self.nodes[at].inputs[0], node.name, slot], at)
                inputs[position], firsts[position] = bundle.key, len(bundle.buckets)
                bundle.buckets += buckets
        pieces = [(position, firsts[position] + piece) for position, piece in task["pieces"]]
        described = DataNode(None, task | {"pieces": pieces})
        self.tasks[key] = Task(key, run_task, self.plugin, DataNode(None, key), described, *map(TaskRef, inputs))

    def bundle_for(self, reader: Any, bundles: list[Bundle], at: int) -> Bundle:
        if not bundles or len(bundles[-1].readers) == BUNDLED_READERS:
            # A bucket must be picked where its block is. Dask neither steals a task of this name, nor takes one that
            # is alone in its group for a root, which it would send anywhere.
            bundles.append(Bundle(f"split-shuffle-{self.token}-{at}"))
        bundles[-1].readers.append(reader)
        return bundles[-1]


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
        self.comm = self.client.scheduler_comm
        # A graph would otherwise wait up to 10 ms behind the message that released the last one's results.
        self.comm.interval = BATCH_SECONDS
        self.report = report
        self.homes: dict[int, str] = {}

    def install(self, code: Code) -> None:
        self.name = code.module
        self.client.register_plugin(Uninstaller(self.name, self.client.id), name=self.name)
        self.client.register_plugin(Installer(code), name=self.name)
        self.client.subscribe_topic(self.name, lambda event: self.report(event[1]))

    def workers(self) -> dict[str, Any]:
        return self.client.scheduler_info(n_workers=-1)["workers"]

    def describe(self) -> Header:
        workers = [
            {
                "name": address,
                "threads": worker["nthreads"],
                "memory": worker["metrics"].get("managed_bytes", 0),
                "memoryLimit": worker["memory_limit"] or 0,
                "resources": worker["resources"],
            }
            for address, worker in sorted(self.workers().items())
        ]
        return {"workers": workers, "dashboard": self.client.dashboard_link}

    def is_lost(self) -> bool:
        """Dask would connect again by itself, but the code and the blocks are gone by then."""
        return self.comm.closed()

    def start(self, graph: Graph) -> DaskRun:
        built = DaskGraph(self.name, graph, self.slots_for(graph))
        keys = [built.keys[at] for at in graph.outputs]
        wanted = [key for key in keys if key in built.tasks]
        placement: dict[str, Any] = {}
        if graph.actor is not None:
            placement = {"workers": [self.home_of(graph.actor)]}
        elif built.hints:
            placement = {"workers": built.hints.__getitem__, "allow_other_workers": True}
        with dask.annotate(**placement):
            futures = self.client.get(built.tasks, wanted, sync=False, resources=graph.resources or None)
        made = dict(zip(wanted, futures, strict=True))
        outputs = [made.get(key, graph.nodes[at].held) for key, at in zip(keys, graph.outputs, strict=True)]
        return DaskRun(self.client, outputs, futures)

    def slots_for(self, graph: Graph) -> list[str]:
        """The workers take turns, so that a few ranks are spread over them."""
        if graph.resources or all(node.rank is None and not node.buckets for node in graph.nodes):
            return []
        workers = self.workers().items()
        slots = sorted((thread, address) for address, worker in workers for thread in range(worker["nthreads"]))
        return [address for _, address in slots]

    def home_of(self, actor: int) -> str:
        """If its worker has left, the actor's call goes to another, where it fails with a clear message."""
        addresses = sorted(self.workers())
        if not addresses:
            raise Refusal("The cluster has no worker for an actor to live on. Start one first.")
        if self.homes.get(actor) not in addresses:
            self.homes[actor] = addresses[actor % len(addresses)]
        return self.homes[actor]

    def fetch(self, handles: list[Handle]) -> list[Value]:
        return self.client.gather(handles)

    def end_sidecars(self, actor: int | None) -> None:
        self.client.run(end_sidecars, self.name, actor, on_error="ignore")

    def close(self) -> None:
        self.client.close()
