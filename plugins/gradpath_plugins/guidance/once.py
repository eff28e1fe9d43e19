"""Caches for what several plugins or students need from one run, so that it is done once."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import gradpath
from gradpath.helpers import Quoting

T = TypeVar("T")


def once_a_run(work: Callable[[gradpath.Run], T]) -> Callable[[gradpath.Run], T]:
    # A run has a new `quoting` whenever it learns something that changes what may be said.
    kept: WeakKeyDictionary[Quoting, T] = WeakKeyDictionary()

    @wraps(work)
    def remembered(run: gradpath.Run) -> T:
        if run.quoting not in kept:
            kept[run.quoting] = work(run)
        return kept[run.quoting]

    return remembered


class SharedValues:
    """One dict for all equal values of findings, which the core then checks and words only once."""

    def __init__(self) -> None:
        self._seen: dict[str, dict[str, Any]] = {}

    def __call__(self, values: dict[str, Any]) -> dict[str, Any]:
        return self._seen.setdefault(repr(values), values)
