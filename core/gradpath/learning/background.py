"""Starting a part of the learning on another core."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from gradpath.learning.models import Context
from gradpath.parallel import Task

T = TypeVar("T")


def in_background(
    work: Callable[[], T], context: Context, kinds: Sequence[str], cores: int = 1
) -> Callable[[], T]:
    """Start work that uses plugins of these kinds, and return a function that waits for it.

    A third party's plugin may keep state or hold a connection, so its work stays in this process.
    """
    plugins = context.plugins
    task = Task(
        lambda: (work(), plugins.versions, plugins.failures),
        [context, context.inputs, context.relations, context.roster, context.study, plugins],
        may_fork=not plugins.has_third_party(*kinds),
        cores=cores,
    )

    @cache
    def result() -> T:
        value, versions, failures = task()
        plugins.versions |= versions
        plugins.failures |= failures
        return value

    return result
