"""Runs jobs on a Dask cluster. A Dask worker runs no SQL itself: it keeps a pool of its own that can be killed."""

import gc
import logging
import multiprocessing
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from packcore.digest import digest
from packcore.engine.parcel import unwrap, wrap
from packcore.engine.workers import Workers
from packcore.extras import require_extra
from packcore.faults import Fault, Refusal

Shared = TypeVar("Shared")
Part = TypeVar("Part")
Done = TypeVar("Done")

_PACKAGE = Path(__file__).parents[1]
_PATIENCE_SECONDS = 30
"""How long a cluster may be without a scheduler or without any worker."""


class _OtherSoftware(Exception):
    """A worker that might give another verdict."""


class Cluster:
    def __init__(self, address: str) -> None:
        require_extra("dask", "distributed")
        from distributed import Client

        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # what matters of it is raised, and reported once
        self._address = address
        self._pieces: dict[str, Any] = {}
        self._idle_seconds = 0
        try:
            self._client: Any = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise _refusal(address, f"It cannot be reached ({error}). Start it, or remove the setting.") from error

    def spread(
        self, job: Callable[[Shared, Part, Workers], Done], shared: Shared, parts: Sequence[Part]
    ) -> Iterator[Done]:
        start, pieces = wrap(shared)
        held = {name: self._held(name, piece) for name, piece in pieces.items()}
        # Bound in a partial, a part is not searched for Dask's own keys: an answer stays text whatever it says.
        futures = [self._client.submit(partial(_run, job, part, software(), start), held, pure=False) for part in parts]
        ended: SimpleQueue[Any] = SimpleQueue()
        for future in futures:
            future.add_done_callback(ended.put)
        for _ in futures:
            yield self._result(self._next(ended))

    def _held(self, name: str, piece: bytes) -> Any:
        """A task, not scattered data: the scheduler can then give the piece again when all who held it have died."""
        if name not in self._pieces:
            self._pieces[name] = self._client.submit(bytes, piece, key=f"packcore-{name}")
        return self._pieces[name]

    def _next(self, ended: SimpleQueue[Any]) -> Any:
        while self._idle_seconds < _PATIENCE_SECONDS:
            try:
                return ended.get(timeout=1)
            except Empty:
                is_manned = self._client.status == "running" and self._client.nthreads()
                self._idle_seconds = 0 if is_manned else self._idle_seconds + 1
        raise _refusal(self._address, "It has no workers. Start some with `dask worker`, and run doit again.")

    def _result(self, future: Any) -> Any:
        try:
            return pickle.loads(future.result())
        except _OtherSoftware as error:
            raise _refusal(self._address, f"{error} Install the same on every machine.") from error
        except Exception as error:  # whatever befell another machine
            problem = f"A job failed there ({type(error).__name__}: {error})."
            raise _refusal(self._address, f"{problem} See that packcore is installed on every machine.") from error


def spread(
    address: str, job: Callable[[Shared, Part, Workers], Done], shared: Shared, parts: Sequence[Part]
) -> Iterator[Done]:
    """What the job gives for each part, as it comes. Dask runs a dead worker's parts again on another."""
    if isinstance(cluster := _cluster_at(address), Refusal):
        raise cluster
    return cluster.spread(job, shared, parts)


@cache
def _cluster_at(address: str) -> Cluster | Refusal:
    """One connection serves the whole run, and one failure to connect answers for all of it."""
    try:
        return Cluster(address)
    except Refusal as refusal:
        faults = refusal.faults
    gc.collect()  # a client that failed to connect would hang if it were finalized only at exit
    return Refusal(*faults)


@cache
def software() -> dict[str, str]:
    """All that can change a verdict. Two installs from git share a version number, so packcore's code is hashed."""
    code = {path.relative_to(_PACKAGE).as_posix(): path.read_text("utf-8") for path in _PACKAGE.rglob("*.py")}
    libraries = {name: version(name) for name in ("duckdb", "sqlglot")}
    return {"packcore": f"{version('packcore')} ({digest(code)[:8]})", **libraries}


def _run(job: Callable[..., Done], part: object, wanted: Mapping[str, str], start: str, pieces: Any) -> bytes:
    """The result is pickled here, since Dask would turn its named tuples into plain ones."""
    from distributed import get_worker

    worker = get_worker()
    for name, own in software().items():
        if own != wanted[name]:
            raise _OtherSoftware(f"The worker {worker.address} has {name} {own}, and this machine {wanted[name]}.")
    # Dask starts its workers as daemons, which may have no children. Ours end with their parent by themselves.
    multiprocessing.current_process().daemon = False
    return pickle.dumps(job(unwrap(start, pieces), part, Workers(worker.state.nthreads)))


def _refusal(address: str, problem: str) -> Refusal:
    return Refusal(Fault(Path("course.toml"), f"scheduler {address}", problem))
