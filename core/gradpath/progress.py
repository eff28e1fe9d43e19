"""Progress: what is being done, as a line at a terminal or in a file that another program reads."""

import json
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar

from gradpath.errors import GradpathError
from gradpath.files import write_whole
from gradpath.status_line import StatusLine
from gradpath.text import one_line

T = TypeVar("T")
Phase = Literal["reading", "learning", "writing", "storing", "opening", "recognising", "checking"]
_PHASES: dict[Phase, str] = {
    "reading": "Reading your files",
    "learning": "Learning from your graduates",
    "writing": "Wording each letter",
    "storing": "Saving the drafts",
}
_FILE_VARIABLE = "GRADPATH_PROGRESS_FILE"
_SECONDS_BETWEEN_NOTES = 0.5


@dataclass(eq=False)
class _Task:
    """One thing that is being done."""

    description: str
    total: int | None = None
    time_left: bool = False
    done: int = 0
    began: float = field(default_factory=time.monotonic)

    def __str__(self) -> str:
        if (self.total or 0) < 2:
            return self.description
        text = f"{self.description}, {self.done:,} of {self.total:,} done"
        if self.total and self.time_left and self.done:
            each = (time.monotonic() - self.began) / self.done
            text += f", {_clock(each * (self.total - self.done))} left"
        return text


class _Progress:
    """The main thread's open tasks, the outermost first, and the line that shows them."""

    def __init__(self) -> None:
        self.tasks: list[_Task] = []
        self.phase: Phase | None = None
        self.line: StatusLine | None = None
        self.is_forked = False
        self._held: threading.RLock | None = None
        self.busy_since: float | None = None
        """When the work began that has printed nothing yet. Until then, nobody is being asked."""

    @property
    def is_ours(self) -> bool:
        """Whether the caller speaks for the command, as a worker or a server's thread does not."""
        return not self.is_forked and threading.current_thread() is threading.main_thread()

    @contextmanager
    def showing(self, task: _Task) -> Iterator[None]:
        if not self.is_ours:
            yield
            return
        is_outermost = not self.tasks
        self.tasks.append(task)
        try:
            if is_outermost and _is_at_a_terminal():
                self.line = StatusLine(self.text, self.fall_silent)
            self.note_work()
            yield
        finally:
            if task in self.tasks:  # A loop that an error left may be closed after its command.
                self.tasks.remove(task)
                if is_outermost:
                    self.stop()

    def note_work(self) -> None:
        self.busy_since = self.busy_since or time.monotonic()
        if self.line:
            self.line.note_work()

    def fall_silent(self) -> None:
        if not any(task.description for task in list(self.tasks)):
            self.busy_since = self.phase = None

    def text(self) -> str:
        if (since := self.busy_since) is None:
            return ""
        named = [task for task in list(self.tasks) if task.description]
        parts = [_PHASES.get(self.phase, "") if self.phase else "", *map(str, named)]
        said = ": ".join(list(dict.fromkeys(filter(None, parts)))[-2:]) or "Working"
        return f"{_clock(time.monotonic() - since)} {said}"

    def stop(self) -> None:
        line, self.line, self.tasks, self.phase, self.busy_since = self.line, None, [], None, None
        if line:
            line.close()

    def before_fork(self) -> None:
        """Wait for any drawing to end, so that the child finds standard error unlocked."""
        self._held = self.line.lock if self.line else None
        if self._held:
            self._held.acquire()

    def in_parent(self) -> None:
        if self._held:
            self._held.release()

    def in_child(self) -> None:
        line, self.line, self.is_forked = self.line, None, True
        if line:
            line.abandon()


_progress = _Progress()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_progress.before_fork,
        after_in_parent=_progress.in_parent,
        after_in_child=_progress.in_child,
    )


@contextmanager
def doing(description: str) -> Iterator[None]:
    """Say at a terminal what a block is doing, if it is slow. The block must ask the user nothing.

    With an empty `description`, the line says "Working" until something is printed.

        with doing("Drawing the charts"):
            ...
    """
    with _progress.showing(_Task(one_line(description))):
        yield


def track(items: Iterable[T], description: str, time_left: bool = False) -> Iterator[T]:
    """Yield `items`, and show `description` with how many are done, and perhaps the `time_left`.

    It is shown only at a terminal, and only for the main thread. Loops may nest.

        for student in track(students, "Writing letters"):
            ...
    """
    task = _Task(one_line(description), len(items) if isinstance(items, Sized) else None, time_left)
    is_counted = task.total and (time_left or _progress.phase in ("opening", "recognising"))
    noted = -_SECONDS_BETWEEN_NOTES
    with _progress.showing(task):
        for item in items:
            if is_counted and time.monotonic() - noted >= _SECONDS_BETWEEN_NOTES:
                _note(done=task.done, total=task.total)
                noted = time.monotonic()
            yield item
            task.done += 1


def begin_phase(phase: Phase) -> None:
    """Say which part of a run, or of setting up, has begun.

    begin_phase("reading")
    """
    if _progress.is_ours and _progress.tasks:
        _progress.phase = phase
        _progress.note_work()
    _note(phase=phase)


def _note(**progress: object) -> None:
    if (path := os.environ.get(_FILE_VARIABLE)) and not _progress.is_forked:
        progress = {"phase": _progress.phase} | progress if _progress.phase else progress
        with suppress(GradpathError):  # The work matters more than the news of it.
            write_whole(Path(path), json.dumps(progress).encode(), sync=False)


def _is_at_a_terminal() -> bool:
    return bool(sys.stderr and sys.stderr.isatty() and os.environ.get("TERM") != "dumb")


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return (
        f"{minutes}:{seconds:02}"
        if minutes < 60
        else f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    )
