"""Ray as the engine."""

# Parts of this module go to the workers by value, and its annotations must not take other modules along.
from __future__ import annotations

import json
import pickle
import sys
import time
import types
import uuid
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from itertools import count
from operator import itemgetter
from typing import Any, NamedTuple

import ray
from engine import Code, Graph, Handle, Report
from ray._private.state import available_resources_per_node
from ray.experimental import internal_kv as kv
from sidecars import Header, Value

# Ray's own, which are no use to a task that asks by name.
BUILT_IN_RESOURCES = ("CPU", "memory", "object_store_memory", "node:")

LOOK_SECONDS = 0.25
KEPT_ENDINGS = 64
"""A task tells its worker of this many leases that have ended. A sidecar drops the copies of older ones for room."""


class Runner:
    """One client's part of a worker process. Ray does not say when a value is freed, so copies last for a lease."""

    def __init__(self, name: str) -> None:
        # Waiting for an object would make Ray start another worker process.
        source, archive = pickle.loads(kv._internal_kv_get(f"{name}/code"))
        module = types.ModuleType(name)
        exec(source, module.__dict__)
        self.sidecars, self.watcher = module.Sidecars(archive), module.Watcher
        self.copies: defaultdict[int | None, set[str]] = defaultdict(set)

    def run(self, task: Header, values: tuple[Value, ...]) -> tuple[Header, Value]:
        self.end(task["ended"])
        own_lease, *input_leases = task["leases"]
        try:
            for lease, value in zip(input_leases, values, strict=True):
                self.note(lease, value)
            watcher = self.watcher(
                lambda: kv._internal_kv_exists(f"{task['topic']}/cancelled"),
                lambda start: kv._internal_kv_put(f"{task['topic']}/started/{json.dumps(start)}", b""),
            )
            report, result = self.sidecars.run(task, values, watcher)
            self.note(own_lease, result)
            return report, result
        finally:
            self.end([None])

    def note(self, lease: int | None, value: Value) -> None:
        for _, _, name in value:
            if name is not None:
                self.copies[lease].add(name)

    def end(self, leases: Iterable[int | None]) -> None:
        for lease in leases:
            for name in self.copies.pop(lease, ()):
                self.sidecars.forget(name)


def run_task(name: str, task: Header, *values: Value) -> tuple[Any, ...]:
    """Returns a report, and then the result, or each set of buckets that is asked for."""
    if name not in sys.modules:
        sys.modules[name] = Runner(name)  # type: ignore[assignment]
    report, result = sys.modules[name].run(task, values)
    return report, *([pick(result, buckets) for buckets in task["buckets"]] or [shareable(result)])


def shareable(value: Value) -> Value:
    """Such blobs are read from Ray's object store without a copy."""
    return [(pickle.PickleBuffer(head), pickle.PickleBuffer(body), name) for head, body, name in value]


def pick(value: Value, buckets: tuple[int, ...]) -> Value:
    return shareable([value[bucket] for bucket in buckets])


class Host:
    """The process of an actor."""

    def run(self, *args: Any) -> tuple[Any, ...]:
        return run_task(*args)


ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])


class Lease:
    """Sidecars may keep their copies of some values for as long as this can be reached."""

    ids = count()

    def __init__(self, ended: deque[int]) -> None:
        self.id, self.ended = next(self.ids), ended

    def __del__(self) -> None:
        self.ended.append(self.id)


class Held(NamedTuple):
    ref: Handle
    lease: Lease | None


def buckets_returned(graph: Graph) -> dict[int, list[tuple[int, ...]]]:
    """The sets of buckets that each task returns as objects of their own. An output stays whole, for later runs."""
    outputs = set(graph.outputs)
    buckets = defaultdict(set)
    for node in graph.nodes:
        if node.buckets and node.inputs[0] not in outputs:
            buckets[node.inputs[0]].add(node.buckets)
    return {at: sorted(read) for at, read in buckets.items()}


class RayRun:
    def __init__(self, topic: str, reports: list[Handle], outputs: list[Held], lease: Lease, report: Report) -> None:
        self.topic, self.pending, self.outputs, self.lease, self.report = topic, reports, outputs, lease, report

    def wait(self) -> list[Handle]:
        looked = time.monotonic()
        while self.pending:
            if time.monotonic() > looked + LOOK_SECONDS:
                looked = time.monotonic()
                self.report_starts()
            ray.wait(self.pending, timeout=LOOK_SECONDS, fetch_local=False)
            ended, pending = ray.wait(self.pending, num_returns=len(self.pending), timeout=0, fetch_local=False)
            try:
                reports = ray.get(ended)
            except ray.exceptions.RayTaskError as error:
                raise root_of(error) from None
            self.pending = pending
            for report in reports:
                self.report(report)
        return self.outputs

    def report_starts(self) -> None:
        prefix = f"{self.topic}/started/"
        for key in kv._internal_kv_list(prefix):
            kv._internal_kv_del(key)
            self.report(json.loads(key[len(prefix) :]))

    def cancel(self) -> None:
        """Tasks look for this key before and while they run. ray.cancel can crash the driver if a task just starts."""
        kv._internal_kv_put(f"{self.topic}/cancelled", b"")


def root_of(error: BaseException) -> BaseException:
    while isinstance(error, ray.exceptions.RayTaskError):
        error = error.cause
    return error


def describe_node(node: Header, free: dict[str, float]) -> Header:
    resources = node["Resources"]
    store = resources.get("object_store_memory", 0)
    return {
        "name": f"{node['NodeManagerAddress']}:{node['NodeManagerPort']}",
        "threads": int(resources.get("CPU", 0)),
        "memory": int(store - free.get("object_store_memory", 0)),
        "memoryLimit": int(store),
        "resources": {name: amount for name, amount in resources.items() if not name.startswith(BUILT_IN_RESOURCES)},
    }


class RayEngine:
    def __init__(self, address: str, report: Report) -> None:
        context = ray.init(address=address.removeprefix("ray://"), log_to_driver=False, logging_level="error")
        self.dashboard = context.dashboard_url and f"http://{context.dashboard_url}"
        self.ended: deque[int] = deque(maxlen=KEPT_ENDINGS)
        self.report = report
        self.run_task: Any = ray.remote(run_task)
        self.pick: Any = ray.remote(pick)
        self.host = ray.remote(num_cpus=0)(Host)
        self.hosts: dict[int, Any] = {}

    def install(self, code: Code) -> None:
        self.name = code.module
        kv._internal_kv_put(f"{self.name}/code", pickle.dumps((code.source, code.archive)))

    def describe(self) -> Header:
        free = available_resources_per_node()
        workers = [describe_node(node, free[node["NodeID"]]) for node in ray.nodes() if node["NodeID"] in free]
        return {"workers": sorted(workers, key=itemgetter("name")), "dashboard": self.dashboard or None}

    def is_lost(self) -> bool:
        """Ray ends this process itself."""
        return False

    def start(self, graph: Graph) -> RayRun:
        resources = dict(graph.resources)
        needs = {"num_gpus": resources.pop("GPU", 0), "resources": resources}
        topic = f"{self.name}/{uuid.uuid4().hex}"
        common = {"topic": topic, "ended": list(self.ended)}
        for_run, for_outputs = Lease(self.ended), Lease(self.ended)
        outputs = set(graph.outputs)
        readers = Counter(at for node in graph.nodes for at in node.inputs)
        buckets = buckets_returned(graph)
        handles: list[Held] = []
        bucket_refs: dict[tuple[int, tuple[int, ...]], Handle] = {}
        reports = []
        for at, node in enumerate(graph.nodes):
            inputs = [handles[position] for position in node.inputs]
            lease = for_outputs if at in outputs else for_run if readers[at] > 1 else None
            if node.task is not None:
                own = buckets.get(at, [])
                leases = [each and each.id for each in (lease, *(held.lease for held in inputs))]
                options = {"name": node.task["name"], "num_returns": 1 + max(1, len(own))}
                if graph.actor is None:
                    method = self.run_task.options(**options, **needs)
                else:
                    method = self.host_of(graph.actor).run.options(**options)
                task = node.task | common | {"buckets": own, "leases": leases}
                report, *refs = method.remote(self.name, task, *(each.ref for each in inputs))
                reports.append(report)
                bucket_refs.update(zip(((at, each) for each in own), refs, strict=False))
                handles.append(Held(refs[0], lease))
            elif node.buckets:
                ref = bucket_refs.get((node.inputs[0], node.buckets)) or self.pick.remote(inputs[0].ref, node.buckets)
                handles.append(Held(ref, None))
            else:
                handles.append(node.held if node.value is None else Held(ray.put(shareable(node.value)), lease))
        return RayRun(topic, reports, [handles[at] for at in graph.outputs], for_run, self.report)

    def host_of(self, actor: int) -> Any:
        if actor not in self.hosts:
            self.hosts[actor] = self.host.remote()
        return self.hosts[actor]

    def fetch(self, handles: list[Handle]) -> list[Value]:
        return ray.get([handle.ref for handle in handles])

    def end_sidecars(self, actor: int | None) -> None:
        """Ray's workers cannot be addressed, so only an actor's sidecar ends before the client does."""
        if actor in self.hosts:
            ray.kill(self.hosts.pop(actor))

    def close(self) -> None:
        kv._internal_kv_del(self.name, del_by_prefix=True)
        ray.shutdown()
