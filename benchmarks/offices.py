"""Setting up an office's folder, as its analyst would."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def set_up(office):
    """A temporary copy of a folder of exports, set up by `init .` with every proposal taken."""
    with tempfile.TemporaryDirectory() as scratch:
        yield set_up_in(Path(scratch, "office"), office)


def set_up_in(folder, office):
    """The same, in a new folder that is kept."""
    copy_exports(office, folder)
    run_gradpath(folder, "init", ".")
    run_gradpath(folder, "questions", "--accept")
    return folder


def chosen_offices(description):
    """Each real office that the command line names, with a folder to work in."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("offices", type=Path)
    parser.add_argument("--only", action="append")
    parser.add_argument("--keep", type=Path, help="Where to leave the studies, to look at.")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for office in sorted(key.parent for key in args.offices.glob("*/key.json")):
            if not args.only or office.name in args.only:
                yield office, (args.keep or Path(scratch)) / office.name


def copy_exports(office, folder):
    """Copy an office's files to a new folder that can be written to, without any study."""
    shutil.copytree(office, folder, ignore=shutil.ignore_patterns("*study.toml*", "gradpath.db*"))
    for path in [folder, *folder.rglob("*")]:
        path.chmod(path.stat().st_mode | 0o200)


class CommandFailed(Exception):
    """The error when a command ends with a status that was not expected."""


def run_gradpath(folder, *words, status=0):
    """Run a command in a folder, and return what it printed."""
    done = subprocess.run(
        [sys.executable, "-m", "gradpath", *words],
        cwd=folder, check=False, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL,
    )  # fmt: skip
    if done.returncode != status:
        said = done.stderr or done.stdout
        raise CommandFailed(f"gradpath {words[0]} ended with {done.returncode}:\n{said}")
    return done.stdout
