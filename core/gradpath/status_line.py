"""A terminal's last line, which says what is going on and gives way to anything that is printed."""

import os
import sys
import threading
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TextIO

_QUIET_SECONDS = 1.0
"""How long nothing must have been printed before the line shows. Quick commands never show it."""
_SECONDS_BETWEEN_DRAWINGS = 0.2


class StatusLine:
    """A line on standard error, which a thread redraws with `text()` until it is closed.

    While it is open, whatever is written to either standard stream first wipes it, and calls
    `on_output`. It is never drawn after a prompt, or any other line that has not ended.
    """

    def __init__(self, text: Callable[[], str], on_output: Callable[[], None]) -> None:
        self._text, self._on_output = text, on_output
        self._streams = sys.stdout, sys.stderr
        self.lock, self._closed = threading.RLock(), threading.Event()
        self._drawn_width, self._is_at_line_start = 0, True
        self._last_output = time.monotonic()
        self._thread = threading.Thread(target=self._keep_drawing, name="progress", daemon=True)
        self._guards: tuple[Any, ...] = tuple(s and _Guarded(s, self) for s in self._streams)
        sys.stdout, sys.stderr = self._guards
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        with self.lock:
            self._show("")
        self._restore_streams()

    def abandon(self) -> None:
        """In a forked child, leave the line to the parent, and any lock to the threads it had."""
        self.lock, self._drawn_width = threading.RLock(), 0
        self._restore_streams()

    def give_way(self, shown: str = "") -> None:
        """Wipe the line before other output. `shown` is what of that will reach the terminal."""
        with self.lock:
            self._show("")
            self._last_output = time.monotonic()
            if shown:
                self._is_at_line_start = shown.endswith("\n")
            self._on_output()

    def note_work(self) -> None:
        """New work has begun, so any prompt was answered, and the answer has ended its line."""
        self._is_at_line_start = True

    def _restore_streams(self) -> None:
        for name, guard, stream in zip(
            ("stdout", "stderr"), self._guards, self._streams, strict=True
        ):
            if getattr(sys, name) is guard:
                setattr(sys, name, stream)

    def _keep_drawing(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_DRAWINGS):
            with self.lock:
                is_quiet = time.monotonic() - self._last_output >= _QUIET_SECONDS
                if is_quiet and self._is_at_line_start:
                    self._show(self._text())

    def _show(self, text: str) -> None:
        if not text and not self._drawn_width:
            return
        terminal, width = self._streams[1], 80
        with suppress(OSError, ValueError):
            width = os.get_terminal_size(terminal.fileno()).columns or width
        text, cells = _fitted(text, width - 1)
        # Spaces wipe the old text, since not every console of Windows knows escape codes.
        padding = " " * (min(self._drawn_width, width - 1) - cells)
        self._drawn_width = cells
        with suppress(OSError, ValueError):  # The terminal may have gone, and the work goes on.
            terminal.write(f"\r{text}{padding}\r")
            terminal.flush()


def _fitted(text: str, width: int) -> tuple[str, int]:
    """As much of a text as fits so many cells, and the cells that it takes at most."""
    cells = 0
    for position, character in enumerate(text):
        size = 2 if unicodedata.east_asian_width(character) in "WF" else 1
        if cells + size > width:
            return text[:position], cells
        cells += size
    return text, cells


class _Guarded:
    """A standard stream that has the status line wiped before it is written to."""

    def __init__(self, stream: TextIO, line: StatusLine) -> None:
        self._stream, self._line, self._is_terminal = stream, line, stream.isatty()

    def isatty(self) -> bool:
        return self._is_terminal

    def write(self, text: str) -> int:
        with self._line.lock:
            self._line.give_way(text if self._is_terminal and isinstance(text, str) else "")
            return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        # `input` flushes before it prompts, and bytes are written through `buffer`.
        if name in ("flush", "buffer", "writelines"):
            self._line.give_way()
        return getattr(self._stream, name)
