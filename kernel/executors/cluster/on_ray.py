"""Ray as the engine."""

# Parts of this module go to the workers by value, and its annotations must not take other modules along.
from __future__ import annotations

import pickle
import sys
import types
import uuid
from functools import partial
from typing import Any

import ray
from engine import Code, Graph, Handle, Report
from ray.experimental import internal_kv as kv
from sidecars import Header, Value

# Ray's own, which are no use to a task that asks by name.
BUILT_IN_RESOURCES = ("CPU", "memory", "object_store_memory", "node:")


def run_task(name: str, code: list[Handle], task: Header, *values: Value) -> tuple[Header, Value]:
    """The code is in a list so that Ray does not fetch it for every task."""
    if name not in sys.modules:
        source, archive = ray.get(code[0])
        module = types.ModuleType(name)
        exec(source, module.__dict__)
        module.__dict__["instance"] = module.Sidecars(archive)
        sys.modules[name] = module
    report, result = sys.modules[name].instance.run(task, values, partial(kv._internal_kv_exists, task["cancelled"]))
    return report, shareable(result)


def shareable(value: Value) -> Value:
    """Such blobs are read from Ray's object store without a copy."""
    return [pickle.PickleBuffer(blob) for blob in value]


def pick(value: Value, bucket: int) -> Value:
    return shareable([value[bucket]])


class Host:
    """The process of an actor."""

    def run(self, *args: Any) -> tuple[Header, Value]:
        return run_task(*args)


ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])


class RayRun:
    def __init__(self, flag: str, reports: list[Handle], outputs: list[Handle], report: Report) -> None:
        self.flag, self.pending, self.outputs, self.report = flag, reports, outputs, report

    def wait(self) -> list[Handle]:
        while self.pending:
            ray.wait(self.pending, fetch_local=False)
            ended, pending = ray.wait(self.pending, num_returns=len(self.pending), timeout=0, fetch_local=False)
            try:
                reports = ray.get(ended)
            except ray.exceptions.RayTaskError as error:
                raise root_of(error) from None
            self.pending = pending
            for report in reports:
                self.report(report)
        return self.outputs

    def cancel(self) -> None:
        """Tasks look for this key before and while they run. ray.cancel can crash the driver if a task just starts."""
        kv._internal_kv_put(self.flag, b"")


def root_of(error: BaseException) -> BaseException:
    while isinstance(error, ray.exceptions.RayTaskError):
        error = error.cause
    return error


class RayEngine:
    def __init__(self, address: str, code: Code, report: Report) -> None:
        context = ray.init(address=address.removeprefix("ray://"), log_to_driver=False, logging_level="error")
        self.dashboard = context.dashboard_url and f"http://{context.dashboard_url}"
        self.setting = (code.module, [ray.put((code.source, code.archive))])
        self.report = report
        self.run_task: Any = ray.remote(run_task)
        self.pick: Any = ray.remote(num_cpus=0)(pick)
        self.host = ray.remote(num_cpus=0)(Host)
        self.hosts: dict[int, Any] = {}

    def describe(self) -> Header:
        resources = ray.cluster_resources()
        named = {name: amount for name, amount in resources.items() if not name.startswith(BUILT_IN_RESOURCES)}
        return {"workers": int(resources.get("CPU", 0)), "resources": named, "dashboard": self.dashboard or None}

    def start(self, graph: Graph) -> RayRun:
        resources = dict(graph.resources)
        needs = {"num_gpus": resources.pop("GPU", 0), "resources": resources}
        flag = f"{self.setting[0]}/{uuid.uuid4().hex}"
        refs: list[Handle] = []
        reports = []
        for node in graph.nodes:
            inputs = [refs[at] for at in node.inputs]
            if node.task is not None:
                if graph.actor is None:
                    method = self.run_task.options(name=node.task["name"], num_returns=2, **needs)
                else:
                    method = self.host_of(graph.actor).run.options(name=node.task["name"], num_returns=2)
                report, ref = method.remote(*self.setting, {**node.task, "cancelled": flag}, *inputs)
                reports.append(report)
                refs.append(ref)
            elif node.bucket is not None:
                refs.append(self.pick.remote(*inputs, node.bucket))
            else:
                refs.append(node.held if node.value is None else ray.put(shareable(node.value)))
        return RayRun(flag, reports, [refs[at] for at in graph.outputs], self.report)

    def host_of(self, actor: int) -> Any:
        if actor not in self.hosts:
            self.hosts[actor] = self.host.remote()
        return self.hosts[actor]

    def fetch(self, handles: list[Handle]) -> list[Value]:
        return ray.get(handles)

    def end_sidecars(self, actor: int | None) -> None:
        """Ray's workers cannot be addressed, so only an actor's sidecar ends before the client does."""
        if actor in self.hosts:
            ray.kill(self.hosts.pop(actor))

    def close(self) -> None:
        kv._internal_kv_del(self.setting[0], del_by_prefix=True)
        ray.shutdown()
