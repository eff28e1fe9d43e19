"""Each released database still says what its release said. Columns and keys may be added."""

# ruff: noqa: F811  (pytest finds the imported fixtures by name)

import json
from pathlib import Path

import pytest

from released.offices import either, format_2, listed, printed, rows, sql  # noqa: F401  (fixtures)

LISTS = {
    "statuses.csv": "letters list",
    "unreached.csv": "letters list --unreached",
    "letters-log.csv": "letters log",
    "outreach.csv": "outreach",
    "forecasts.csv": "forecasts",
    "casework.csv": "casework list --all",
    "casework-log.csv": "casework log",
    "opt-outs.csv": "student opt-outs",
    "advisers.csv": "advisers list",
    "runs.csv": "runs",
}


def assert_kept(was, now, place):
    if isinstance(was, dict):
        for key, value in was.items():
            assert key in now, f"{place} has lost {key!r}"
            assert_kept(value, now[key], f"{place}.{key}")
    elif isinstance(was, list):
        assert len(now) == len(was), place
        for number, pair in enumerate(zip(was, now, strict=True)):
            assert_kept(*pair, f"{place}[{number}]")
    else:
        assert now == (pytest.approx(was) if isinstance(was, float) else was), place


def test_the_lists(either, cli):
    kept = {path.name for path in Path("printed").glob("*.csv")} - {"passcodes.csv", "links.csv"}
    assert "statuses.csv" in kept
    for name in sorted(kept):
        assert_kept(rows(printed(name)), listed(cli, LISTS[name]), name)


def test_the_trial(format_2, cli):
    now = cli("analyze", "trial", "--format", "json").rows()
    assert_kept(json.loads(printed("trial.json")), now, "trial")


def test_the_sent_and_the_edited_letters(format_2, cli):
    assert cli("letters", "show", "0316").out == printed("edited-0316.txt")
    assert cli("letters", "show", "0301", "--sent").out == printed("sent-0301.txt")
    cli("runs", "prune", "--yes")
    assert cli("letters", "show", "0301", "--sent").out == printed("sent-0301.txt")


def test_a_students_export(format_2, cli):
    now = cli("student", "export", "0301").rows()
    assert_kept(json.loads(printed("export-0301.json")), now, "export")


def test_an_upgrade_loses_no_row(either, cli):
    def counts():
        tables = sql("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')")
        return {t: sql(f"SELECT count(*) FROM {t}") for (t,) in tables if "sqlite" not in t}

    before = counts()
    cli("runs")
    assert len(before) == {"format-1": 15, "format-2": 25}[either]
    assert before.items() <= counts().items()
