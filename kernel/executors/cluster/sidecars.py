"""Runs tasks in a Node process beside an engine's worker. Values are opaque bytes here.

The driver sends this file's text to the workers, so it imports nothing of ours.
"""

import base64
import io
import itertools
import json
import mmap
import os
import queue
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
import uuid
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

Blob = Any
"""Anything with the buffer protocol."""
Piece = tuple[Blob, Blob, str | None]
"""A head, a body, and the name by which a sidecar may keep a copy of them. See pieces.ts."""
Value = list[Piece]
"""A task's result: one piece, or one for each bucket or for each task of a job."""
Header = dict[str, Any]

FAILED = "dask-ts task failed"
"""The first argument of a RuntimeError whose others are a task's place, its packed error or a message, and output."""

MOST_DEATHS = 3
POLL_SECONDS = 0.05
STOP_SECONDS = 2
SMALLEST_NAMED = 64 * 2**10
LARGEST_REPORTED = 8 * 2**10
HUGE_PAGE = 2 * 2**20
SOCKET_BUFFER = 4 * 2**20


def piece_of(head: Blob, body: Blob = b"") -> Piece:
    return head, body, uuid.uuid4().hex if len(head) + len(body) >= SMALLEST_NAMED else None


def blobs_of(pieces: Iterable[Piece]) -> list[Blob]:
    return [blob for head, body, _ in pieces for blob in (head, body)]


def size_of(blob: Blob) -> int:
    return memoryview(blob).nbytes


def allocate(size: int) -> memoryview:
    """Huge pages cost far less to touch for the first time."""
    if size < HUGE_PAGE:
        return memoryview(bytearray(size))
    pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    with suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages)


def write_frame(write: Callable[[Blob], object], header: Header, blobs: Sequence[Blob] = ()) -> None:
    sizes = [size_of(blob) for blob in blobs]
    text = json.dumps({**header, "sizes": sizes}).encode()
    spans = [len(text).to_bytes(4, "little"), text, *blobs]
    for span in [b"".join(spans)] if sum(sizes) < SMALLEST_NAMED else spans:
        write(span)


def read_frame(stream: io.BufferedIOBase, allocate: Callable[[int], Blob]) -> tuple[Header, list[Blob]]:
    def fill(blob: Blob) -> Blob:
        if stream.readinto(blob) < len(blob):
            raise EOFError
        return blob

    header = json.loads(fill(bytearray(int.from_bytes(fill(bytearray(4)), "little"))))
    return header, [fill(allocate(size)) for size in header.pop("sizes")]


class Cancelled(Exception):
    pass


class Watcher(NamedTuple):
    """An engine's side of a running task."""

    is_cancelled: Callable[[], bool]
    on_start: Callable[[Header], object]
    """Hears only of a task that takes a while, since a message costs as much as a quick one."""


class Line:
    """A socket for one task at a time. The sidecar gets `theirs`."""

    def __init__(self, lane: int) -> None:
        self.lane = lane
        self.socket, self.theirs = socket.socketpair()
        for end in self.socket, self.theirs:
            with suppress(OSError):
                end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BUFFER)
        self.stream = io.BufferedReader(io.FileIO(self.socket.fileno(), closefd=False))
        self.poller = select.poll()
        self.poller.register(self.socket, select.POLLIN)


class Sidecar:
    """It has its own copy of the code. When its standard input ends, as it does with this process, it removes both."""

    def __init__(self, code: bytes, threads: int, memory: int) -> None:
        node = shutil.which("node")
        if not node:
            raise FileNotFoundError(f"There is no node on the PATH of {socket.gethostname()}. Install Node.js there.")
        self.folder = tempfile.mkdtemp(prefix="dask-ts-code-")
        zipfile.ZipFile(io.BytesIO(code)).extractall(self.folder)
        lines = [Line(lane) for lane in range(threads)]
        descriptors = [line.theirs.fileno() for line in lines]
        program = os.path.join(self.folder, "dist", "sidecar.js")
        # Ray kills a worker's children and its group. Behind a shell, the sidecar lives to remove its folder.
        self.process = subprocess.Popen(
            ["sh", "-c", '"$@"; exit $?', "sh", node, program, self.folder, str(memory), *map(str, descriptors)],
            bufsize=0,
            stdin=subprocess.PIPE,
            pass_fds=descriptors,
            start_new_session=True,
            # Each idle line occupies a thread of libuv's pool. The tunable gives the block store huge pages.
            env={"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1", **os.environ, "UV_THREADPOOL_SIZE": str(threads + 4)},
        )
        self.name = f"{socket.gethostname()} {self.process.pid}"
        self.ids = itertools.count()
        # The line that was used last has the warmest thread.
        self.idle: queue.LifoQueue[Line] = queue.LifoQueue()
        for line in reversed(lines):
            line.theirs.close()
            self.idle.put(line)

    def run(self, task: Header, pieces: list[Piece], watcher: Watcher) -> tuple[Header, list[Blob]]:
        line = self.idle.get()
        try:
            names = [name for _, _, name in pieces]
            order = {"id": str(next(self.ids)), "outbox": task["outbox"], "shared": task["shared"], "names": names}
            unnamed = blobs_of(piece for piece in pieces if piece[2] is None)
            write_frame(line.socket.sendall, order, [task["blob"], *unnamed])
            start = {"run": task["run"], "place": task["place"], "worker": f"{self.name} {line.lane}"}
            while True:
                if not line.poller.poll(1000 * POLL_SECONDS):
                    watcher.on_start(start)
                answer, blobs = self.answer_on(line, order["id"], watcher.is_cancelled)
                if "wanted" not in answer:
                    return answer | start, blobs
                write_frame(line.socket.sendall, {}, blobs_of(pieces[at] for at in answer["wanted"]))
        finally:
            self.idle.put(line)

    def answer_on(self, line: Line, order: str, is_cancelled: Callable[[], bool]) -> tuple[Header, list[Blob]]:
        """Waiting in short turns lets an engine's cancellation through."""
        deadline = None
        while not line.poller.poll(1000 * POLL_SECONDS):
            if deadline is None and is_cancelled():
                self.command(f"stop {order}")
                deadline = time.monotonic() + STOP_SECONDS
            if deadline is not None and time.monotonic() > deadline:
                raise TimeoutError
        answer, blobs = read_frame(line.stream, allocate)
        return {**answer, "is_stopped": deadline is not None}, blobs

    def command(self, words: str) -> None:
        """Any thread may call it, since a short write to a pipe is atomic."""
        assert self.process.stdin
        with suppress(OSError, ValueError):
            self.process.stdin.write(f"{words}\n".encode())

    def end(self) -> int:
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        status = self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)
        return status


class Sidecars:
    """Those of one client in one worker process: one for its tasks, and one for each of its actors."""

    def __init__(self, code: bytes, threads: int = 1, memory: int = 0) -> None:
        self.code, self.threads, self.memory = code, threads, memory
        self.lock = threading.Lock()
        self.running: dict[int | None, Sidecar] = {}
        self.is_closed = False

    def run(self, task: Header, values: Sequence[Value], watcher: Watcher) -> tuple[Header, Value]:
        """Returns a report and the result. A task that throws is tried `retries` times more."""
        inputs = (values[value][piece] for value, piece in task["pieces"])
        pieces = [*(piece or next(inputs) for piece in task["carried"]), *inputs]
        deaths = failures = 0
        while True:
            if watcher.is_cancelled():
                raise Cancelled
            answer, blobs = self.attempt(task, pieces, watcher)
            if not answer["failed"]:
                result = list(zip(blobs[::2], blobs[1::2], answer["names"], strict=True))
                return report_on(task, answer, result), result
            if answer.get("is_stopped"):
                continue
            if "death" in answer:
                deaths += 1
                if deaths == MOST_DEATHS:
                    message = f"Task {task['name']} ended its worker {deaths} times. {answer['death']}"
                    raise RuntimeError(FAILED, task["place"], message, [])
            else:
                failures += 1
                if failures > task["retries"]:
                    raise RuntimeError(FAILED, task["place"] + len(answer["bytes"]), bytes(blobs[0]), answer["output"])

    def attempt(self, task: Header, pieces: list[Piece], watcher: Watcher) -> tuple[Header, list[Blob]]:
        sidecar = self.sidecar_for(task)
        try:
            return sidecar.run(task, pieces, watcher)
        except BaseException as error:
            # A line that was left in the middle of a frame is of no more use.
            with self.lock:
                if self.running.get(task["actor"]) is sidecar:
                    del self.running[task["actor"]]
            status = sidecar.end()
            if not isinstance(error, EOFError | OSError):
                raise
            return {"failed": True, "death": f"Node ended with status {status} on {socket.gethostname()}."}, []

    def sidecar_for(self, task: Header) -> Sidecar:
        actor = task["actor"]
        with self.lock:
            if self.is_closed:
                raise Cancelled
            if actor not in self.running:
                try:
                    self.running[actor] = Sidecar(self.code, self.threads if actor is None else 1, self.memory)
                except OSError as error:
                    raise RuntimeError(FAILED, task["place"], str(error), []) from None
            return self.running[actor]

    def forget(self, name: str) -> None:
        """Frees the copies of a piece. A finalizer may call it, so it takes no lock."""
        for sidecar in list(self.running.values()):
            sidecar.command(f"forget {name}")

    def end(self, actor: int | None) -> None:
        with self.lock:
            sidecar = self.running.pop(actor, None)
        if sidecar:
            sidecar.end()

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
        for actor in list(self.running):
            self.end(actor)


def report_on(task: Header, answer: Header, result: Value) -> Header:
    """A small output goes along, which spares the kernel a round trip for it."""
    report = {key: answer[key] for key in ("run", "place", "worker", "times", "bytes", "output")}
    if task["is_output"] and result and size_of(result[0][0]) == answer["bytes"][0] <= LARGEST_REPORTED:
        report["head"] = base64.b64encode(result[0][0]).decode()
    return report
