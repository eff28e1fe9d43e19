"""Slow work that set-up leaves undone: heavy imports, and reading or recognising a table again."""

import subprocess
import sys

import pytest

import gradpath
from exports import graduates, roster, the_table
from gradpath.data.reading import loader
from gradpath_plugins.setup.draft import Draft
from gradpath_plugins.setup.recognisers import outcome_column
from gradpath_plugins.setup.recognisers.people import People


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def noting_calls(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or original(*given))
    return calls


def test_setting_up_imports_nothing_that_learns(folder):
    the_table().to_csv("students.csv", index=False)
    script = """
import sys
from contextlib import suppress
from gradpath import cli
for words in ["init", "."], ["questions", "--accept"], ["columns"], ["outcomes"], ["files"]:
    with suppress(SystemExit):
        cli.main(words)
sys.exit(" ".join({"sklearn", "scipy.stats", "statsmodels", "numba"} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "mark" in gradpath.load_study("study.toml").settings.students.inputs


@pytest.mark.parametrize("at_a_terminal", [False, True])
def test_a_first_run_reads_its_files_once(office, cli, monkeypatch, at_a_terminal):
    office.save(office.students.assign(shoe=office.students.index % 7))
    monkeypatch.setattr("sys.stdin.isatty", lambda: at_a_terminal)
    monkeypatch.setattr("typer.prompt", lambda text, default, **_: default)
    read = noting_calls(monkeypatch, loader, "read_sheet")
    said = cli("run", "--study", office.folder / "study.toml", "--classifier", "majority")
    assert "'shoe'" in (said.out if at_a_terminal else said.err) and len(read) == 1


def test_a_second_plan_recognises_no_table_again(folder, cli, monkeypatch):
    graduates().to_csv("graduates.csv", index=False)
    roster().to_csv("roster.csv", index=False)
    cli("init", ".")
    draft = Draft(folder / "study.toml", None)
    first, asked = draft.plan(), noting_calls(monkeypatch, People, "recognise")
    draft.has_news = True
    second = draft.plan()
    assert second is not first and second.students == first.students
    assert all(export.link for _, export in asked)


def test_peoples_own_words_are_not_read_as_kinds_of_outcome(folder, cli, monkeypatch):
    table = graduates()
    table.assign(Comments=[f"I work on case {n}" for n in table.index]).to_csv("graduates.csv")
    read = noting_calls(monkeypatch, outcome_column, "kind_of")
    cli("init", ".")
    columns = {question for _, question in read}
    assert "Outcome Type" in columns and "Comments" not in columns
