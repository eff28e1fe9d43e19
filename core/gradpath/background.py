"""Starting work that uses plugins on another core."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from gradpath.parallel import Task
from gradpath.plugins import Plugins

T = TypeVar("T")


def in_background(
    work: Callable[[], T],
    plugins: Plugins,
    kinds: Sequence[str] = (),
    cores: int = 1,
    shared: Sequence[object] = (),
) -> Callable[[], T]:
    """Start a `Task` that uses plugins of these kinds, and return a function that waits for it.

    A third party's plugin may keep state or hold a connection, so its work stays in this process.
    """
    task = Task(
        lambda: (work(), plugins.versions, plugins.failures),
        [plugins, *shared],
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
