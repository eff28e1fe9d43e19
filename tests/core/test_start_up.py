"""Commands that only read the database import no heavy library."""

import subprocess
import sys

import pytest

HEAVY = {"pandas", "pyarrow", "scipy", "sklearn", "jinja2", "flask", "torch"}
ONLY_READING = [
    "--version", "--help", "plugins list", "runs", "runs prune", "forecasts", "outreach",
    "why 0401", "letters show 0401", "letters list", "letters list --group law", "letters log",
    "letters sample", "casework list", "casework requests", "casework log", "student opt-outs",
]  # fmt: skip
RUNS_EACH = """
import contextlib, sys
from gradpath.cli import main
for command in sys.argv[1:]:
    with contextlib.redirect_stdout(sys.stderr):
        try:
            main(command.split())
        except SystemExit as stopped:
            assert not stopped.code, command
    print(*sys.modules)
"""
STORES_PANDAS_VALUES = """
import gradpath, pathlib, sys
store = gradpath.Store(pathlib.Path("gradpath.db"))
assert "pandas" not in sys.modules
import numpy, pandas, sqlite_utils
tables = store.plugin_tables(sqlite_utils.Migrations("visits"))
with tables.writing() as db:
    db["visits"].insert({"day": pandas.Timestamp("2027-03-09"), "count": numpy.int64(2)})
print(tables.query("SELECT * FROM visits"))
"""


def python(script, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_a_command_that_only_reads_the_database_imports_nothing_heavy(office):
    office.study(students={"group": "major"})
    office.after_a_run()
    for command, loaded in zip(ONLY_READING, python(RUNS_EACH, *ONLY_READING), strict=True):
        assert not HEAVY.intersection(loaded.split()), command


def test_a_list_of_opt_outs_is_still_read_first(office):
    office.write("stop.csv", "id\n0402\n")
    office.study(students={"exclude": "stop.csv"})
    office.after_a_run()
    office.write("stop.csv", "id\n0402\n0401\n")
    with pytest.raises(AssertionError, match="has opted out"):
        python(RUNS_EACH, "letters show 0401")


def test_a_plugin_can_store_pandas_values_though_the_store_was_imported_first(office):
    office.after_a_run()
    assert python(STORES_PANDAS_VALUES) == ["[{'day': '2027-03-09T00:00:00', 'count': 2}]"]
