"""Gathering a study's mistakes, so that one attempt reports them all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from gradpath.errors import GradpathError

_MOST_LISTED = 30
_gathered: ContextVar[list[str] | None] = ContextVar("mistakes", default=None)
if hasattr(os, "register_at_fork"):  # A mistake that a fork put off would be lost with it.
    os.register_at_fork(after_in_child=lambda: _gathered.set(None))


@contextmanager
def gathering_mistakes() -> Iterator[None]:
    """A context that collects the mistakes put off inside it, and raises them as one error.

    Where these contexts nest, the outermost raises.

        with gathering_mistakes():
            for table in tables:
                with going_on_past_mistakes():
                    check(table)
    """
    if _gathered.get() is not None:
        yield
        return
    mistakes: list[str] = []
    token = _gathered.set(mistakes)
    try:
        yield
    except GradpathError as error:
        if not mistakes:
            raise
        mistakes.append(str(error))
    except Exception:
        if not mistakes:  # Otherwise it came of going on past a mistake.
            raise
    finally:
        _gathered.reset(token)
    if mistakes:
        raise GradpathError(_listed(list(dict.fromkeys(mistakes)))) from None


def put_off(mistake: str) -> None:
    """Report a mistake with the others, or at once if none are being gathered."""
    if (mistakes := _gathered.get()) is None:
        raise GradpathError(mistake)
    mistakes.append(mistake)


@contextmanager
def going_on_past_mistakes() -> Iterator[None]:
    """A context that saves a `GradpathError` for `gathering_mistakes`, and goes on after the block.

    Outside `gathering_mistakes`, the error is raised at once.

        with gathering_mistakes():
            with going_on_past_mistakes():
                check(first)
            check(second)
    """
    try:
        yield
    except GradpathError as error:
        if _gathered.get() is None:
            raise
        put_off(str(error))


def _listed(mistakes: list[str]) -> str:
    if len(mistakes) == 1:
        return mistakes[0]
    lines = [f"{number}. {text}" for number, text in enumerate(mistakes[:_MOST_LISTED], 1)]
    return "\n".join([f"There are {len(mistakes)} things to mend.", *lines])
