"""`gradpath retention`, in a small simulated office whose class of 2027 was mailed and has left."""

import sqlite3
from collections import Counter
from contextlib import closing
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import first_year
import gradpath
from conftest import typing_in
from gradpath.store.core_tables import CORE_TABLES

NAMES = [
    f"{given} {family}"
    for family, given in product(
        ["Berg", "Costa", "Haddad", "Kim", "Novak", "Rao", "Silva", "Okafor", "Tanaka", "Weiss"],
        ["Alex", "Bao", "Dana", "Eli", "Hana", "Imani", "Kai", "Noor", "Rui", "Sasha", "Yuki"],
    )
]
SIZES = {2025: 40, 2026: 40, 2027: 8, 2028: 8, 2029: 8}


class Years:
    """An office that keeps one register, in which graduates stay."""

    def __init__(self, post, move_to):
        self.post, self.cli, self.move_to = post, post.cli, move_to
        self.people = pd.DataFrame(
            [
                {"id": f"C{year}-{n}", "cohort": year, "major": ["Law", "Physics"][n % 2]}
                for year, size in SIZES.items()
                for n in range(size)
            ]
        )
        self.people["name"] = NAMES[: len(self.people)]
        self.people["email"] = self.people.id.str.lower() + "@example.edu"
        self.people["status"] = None
        self.people.index = self.people.id.to_numpy()
        study = {"current": None, "leaves": 6, "public_url": "https://example.edu/careers"}
        post.prepare(study, {"cohort": "cohort", "group": "major", "protected": None})
        self.cli("study", "set", "model.classifier", "majority")
        text = Path("study.toml").read_text()
        Path("study.toml").write_text(
            text[: text.index("[columns")] + text[text.index("[letters") :]
        )
        self.export("2027-01-10")

    def export(self, day):
        """Move to a day, and export the register with the answers of those who have left."""
        self.move_to(day)
        people = self.people
        answers = ["seeking" if n % 4 == 3 else "working" for n in range(len(people))]
        people["status"] = pd.Series(answers, people.index).where(people.cohort < int(day[:4]))
        self.post.office.save(people)

    def mail(self):
        """Run, approve and send. Return the addresses that got a letter."""
        self.post.mailbox.clear()
        self.post.run_and_approve()
        self.post.send("--yes")
        return Counter(self.post.mailbox.received)

    def enforce(self, months=12):
        return self.cli("retention", "--months", months, "--yes").out

    def held_on(self, student):
        held = gradpath.Ledger(gradpath.Store(Path("gradpath.db")), "study.toml").held_on(student)
        return {table: rows for table, rows in held.items() if rows}

    def is_in_the_bytes(self, student):
        stored = b"".join(path.read_bytes() for path in Path().glob("gradpath.db*"))
        marks = [student, *self.people.loc[student, ["name", "email"]]]
        return any(mark.encode() in stored for mark in marks)

    def learnt_from(self):
        return set(self.post.office.load().students.graduates)

    def of(self, *cohorts):
        return list(self.people.id[self.people.cohort.isin(cohorts)])


def sql(statement):
    with closing(sqlite3.connect("gradpath.db")) as db, db:
        return db.execute(statement).fetchall()


@pytest.fixture
def years(post, move_to):
    office = Years(post, move_to)
    assert len(office.mail()) == 24
    return office


def test_a_class_goes_wholly_once_its_time_is_up_and_the_next_years_are_unharmed(years, cli):
    cli("letters", "note", "C2027-0", "Has a zebra")
    cli("letters", "hold", "C2027-1")
    cli("letters", "note", "C2029-0", "Is shy")
    cli("casework", "goal", "C2027-2", "Zookeeper")
    cli("passcodes")
    cli("study", "set", "mailing", "spring")
    cli("run", "--again")
    cli("letters", "edit", "C2027-3", "--replace", "Dear", "--with", "Ahoy")
    cli("letters", "approve", "C2027-4")
    cli("study", "set", "letters.signature", "The office")
    cli("run", "--again")
    sql("CREATE TABLE visits (student TEXT, place TEXT)")
    sql("INSERT INTO visits VALUES ('C2027-0', 'Zanzibar'), ('C2029-0', 'Lima'), ('X9', 'Oslo')")
    had = {table for student in years.of(2027) for table in years.held_on(student)}
    assert had >= {"edits", "superseded", "links", "passcodes", "deliveries", "notes", "visits"}
    years.export("2028-01-10")
    assert len(years.mail()) == 8  # The finalists. Nothing is new to the class below.
    cli("report", "--public")
    cli("backup", "copy")
    published = sql("SELECT * FROM publications")

    years.export("2028-06-30")
    assert "Nothing is due" in years.enforce() and years.is_in_the_bytes("C2027-0")
    years.export("2028-07-01")
    staying = {student: years.held_on(student) for student in years.of(2028, 2029)}
    said = years.enforce()
    assert "people: 8" in said and "students.csv" in said and str(Path("copy").resolve()) in said
    assert not any(map(years.is_in_the_bytes, years.of(2027)))
    stored = Path("gradpath.db").read_bytes()
    assert not any(word in stored for word in (b"zebra", b"Zookeeper", b"Ahoy", b"Zanzibar"))
    assert {student: years.held_on(student) for student in staying} == staying
    assert published and sql("SELECT * FROM publications") == published
    again = cli("retention", "--months", 12, "--yes")
    assert "Nothing is due" in again.out and "'X9'" in again.err

    years.export("2029-01-10")
    assert years.mail() == {f"c2029-{n}@example.edu": 1 for n in range(8)}
    assert years.learnt_from() >= set(years.of(2027))
    assert not any(map(years.is_in_the_bytes, years.of(2027)))
    assert "people: 8" in years.enforce(months=1) and not years.is_in_the_bytes("C2028-0")
    assert not years.mail()


def test_opt_outs_and_erasures_go_on_holding(years, cli):
    cli("student", "opt-out", "C2027-0", "--note", "Has a zebra")
    cli("student", "opt-out", "C2027-1", "--scope", "all")
    cli("student", "erase", "C2027-2", "--yes")
    years.export("2028-09-01")
    assert "people: 7" in years.enforce()
    assert years.held_on("C2027-0").keys() == {"people", "opt_outs"}
    assert b"zebra" not in Path("gradpath.db").read_bytes()
    assert "Nothing is due" in years.enforce()
    assert set(years.of(2027)) - years.learnt_from() == {"C2027-1", "C2027-2"}
    years.people.loc[years.of(2027), "cohort"] = 2029  # They all come back to study.
    years.export("2028-09-02")
    mailed = {address for address in years.mail() if address.startswith("c2027")}
    assert mailed == {f"c2027-{n}@example.edu" for n in range(3, 8)}


def test_a_graduate_is_not_taken_for_a_namesake_who_opted_out(years, cli):
    years.people.loc["C2027-1", "name"] = years.people.name["C2027-0"]
    years.export("2027-01-11")
    cli("people", "set", "C2027-1", "--is", "same")
    cli("student", "opt-out", "C2027-0", "--scope", "all")
    years.people = years.people.drop("C2027-0")
    years.export("2028-09-01")
    assert "people: 8" in years.enforce()
    assert years.held_on("C2027-1").keys() == {"people", "events"}
    assert years.learnt_from() >= set(years.of(2027))


def test_nobody_goes_who_may_be_studying_or_was_seen_lately(years, cli):
    years.people.loc["C2027-0", "cohort"] = 2029  # Repeats two years.
    years.people = years.people.drop(
        "C2029-0"
    )  # Is missing from an export, but not yet due to leave.
    years.people.loc["C2027-1", ["id", "email", "cohort"]] = "M1", "m1@example.edu", 2030
    years.export("2028-03-01")
    cli("letters", "note", "C2027-2", "Came back for advice")
    years.export("2028-09-01")
    assert "people: 5" in years.enforce()
    for student in ("C2027-0", "C2029-0", "C2027-1", "C2027-2"):
        assert "deliveries" in years.held_on(student)


def test_an_id_that_has_passed_to_a_newcomer_keeps_the_newcomers_rows(years, cli):
    former = years.people.name["C2027-0"]
    years.people.loc["C2027-0", ["name", "email", "cohort"]] = "Zoe Park", "zoe@example.edu", 2030
    years.export("2028-09-01")
    cli("people", "set", "C2027-0", "--is", "new")
    years.mail()
    before = years.held_on("C2027-0")
    assert "links" in before and "people: 8" in years.enforce()
    assert years.held_on("C2027-0") == before
    assert former.encode() not in Path("gradpath.db").read_bytes()


def test_another_studys_students_stay(years, cli):
    Path("other.toml").write_text(Path("study.toml").read_text())
    cli("run", "--study", "other.toml")
    years.export("2028-09-01")
    assert "Nothing is due" in years.enforce()
    cli("runs", "prune", "--keep", 0, "--study", "other.toml", "--yes")
    assert "people: 8" in years.enforce() and not years.is_in_the_bytes("C2027-0")


def test_a_run_goes_with_its_last_student_and_pruned_runs_leave_nobody_behind(years, cli):
    cli("run", "--rehearse")
    years.people.loc["new"] = "N1", 2032, "Law", "Zoe Park", "zoe@example.edu", None
    years.export("2030-09-01")
    years.mail()
    assert "whole runs: 2" in years.enforce()
    assert sql("SELECT id FROM runs") == [(3,)]
    for table in CORE_TABLES:
        if sql(f"SELECT 1 FROM pragma_table_info('{table}') WHERE name = 'student'"):
            assert {id for (id,) in sql(f"SELECT student FROM {table}")} <= {"N1", None}
    years.people.loc["new", ["id", "name", "email", "cohort"]] = (
        "N2",
        "Jo Ek",
        "j@example.edu",
        2033,
    )
    years.export("2031-08-01")
    years.mail()
    cli("runs", "prune", "--yes")  # The class of N1 is now unknown, so their last letter counts.
    assert "Nothing is due" in years.enforce()
    years.export("2031-10-01")
    assert "people: 1" in years.enforce() and b"Zoe Park" not in Path("gradpath.db").read_bytes()


def test_it_asks_first_and_removes_nothing_on_unreadable_files(years, cli, monkeypatch):
    years.export("2028-09-01")
    assert "Add --yes" in cli("retention", "--months", 12).err
    typing_in(monkeypatch, "n")
    assert "2027" in cli("retention", "--months", 12).out
    cli("retention", "--months", 0, "--yes", status=2)
    Path("students.csv").rename("gone.csv")
    cli("retention", "--months", 12, "--yes", status=2)
    assert years.is_in_the_bytes("C2027-0")
    Path("gone.csv").rename("students.csv")
    typing_in(monkeypatch, "y")
    cli("retention", "--months", 12)
    assert not years.is_in_the_bytes("C2027-0")
    assert "people: 8, runs: 0" in cli("letters", "log").out


def test_a_roster_goes_once_a_newer_has_replaced_it(cli, tmp_path, monkeypatch, move_to):
    """The commonest office, whose graduates have no ids, and which keeps last year's roster."""
    monkeypatch.chdir(tmp_path)
    Path("graduates.csv").write_bytes(first_year.graduates())
    Path("students 2027.csv").write_bytes(first_year.roster())
    for step in ("init .", "study set leaves 6", "run", "letters approve --all"):
        cli(*step.split())
    move_to("2028-09-01")
    assert "Nothing is due" in cli("retention", "--months", 12, "--yes").out
    Path("students 2029.csv").write_text(
        "Student ID,Name,Email,Class Year,Major\n"
        + "".join(f"T{n},{NAMES[n]},t{n}@example.edu,2029,Law\n" for n in range(12))
    )
    cli("init", ".")
    assert "people: 12; whole runs: 0" in cli("retention", "--months", 12, "--yes").out
    for step in ("letters list", "outreach", "casework list", "report", "init .", "run"):
        cli(*step.split())
    assert "whole runs: 1" in cli("retention", "--months", 12, "--yes").out
    assert len(cli("letters", "list", "--format", "json").rows()) == 12
    assert b"Pat Sample" not in Path("gradpath.db").read_bytes()
