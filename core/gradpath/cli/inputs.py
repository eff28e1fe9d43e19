"""The files that a study reads, which no command may write over."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from gradpath.cli.options import COMMANDS_STUDY
from gradpath.data.sources import Location
from gradpath.data.study import Study, load_study
from gradpath.errors import GradpathError
from gradpath.store.runs import default_database


def guard_inputs() -> Callable[[Path], None]:
    """A check that refuses a path if the running command's study reads that file."""
    study = COMMANDS_STUDY.get()

    @cache  # The study is read once, and only if a file would be written over.
    def inputs() -> list[Path]:
        files = [file for file in (study, default_database(study)) if file.is_file()]
        with suppress(GradpathError):  # A study that cannot be read names nothing.
            files += files_named_by(load_study(study))
        return files

    def refuse(path: Path) -> None:
        if path.is_file() and any(map(path.samefile, inputs())):
            raise GradpathError(
                f"{path} is one of the files of {study}, so it was left as it was. "
                "Give another name."
            )

    return refuse


def files_named_by(study: Study, but_under: dict[str, Any] | None = None) -> list[Path]:
    """Every file that a study names. Any text counts, since plugins have keys of their own.

    `but_under` gives the keys to leave out, by their table.

        changed = max(file.stat().st_mtime for file in files_named_by(load_study("study.toml")))
    """
    named = []
    keys = study.settings.model_dump(exclude_unset=True, exclude=but_under)
    for text in dict.fromkeys(_texts_in(keys)):
        with suppress(RuntimeError):  # It begins with "~", and is no user's folder.
            named.append(Location(text.removeprefix("sqlite:///"), study.path.parent).path)
    if templates := study.settings.letters.templates:
        named += sorted((study.path.parent / templates).rglob("*"))
    # Path.is_file would raise on a text that is too long for a name.
    return [file for file in named if os.path.isfile(file)]  # noqa: PTH113


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(inner)
