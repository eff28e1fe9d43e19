"""Sharing the work on a long table between two cores. NumPy and Arrow let go of the interpreter."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_WORTH_THREADS = 20_000
"""The rows below which threads cost more than they save."""


def in_threads(work: Callable[[T], R], parts: Iterable[T], rows: int) -> list[R]:
    """The result for each part of a table of so many `rows`, in order. No thread outlives this."""
    if rows < _WORTH_THREADS:
        return list(map(work, parts))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, parts))
