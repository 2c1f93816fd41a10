"""What the driver asks of Dask and of Ray."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from sidecars import Header, Value

Handle = Any
"""The engine's reference to a value, which it frees when the last one is dropped."""
Report = Callable[[Header], None]
"""Tells the kernel of a task that has started or ended."""


class Refusal(Exception):
    """Its message is for the user as it is."""


@dataclass
class Code:
    """What a worker needs beside Node."""

    module: str
    """A name for `source` that no other client uses."""
    source: str
    """The text of sidecars.py."""
    archive: bytes


@dataclass
class Node:
    """A value that is held already, one that the kernel sent, a task, or some buckets of its one input."""

    name: str
    held: Handle = None
    value: Value | None = None
    task: Header | None = None
    rank: int | None = None
    """Tasks of the same rank are best run on the same worker."""
    buckets: tuple[int, ...] = ()
    inputs: Sequence[int] = ()
    """Positions of earlier nodes."""


@dataclass
class Graph:
    nodes: list[Node]
    outputs: list[int]
    resources: dict[str, float]
    actor: int | None


class Running(Protocol):
    def wait(self) -> list[Handle]:
        """Returns the outputs after every task has been reported, or raises the first failure."""

    def cancel(self) -> None: ...


class Engine(Protocol):
    def __init__(self, address: str, report: Report) -> None: ...

    def install(self, code: Code) -> None:
        """Makes the code available to every worker, also to those that join later."""

    def describe(self) -> Header:
        """The workers and the dashboard's address. See ClusterFacts in protocol.ts."""

    def is_lost(self) -> bool: ...

    def start(self, graph: Graph) -> Running: ...

    def fetch(self, handles: list[Handle]) -> list[Value]: ...

    def end_sidecars(self, actor: int | None) -> None: ...

    def close(self) -> None: ...
