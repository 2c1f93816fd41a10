"""Runs tasks in Node processes beside an engine's worker. Values are opaque bytes here.

The driver sends this file's text to the workers, so it imports nothing of ours.
"""

import io
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import zipfile
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

Blob = Any
"""Anything with the buffer protocol."""
Value = list[Blob]
"""A task's result: one blob, or one for each bucket."""
Header = dict[str, Any]

FAILED = "dask-ts task failed"
"""The first argument of a RuntimeError whose others are a task's place and its packed error, or a message."""

MOST_DEATHS = 3
KEPT_OUTBOXES = 8
POLL_SECONDS = 0.05


def write_frame(write: Callable[[Blob], object], header: Header, blobs: Sequence[Blob] = ()) -> None:
    text = json.dumps({**header, "sizes": [memoryview(blob).nbytes for blob in blobs]}).encode()
    write(len(text).to_bytes(4, "little") + text)
    for blob in blobs:
        write(blob)


def read_frame(read_into: Callable[[memoryview], int]) -> tuple[Header, list[bytearray]]:
    def read(size: int) -> bytearray:
        blob = bytearray(size)
        rest = memoryview(blob)
        while rest:
            count = read_into(rest)
            if not count:
                raise EOFError
            rest = rest[count:]
        return blob

    header = json.loads(read(int.from_bytes(read(4), "little")))
    return header, [read(size) for size in header["sizes"]]


class Cancelled(Exception):
    pass


class Sidecar:
    """It has its own copy of the code. When its standard input ends, as it does with this process, it removes both."""

    def __init__(self, code: bytes) -> None:
        node = shutil.which("node")
        if not node:
            raise FileNotFoundError(f"There is no node on the PATH of {socket.gethostname()}. Install Node.js there.")
        self.folder = tempfile.mkdtemp(prefix="dask-ts-code-")
        zipfile.ZipFile(io.BytesIO(code)).extractall(self.folder)
        self.socket, theirs = socket.socketpair()
        with theirs:
            command = [node, os.path.join(self.folder, "dist", "sidecar.js"), str(theirs.fileno()), self.folder]
            # Ray kills a worker's children and its group. Behind a shell, the sidecar lives to remove its folder.
            self.process = subprocess.Popen(
                ["sh", "-c", '"$@"; exit $?', "sh", *command],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.sent: OrderedDict[int, set[str]] = OrderedDict()

    def run(self, task: Header, blobs: Sequence[Blob], is_cancelled: Callable[[], bool]) -> tuple[Header, Value]:
        """The blobs are the task's own, those that it shares with others, and its inputs."""
        names = task["shared"]
        sent = self.sent.setdefault(task["outbox"], set())
        self.sent.move_to_end(task["outbox"])
        closed = [self.sent.popitem(last=False)[0] for _ in range(len(self.sent) - KEPT_OUTBOXES)]
        news = [blob for name, blob in zip(names, blobs[1:], strict=False) if name not in sent]
        sent.update(names)
        header = {"outbox": task["outbox"], "closed": closed, "shared": len(news)}
        write_frame(self.socket.sendall, header, [blobs[0], *news, *blobs[1 + len(names) :]])
        # Waiting in short turns lets an engine's cancellation through.
        while not select.select([self.socket], [], [], POLL_SECONDS)[0]:
            if is_cancelled():
                raise Cancelled
        return read_frame(self.socket.recv_into)

    def end(self) -> int:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        self.socket.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        return self.process.returncode


class Sidecars:
    """Those of one client in one worker process. An actor has its own."""

    def __init__(self, code: bytes) -> None:
        self.code = code
        self.lock = threading.Lock()
        self.idle: dict[int | None, list[Sidecar]] = {}
        self.is_closed = False

    def run(self, task: Header, values: Sequence[Value], is_cancelled: Callable[[], bool]) -> tuple[Header, Value]:
        """Returns a report and the result. A task that throws is tried `retries` times more."""
        blobs = [task["blob"], *(value[0] for value in values)]
        deaths = failures = 0
        while True:
            if is_cancelled():
                raise Cancelled
            sidecar = self.take(task)
            try:
                report, result = sidecar.run(task, blobs, lambda: self.is_closed or is_cancelled())
            except (EOFError, OSError):
                status = sidecar.end()
                deaths += 1
                if deaths < MOST_DEATHS:
                    continue
                message = f"Task {task['name']} ended its worker {deaths} times, last with status {status}."
                raise RuntimeError(FAILED, task["place"], message, []) from None
            except BaseException:
                sidecar.end()
                raise
            self.give_back(task["actor"], sidecar)
            if not report["failed"]:
                where = f"{socket.gethostname()} {sidecar.process.pid}"
                return {**report, "run": task["run"], "place": task["place"], "worker": where}, result
            failures += 1
            if failures > task["retries"]:
                raise RuntimeError(FAILED, task["place"], bytes(result[0]), report["output"])

    def take(self, task: Header) -> Sidecar:
        with self.lock:
            if self.idle.get(task["actor"]):
                return self.idle[task["actor"]].pop()
        try:
            return Sidecar(self.code)
        except FileNotFoundError as error:
            raise RuntimeError(FAILED, task["place"], str(error), []) from None

    def give_back(self, actor: int | None, sidecar: Sidecar) -> None:
        with self.lock:
            self.idle.setdefault(actor, []).append(sidecar)
        if self.is_closed:
            self.end(actor)

    def end(self, actor: int | None) -> None:
        with self.lock:
            ending = self.idle.pop(actor, [])
        for sidecar in ending:
            sidecar.end()

    def close(self) -> None:
        self.is_closed = True
        for actor in list(self.idle):
            self.end(actor)
