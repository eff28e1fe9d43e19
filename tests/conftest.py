import csv
import gc
import io
import json
import os
import secrets
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tomlkit
import typer
from hypothesis import HealthCheck, Phase, settings

import gradpath
from gradpath.cli import main
from gradpath.cli.app import build_app
from post_office import clock, post  # noqa: F401  (fixtures)

pytest_plugins = ["workplace", "exports", "first_year"]

# The tests' finalists are the class of 2027, whatever the real date.
os.environ["GRADPATH_TODAY"] = "2027-01-01"
# The tests already fill the cores. Those of forking ask for more.
os.environ.setdefault("LOKY_MAX_CPU_COUNT", "1")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40,
    suppress_health_check=list(HealthCheck), phases=[Phase.explicit, Phase.generate],
)  # fmt: skip
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spare the garbage collector the libraries and the collected tests, which never die."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(100_000)  # As after any command.


@dataclass
class Result:
    status: int
    out: str
    err: str

    def rows(self):
        return json.loads(self.out)

    def csv(self):
        return list(csv.reader(io.StringIO(self.out)))


@pytest.fixture(autouse=True)
def own_settings_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes the notes that gradpath keeps in the user's settings folder."""
    folder = tmp_path_factory.getbasetemp() / "settings" / secrets.token_hex(8)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder))
    monkeypatch.setattr(typer, "get_app_dir", lambda name: str(folder / name))
    return folder


@pytest.fixture
def move_to(monkeypatch):
    """Moves the calendar to a day, such as "2028-01-10"."""
    return lambda day: monkeypatch.setenv("GRADPATH_TODAY", day)


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process, and checks its exit status unless that is None."""

    def invoke(*arguments, status=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        result = Result(stopped.value.code or 0, *capsys.readouterr())
        assert status is None or result.status == status, result.err
        return result

    return invoke


def typing_in(monkeypatch, *lines):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdin", Terminal("\n".join(lines) + "\n"))


def simulated_students(graduates=400, current=60, seed=0):
    """One table in which marks and an internship lead to work, and only workers have pay."""
    random = np.random.default_rng(seed)
    size = graduates + current
    frame = pd.DataFrame(
        {
            "id": [f"{number:04d}" for number in range(1, size + 1)],
            "name": [f"Student {chr(65 + number % 26)}{number}" for number in range(size)],
            "gender": random.choice(["F", "M"], size),
            "major": random.choice(["Law", "Physics"], size),
            "mark": random.normal(65, 10, size).round(1),
            "test": random.integers(200, 800, size),
            "internship": random.choice(["yes", "no"], size),
        }
    )
    chance = 0.6 + 0.17 * (frame.mark - 65) + 1.6 * (frame.internship == "yes")
    working = chance + random.logistic(size=size) > 0
    frame["status"] = np.where(working, "working", "seeking")
    frame["pay"] = pd.Series(random.integers(200, 500, size) * 100, dtype="Int64").where(working)
    frame.loc[graduates:, ["status", "pay"]] = None
    return frame


STUDY = {
    "study": {"contact": "careers@example.edu", "current": "status is missing"},
    "students": {"path": "students.csv", "id": "id", "name": "name", "protected": ["gender"]},
    "outcome": {"column": "status", "adverse": ["seeking"], "labels": {"working": "a job"}},
    "model": {"classifier": "logistic"},
    "columns": {
        "mark": {"label": "degree mark", "improve": "higher"},
        "internship": {"label": "internship", "improve": "yes", "advice": "Apply in May."},
    },
}


def merged(base, changes):
    """`base` with `changes` laid over it. None removes a key."""
    result = dict(base)
    for key, value in changes.items():
        if isinstance(value, dict):
            value = merged(base.get(key, {}), value)
        result[key] = value
    return {key: value for key, value in result.items() if value is not None}


class Office:
    """A working folder with a simulated table and its study."""

    _databases = {}
    """The database after a first run, by the files that were run."""

    def __init__(self, folder):
        self.folder = folder
        self.students = simulated_students()
        self.save()
        self.study()

    def save(self, frame=None, name="students.csv"):
        (self.students if frame is None else frame).to_csv(self.folder / name, index=False)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def study(self, /, **changes):
        self.write("study.toml", tomlkit.dumps(merged(STUDY, changes)))

    def rules(self, *rules, **changes):
        self.write("rules.toml", tomlkit.dumps({"rule": list(rules)}))
        self.study(letters={"rules": "rules.toml"}, **changes)

    def plugin(self, source, name="local", **changes):
        self.write(f"{name}.py", source)
        self.write("plugin_registry.toml", f'[plugins.{name}]\nmodule = "{name}.py"\n')
        self.study(**changes)

    def load(self, rehearse=False):
        return gradpath.load_dataset(gradpath.load_study(self.folder / "study.toml"), rehearse)

    def account(self, table="students"):
        return next(account for account in self.load().accounts if account.table == table)

    def run(self, **options):
        return gradpath.run(self.folder / "study.toml", **options)

    def after_a_run(self):
        """The first run, for a test of what follows it. Offices with the same files share one.

        Use `run` where the run itself is tested, or where anything has been patched.
        """
        database = self.folder / "gradpath.db"
        assert not database.exists()
        paths = sorted(filter(Path.is_file, self.folder.rglob("*")))
        files = tuple((path.relative_to(self.folder), path.read_bytes()) for path in paths)
        if files in self._databases:
            database.touch(mode=0o600)
            database.write_bytes(self._databases[files])
        else:
            self.run()
            self._databases[files] = database.read_bytes()
        return gradpath.Store(database).run()

    def letters(self, **options):
        return {letter.student: letter.text for letter in self.run(**options).letters()}


@pytest.fixture
def office(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Office(tmp_path)


@pytest.fixture(scope="session")
def demo(tmp_path_factory) -> Path:
    """The demo's folder after its run. Tests must not change it."""
    folder = tmp_path_factory.mktemp("demo")
    with pytest.raises(SystemExit) as stopped:
        main(["demo", str(folder)])
    assert not stopped.value.code
    return folder


def all_commands(group, prefix=""):
    for name, command in group.commands.items():
        if is_group := hasattr(command, "commands"):
            yield from all_commands(command, f"{name} ")
        if not is_group or command.invoke_without_command:
            yield prefix + name, command


COMMANDS = dict(all_commands(typer.main.get_command(build_app())))
