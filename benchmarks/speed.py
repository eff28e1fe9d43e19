"""Every command and page, timed on real and simulated offices, with the slowest first.

python benchmarks/speed.py DATA [--office NAME]... [--only STEP]... [--headline] [--repeats 5]

DATA is described in docs/benchmarks.md. An office is the name of a folder in DATA/offices, or a
number of simulated students. A step is a name from the first column, in which * matches anything.
Times are medians, in units of the time that Python takes to import pandas, scikit-learn and SciPy.
The status is 1 if a step failed, or if speed_steps.py leaves out a command or a page.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import median

import pandas as pd
import speed_steps as steps
import typer
from offices import CommandFailed, copy_exports
from speed_office import PASSWORD, Office

import gradpath
from gradpath.cli.app import build_app
from gradpath_plugins.web.app import create_app

UNIT = [sys.executable, "-c", "import pandas, sklearn.linear_model, scipy.stats"]
SIMULATED = ["600", "6000", "60000"]
SIZED_AFTER = {steps.FIRST_RUN: "after one run", steps.SECOND_RUN: "after two"}
EVERY_STEP = [
    step for scene in [steps.SET_UP, *steps.IN_EVERY_OFFICE, *steps.IN_ONE_OFFICE] for step in scene
]


def seconds_for(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


class Timings:
    """The seconds that each step took in one office, and the database's size a letter."""

    def __init__(self, name, scenes, wanted):
        self.name, self.wanted = name, wanted
        self.units, self.seconds, self.failures, self.kilobytes = [], defaultdict(list), {}, {}
        self.scenes = list(filter(None, map(self._as_far_as_wanted, scenes)))

    def _as_far_as_wanted(self, scene):
        ends = [place + 1 for place, step in enumerate(scene) if step.name in self.wanted]
        return scene[: max(ends, default=0)]

    def take(self, data, repeats):
        """Play the scenes on a fresh copy each time. Set-up that is not timed is done only once."""
        shared = next((n for n, step in enumerate(steps.SET_UP) if step.name in self.wanted), None)
        set_up = steps.SET_UP if self.scenes else self._as_far_as_wanted(steps.SET_UP)
        once, each_time = set_up[:shared], [] if shared is None else set_up[shared:]
        with tempfile.TemporaryDirectory() as scratch:
            folder, kept = Path(scratch, "office"), Path(scratch, "kept")
            self._fetch(data, folder)
            if self._play(folder, [once]):
                folder.rename(kept)
                for _ in range(repeats):
                    shutil.copytree(kept, folder)
                    self._time_unit()
                    if self._play(folder, [each_time]):
                        self._play(folder, self.scenes)
                    self._time_unit()
                    shutil.rmtree(folder)
        return self

    def _fetch(self, data, folder):
        if not self.name.isdigit():
            copy_exports(data / "offices" / self.name / "exports", folder)
            return
        simulate = [sys.executable, data / "tools/make_office.py", folder, "--students", self.name]
        subprocess.run(simulate, check=True, stdout=subprocess.DEVNULL)
        shutil.rmtree(folder / "truth")

    def _time_unit(self):
        self.units.append(seconds_for(lambda: subprocess.run(UNIT, check=True)))

    def _play(self, folder, scenes):
        """Do each scene's steps until one fails, and say whether every scene reached its end."""
        is_whole = True
        for scene in scenes:
            with Office(folder) as office:
                is_whole &= all(self._do(step, office) or step.is_view for step in scene)
        return is_whole

    def _do(self, step, office):
        name = step.name or f"(preparing: {step.line})"
        try:
            seconds = seconds_for(step.ready(office))
        except (
            CommandFailed,
            gradpath.GradpathError,
            LookupError,
            OSError,
            AttributeError,
        ) as error:
            self.failures[name] = " ".join(str(error).splitlines()[-1:]) or repr(error)
            print(f"{self.name}: {name}: failed", file=sys.stderr)
            return False
        if step.name in self.wanted:
            self.seconds[name].append(seconds)
            print(f"{self.name}: {name}: {seconds:.2f} s", file=sys.stderr)
        if step in SIZED_AFTER:
            self.kilobytes[SIZED_AFTER[step]] = office.kilobytes_a_letter()
        return True

    def in_units(self):
        """Each step's median. One that ever failed counts as endless, and so comes first."""
        found = {name: median(times) / median(self.units) for name, times in self.seconds.items()}
        return found | dict.fromkeys(self.failures, float("inf"))


def not_timed():
    """The commands and the routes that no step covers."""

    def names_in(group, prefix=""):
        for name, command in group.commands.items():
            if is_group := hasattr(command, "commands"):
                yield from names_in(command, f"{name} ")
            if not is_group or command.invoke_without_command:
                yield prefix + name

    commands = set(names_in(typer.main.get_command(build_app())))
    with tempfile.TemporaryDirectory() as folder:
        routes = create_app(Path(folder, "study.toml")).url_map
    left = commands | {rule.rule for rule in routes.iter_rules()}
    for line in (step.line for step in EVERY_STEP if step.name):
        if line.startswith("/"):
            method = "GET" if routes.bind("").test(path := line.partition("?")[0]) else "POST"
            left.discard(routes.bind("").match(path, method, return_rule=True)[0].rule)
        else:
            first, two = (" ".join(line.split()[:count]) for count in (1, 2))
            left.discard(two if two in commands else first)
    return sorted(left)


def show(offices):
    def text(units):
        return "FAILED" if units == float("inf") else f"{units:.2f}"

    table = pd.DataFrame({office.name: office.in_units() for office in offices})
    table = table.loc[table.max(axis=1).sort_values(ascending=False, kind="stable").index]
    print(table.map(text, na_action="ignore").fillna("").to_string())
    facts = {
        office.name: {"The unit in seconds": median(office.units or [float("nan")])}
        | {f"KB a letter {when}": size for when, size in office.kilobytes.items()}
        for office in offices
    }
    print(f"\n{pd.DataFrame(facts).round(2).to_string()}\n")
    for office in offices:
        for name, reason in office.failures.items():
            print(f"Failed in {office.name}: {name}: {reason}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--office", action="append", help="By default, all ten.")
    parser.add_argument("--only", action="append", default=[], metavar="STEP")
    parser.add_argument("--headline", action="store_true", help=", ".join(steps.HEADLINE))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1, help="Offices at once, for a rough look.")
    arguments = parser.parse_args()
    real = sorted(path.parent.name for path in arguments.data.glob("offices/*/exports"))
    names, wanted = arguments.office or [*SIMULATED, *real], set()
    for name in (name for name in names if not name.isdigit() and name not in real):
        parser.error(f"{name} is neither a number of students nor one of: {', '.join(real)}")
    known = [step.name for step in EVERY_STEP if step.name]
    for pattern in arguments.only + steps.HEADLINE * arguments.headline or ["*"]:
        found = [name for name in known if name == pattern or fnmatchcase(name, pattern)]
        wanted.update(found or parser.error(f"{pattern} matches none of: {'; '.join(known)}"))
    os.environ["GRADPATH_ADVISER_PASSWORD"] = PASSWORD
    offices = [
        Timings(name, steps.IN_EVERY_OFFICE + steps.IN_ONE_OFFICE * (name == names[0]), wanted)
        for name in names
    ]
    left_out = not_timed()
    with ThreadPoolExecutor(arguments.jobs) as threads:
        show(list(threads.map(lambda one: one.take(arguments.data, arguments.repeats), offices)))
    if left_out:
        print(f"Not timed, so add them to speed_steps.py: {', '.join(left_out)}")
    sys.exit(bool(left_out) or any(office.failures for office in offices))


if __name__ == "__main__":
    main()
