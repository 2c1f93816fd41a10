"""Stands between a kernel, on the standard streams, and a Dask or Ray cluster: driver.py ADDRESS PACKAGE_FOLDER."""

import io
import os
import socket
import sys
import threading
import time
import uuid
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from urllib.parse import urlsplit

from engine import Code, Engine, Graph, Handle, Node, Refusal, Running
from sidecars import FAILED, Blob, Header, blobs_of, piece_of, read_frame, write_frame

REACH_SECONDS = 5
CONNECT_SECONDS = 20
FACTS_SECONDS = 1
CLOSE_SECONDS = 10
WORKER_FILES = ["package.json", "dist/*.js*", "dist/*.wasm", "dist/worker.cjs", "dist/blosc.cjs", "dist/chunks/*"]
KERNEL_PACKAGES = {"typescript", "elkjs", "@types", "undici-types"}
"""Of the packages that the build puts in dist/node_modules, those that no task loads."""
ADVICE = {
    "tcp": "It must be the port of a Dask scheduler. One with TLS needs tls://, and a Ray cluster needs ray://.",
    "tls": "It must be the port of a Dask scheduler with TLS, and Dask's configuration on this machine must name the "
    "certificates: ca-file, client.cert and client.key under distributed.comm.tls.",
    "ray": "It must be the port of a Ray head node, and this machine a node of that cluster (ray start --address), "
    "with the same versions of Ray and Python.",
}


def pack_code(package: Path) -> Code:
    packages = set(os.listdir(package / "dist/node_modules")) - KERNEL_PACKAGES
    patterns = [*WORKER_FILES, *(f"dist/node_modules/{name}/**/*.*" for name in packages)]
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as files:
        for pattern in patterns:
            for path in package.glob(pattern):
                files.write(path, path.relative_to(package))
    source = Path(__file__).with_name("sidecars.py").read_text("utf-8")
    return Code(f"dask_ts_{uuid.uuid4().hex}", source, archive.getvalue())


def engine_for(address: str) -> type[Engine]:
    is_ray = address.startswith("ray://")
    package = "ray" if is_ray else "distributed"
    try:
        # Otherwise the error could name one of the package's own dependencies.
        import_module(package)
        if is_ray:
            from on_ray import RayEngine

            return RayEngine
        from on_dask import DaskEngine

        return DaskEngine
    except ImportError as error:
        problem = f"{sys.executable} cannot load the package {package} ({error})."
        advice = "Install it there, or name another Python in DASK_TS_PYTHON or the setting dask-ts.pythonPath."
        raise Refusal(f"{problem} {advice}") from None


def not_a_cluster(address: str, reason: str) -> Refusal:
    advice = ADVICE[urlsplit(address).scheme]
    return Refusal(f"Something listens at {address}, but it cannot be used as a cluster. {advice}\n{reason}")


def check_reachable(address: str) -> None:
    """The engines would go on trying for a long time."""
    parts = urlsplit(address)
    try:
        socket.create_connection((parts.hostname, parts.port or 0), REACH_SECONDS).close()
    except (OSError, ValueError) as error:
        raise Refusal(f"Nothing answers at {address} ({error}). Is the cluster running, at that address?") from None


class Driver:
    engine: Engine

    def __init__(self) -> None:
        # Engines print, so the frames get a descriptor of their own.
        self.out = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self.lock = threading.Lock()
        self.held: dict[str, Handle] = {}
        self.running: dict[int, Running] = {}
        self.ending = threading.Lock()
        """A run is cancelled, or leaves its outputs in `held`, and never both."""

    def send(self, header: Header, blobs: Sequence[Blob] = ()) -> None:
        with self.lock:
            write_frame(self.out.write, header, blobs)
            self.out.flush()

    def serve(self, address: str, package: Path) -> None:
        try:
            check_reachable(address)
            self.engine = self.connect(address)
            self.engine.install(pack_code(package))
            self.send({"facts": self.engine.describe()})
            self.send({"id": 0})
        except Exception as error:
            self.send_failure(0, error)
            return
        threading.Thread(target=self.follow_workers, daemon=True).start()
        orders = io.BufferedReader(io.FileIO(0))
        try:
            while True:
                self.obey(*read_frame(orders, bytearray))
        except EOFError:
            deadline = threading.Timer(CLOSE_SECONDS, os._exit, [1])
            deadline.start()
            for run_id in list(self.running):
                self.cancel(run_id)
            self.held.clear()
            self.engine.close()

    def connect(self, address: str) -> Engine:
        engine = engine_for(address)

        def give_up() -> None:
            self.send_failure(0, not_a_cluster(address, "It does not answer."))
            os._exit(1)

        deadline = threading.Timer(CONNECT_SECONDS, give_up)
        deadline.start()
        try:
            return engine(address, lambda task: self.send({"task": task}))
        except Exception as error:
            raise not_a_cluster(address, f"{type(error).__name__}: {error.__cause__ or error}") from None
        finally:
            deadline.cancel()

    def follow_workers(self) -> None:
        """The end of this process tells the kernel that the connection is lost."""
        while not self.engine.is_lost():
            with suppress(Exception):
                self.send({"facts": self.engine.describe()})
            time.sleep(FACTS_SECONDS)
        os._exit(1)

    def obey(self, order: Header, blobs: list[bytearray]) -> None:
        """Blocks are looked up and released here, in the kernel's order. Waiting happens on other threads."""
        try:
            if order["op"] == "run":
                run = self.running[order["id"]] = self.engine.start(self.graph_of(order, blobs))
                self.answer_later(order, lambda: self.finish(order, run))
            elif order["op"] == "fetch":
                handles = [self.held[name] for name in order["blocks"]]
                self.answer_later(order, lambda: blobs_of(value[0] for value in self.engine.fetch(handles)))
            elif order["op"] == "end-sidecars":
                self.answer_later(order, lambda: self.engine.end_sidecars(order["actor"]))
            elif order["op"] == "release":
                for name in order["blocks"]:
                    self.held.pop(name, None)
            else:
                self.cancel(order["run"])
        except Exception as error:
            self.send_failure(order.get("id", -1), error)

    def graph_of(self, order: Header, blobs: list[bytearray]) -> Graph:
        common = {"run": order["id"], "outbox": order["outbox"], "actor": order["actor"]}
        outputs = set(order["outputs"])

        def node_of(at: int, spec: Header) -> Node:
            node = Node(spec["name"], rank=spec.get("rank"), inputs=spec.get("inputs", ()))
            node.buckets = tuple(spec.get("buckets", ()))
            if "held" in spec:
                node.held = self.held[spec["held"]]
            elif "task" in spec:
                task = spec["task"]
                carried = [piece_of(blobs[each["blob"]]) if "blob" in each else None for each in task["shared"]]
                own = {"blob": blobs[task["blob"]], "carried": carried, "is_output": at in outputs}
                node.task = common | task | own
            elif "value" in spec:
                node.value = [piece_of(blobs[spec["value"]], blobs[spec["value"] + 1])]
            return node

        nodes = [node_of(at, spec) for at, spec in enumerate(order["nodes"])]
        return Graph(nodes, order["outputs"], order["resources"], order["actor"])

    def finish(self, order: Header, run: Running) -> None:
        """If the run fails, the kernel cancels it."""
        outputs = run.wait()
        with self.ending:
            if self.running.pop(order["id"], None):
                self.held.update(zip(order["names"], outputs, strict=True))

    def cancel(self, run_id: int) -> None:
        with self.ending:
            run = self.running.pop(run_id, None)
        if run:
            run.cancel()

    def answer_later(self, order: Header, work: Callable[[], Sequence[Blob] | None]) -> None:
        def answer() -> None:
            try:
                self.send({"id": order["id"]}, work() or ())
            except BaseException as error:
                self.send_failure(order["id"], error)

        threading.Thread(target=answer, daemon=True).start()

    def send_failure(self, request: int, error: BaseException) -> None:
        if error.args[:1] != (FAILED,):
            message = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
            self.send({"id": request, "failure": {"message": message, "isClear": isinstance(error, Refusal)}})
            return
        _, place, reason, output = error.args
        if isinstance(reason, str):
            self.send({"id": request, "failure": {"place": place, "message": reason, "isClear": True}})
        else:
            self.send({"id": request, "failure": {"place": place, "output": output}}, [reason])


if __name__ == "__main__":
    Driver().serve(sys.argv[1], Path(sys.argv[2]))
    # The engines' own threads would keep the process alive.
    os._exit(0)
