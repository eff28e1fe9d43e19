"""The command line. Heavy libraries are imported inside the commands that need them."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import typer

from gradpath.cli.commands import Commands
from gradpath.cli.options import COMMANDS_STUDY
from gradpath.cli.output import note
from gradpath.cli.plugin_list import register
from gradpath.errors import GradpathError
from gradpath.packs import use_packs
from gradpath.plugins import Plugins
from gradpath.progress import doing

USER_ERROR = 2


def build_app(folder: Path | None = None) -> typer.Typer:
    """The app with `plugins list` and the commands of every plugin that `folder` can see."""
    commands = Commands()
    register(commands)
    found = Plugins(folder)
    with suppress(GradpathError):  # A broken pack stops only the commands that read or write.
        use_packs(found)
    hooks = {found.get("command", name): name for name in found.working("command")}
    for hook, name in hooks.items():
        with found.recording_failure("command", name):
            hook(commands)
        if failure := found.failures.get(("command", name)):
            note(f"Note: {failure}")
    return commands.app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit with its status.

    `arguments` are the words after `gradpath`, and are taken from `sys.argv` if not given.

        main(["run", "--study", "study.toml"])
    """
    if arguments is None:  # Python's last search for cycles takes longer than many commands.
        atexit.register(gc.freeze)
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Work is shared among the cores above NumPy, whose own idle threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # A run makes millions of small objects, and hardly any cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would use a code page for a file.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    study = _study_in(arguments)
    before = COMMANDS_STUDY.set(study)
    try:
        with doing(""):
            build_app(study.parent if study.is_file() else None)(arguments, prog_name="gradpath")
    except GradpathError as error:
        note(f"Error: {error}")
        raise SystemExit(USER_ERROR) from None
    except OSError as error:
        if error.filename is not None:
            note(f"Error: {error.filename}: {error.strerror}. Check the path.")
        elif error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            note(f"Error: {error.strerror}. Make room on the disk, and try again.")
        else:
            raise
        raise SystemExit(USER_ERROR) from None
    finally:
        COMMANDS_STUDY.reset(before)


def _study_in(arguments: list[str]) -> Path:
    """The study file that the command line names.

    Plugins beside the study may add commands, so it is found before Typer parses anything.
    """
    words = [part for word in arguments for part in word.split("=", 1)]
    return Path(words[words.index("--study") + 1] if "--study" in words[:-1] else "study.toml")
