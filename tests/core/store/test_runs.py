import hashlib
import sqlite3
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import gradpath

# Dies without any clean-up just after the given table's rows have gone in.
KILLED_RUN = """
import os, signal, sys, gradpath
from gradpath.store import run_rows as store
insert = store.insert_rows
def insert_then_die(db, table, rows):
    insert(db, table, rows)
    if table == sys.argv[1]:
        os.kill(os.getpid(), signal.SIGKILL)
store.insert_rows = insert_then_die
gradpath.run()
"""


def test_a_killed_run_leaves_the_database_as_it_was(office):
    def killed_at(table):
        assert subprocess.run([sys.executable, "-c", KILLED_RUN, table]).returncode == -9
        return gradpath.Store(Path("gradpath.db")).runs()

    assert killed_at("stored_letters") == []
    office.run()
    before = Path("gradpath.db").read_bytes()
    assert len(killed_at("stored_artifacts")) == 1
    assert Path("gradpath.db").read_bytes() == before


def test_one_seed_gives_the_same_letters_and_another_rehearses_other_students(office):
    first = office.letters(rehearse=True)
    assert first == office.letters(rehearse=True)
    office.study(study={"seed": 1})
    assert first.keys() != office.letters(rehearse=True).keys()


def test_a_run_records_what_made_it(office):
    record = office.run().record
    assert (
        record["inputs"]["students.csv"]
        == hashlib.sha256(Path("students.csv").read_bytes()).hexdigest()
    )
    assert record["study_text"] == Path("study.toml").read_text()
    assert {"file", "logistic", "c45", "forecast"} <= record["versions"].keys()
    assert stat.S_IMODE(Path("gradpath.db").stat().st_mode) == 0o600


def test_prune_keeps_the_latest_run_and_rehearsal(office, cli):
    for rehearse in (False, False, True):
        office.run(rehearse=rehearse)
    assert "would delete runs [1]" in cli("runs", "prune").out
    cli("runs", "prune", "--yes")
    left = sqlite3.connect("gradpath.db").execute("SELECT DISTINCT run FROM findings").fetchall()
    assert left == [(2,), (3,)]


def test_studies_that_share_a_database_see_their_own_runs(office, cli):
    office.after_a_run()
    Path("other.toml").write_text(Path("study.toml").read_text())
    assert "no run of other.toml" in cli("letters", "list", "--study", "other.toml", status=2).err


def test_other_programs_databases_and_newer_ones_are_left_alone(office):
    sqlite3.connect("other.db").executescript("CREATE TABLE runs (id)")
    with pytest.raises(gradpath.GradpathError, match="not gradpath's database"):
        office.run(db="other.db")
    office.run()
    sqlite3.connect("gradpath.db").executescript(
        "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('gradpath', 'later')"
    )
    with pytest.raises(gradpath.GradpathError, match="newer gradpath"):
        office.run()
