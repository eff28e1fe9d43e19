"""Work on several cores, in forked processes, which share this one's data at no cost."""

import os
import pickle
import signal
import sys
import tempfile
import threading
import warnings
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, BinaryIO, Generic, TypeVar

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

T = TypeVar("T")
Item = TypeVar("Item")
_most_workers = ContextVar("most_workers", default=8)
_NICENESS = 4
"""How far a fork gives way to the process that it serves, and that others wait for."""
_SHARED: weakref.WeakValueDictionary[int, object] = weakref.WeakValueDictionary()


def workers() -> int:
    """How many processes or threads one job is shared among."""
    return min(int(cpu_count()), _most_workers.get())


def can_fork() -> bool:
    """Whether a fork is safe and of use.

    It is not safe on macOS, nor beside another thread, whose locks it would copy, nor with torch.
    """
    # The thread that draws progress knows of forks.
    threads = [thread for thread in threading.enumerate() if thread.name != "progress"]
    is_alone = len(threads) == 1 and "torch" not in sys.modules
    return sys.platform == "linux" and is_alone and workers() > 1


class Task(Generic[T]):
    """Work that starts at once in a forked process. Calling the task waits for the result.

    Where there is no fork, or it fails in any way, the call does the work itself, so errors are
    raised as usual. The result may refer to the `shared` objects, which are not copied back.
    The work may itself use up to this many `cores`. With 0, it also gives way to other tasks.
    """

    def __init__(
        self,
        work: Callable[[], T],
        shared: Sequence[object] = (),
        may_fork: bool = True,
        cores: int = 1,
    ) -> None:
        self._work, self._shared = work, shared
        _SHARED.update({id(value): value for value in shared})
        self._results: list[T] = []
        self._child: tuple[int, BinaryIO] | None = None
        if may_fork and can_fork():
            with suppress(OSError):  # Such as too little memory.
                self._fork(cores)

    def __call__(self) -> T:
        if self._child:
            self._collect(*self._child)
        if not self._results:
            self._results.append(self._work())
        return self._results[0]

    def _fork(self, cores: int) -> None:
        file = _file_in_memory()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            child = os.fork()  # Python warns of the idle threads of BLAS and Arrow.
        if child:
            self._child = child, file
            self._abandon = weakref.finalize(self, _stop, os.getpid(), child, file)
            return
        try:
            os.nice(_NICENESS if cores else 2 * _NICENESS)
            _most_workers.set(max(cores, 1))
            with threadpool_limits(1):  # OpenMP's threads do not survive a fork.
                _Sending(file, self._shared).dump(self._work())
            file.flush()
        finally:
            os._exit(0)

    def _collect(self, child: int, file: BinaryIO) -> None:
        with suppress(ChildProcessError):
            os.waitpid(child, 0)
        self._child, _ = None, self._abandon.detach()
        with file, suppress(EOFError, pickle.UnpicklingError):
            file.seek(0)
            self._results.append(pickle.load(file))


def _file_in_memory() -> BinaryIO:
    """A place for a result, which is personal data and so must never reach a disk."""
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("gradpath"), "w+b")
    return tempfile.TemporaryFile(dir="/dev/shm")  # Python lacks it if built for an old Linux.


class _Sending(pickle.Pickler):
    """A pickler that names the shared objects by their address, which a fork leaves as it was."""

    def __init__(self, file: BinaryIO, shared: Sequence[object]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._addresses = set(map(id, shared))

    def reducer_override(self, value: Any) -> Any:
        return (_shared_at, (id(value),)) if id(value) in self._addresses else NotImplemented


def _shared_at(address: int) -> object:
    return _SHARED[address]


def _stop(parent: int, child: int, file: BinaryIO) -> None:
    """End a task whose result is no longer wanted, as after an error."""
    if os.getpid() == parent:  # A later fork has a copy of the task.
        file.close()
        with suppress(OSError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def in_parallel(work: Callable[[Item], T], items: Sequence[Item], may_fork: bool = True) -> list[T]:
    """The result of `work` for each item, worked out on every core.

    It forks where it can and `may_fork`, and uses threads otherwise. So the work must change
    nothing that it did not make, and its results must pickle.

    >>> in_parallel(len, ["one", "three"], may_fork=False)
    [3, 5]
    """
    count = min(workers(), len(items))
    if count < 2:
        return list(map(work, items))
    if not (may_fork and can_fork()):
        threads = Parallel(count, backend="threading", batch_size=1)
        return list(threads(map(delayed(work), items)))

    def share(first: int) -> list[T]:
        return [work(item) for item in items[first::count]]

    others = [Task(partial(share, first)) for first in range(1, count)]
    shares = [share(0), *(task() for task in others)]
    return [shares[place % count][place // count] for place in range(len(items))]
