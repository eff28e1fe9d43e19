"""Removing what is held on people who left long ago. Unlike an erasure, this bars nobody."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlite_utils import Database

from gradpath.errors import GradpathError
from gradpath.store.connection import Row, rows_of
from gradpath.store.core_tables import CORE_TABLES
from gradpath.store.enrolment import Enrolment
from gradpath.store.events import log_event
from gradpath.store.ledger.consent import Consent
from gradpath.store.mailings import day_of
from gradpath.store.opt_out_records import heed_opt_out_lists
from gradpath.store.people import forget_unneeded
from gradpath.store.personal_data import ids_in_plugins_tables
from gradpath.store.sharing import forget_receipts

if TYPE_CHECKING:
    import pandas as pd

    from gradpath.data.dataset import Dataset

_WHO_IS_WHO = ("people", "provisional_people", "opt_outs")
# Another study's files are not read here, so whoever it last had may still be studying.
_PEOPLE = """SELECT person,
    (SELECT cohort FROM students WHERE person = p.person ORDER BY run DESC LIMIT 1) AS cohort,
    (SELECT count(*) FROM deliveries WHERE person = p.person) AS letters_sent,
    person IN (SELECT person FROM opt_outs) AS opted_out,
    (SELECT max(at) FROM (
        SELECT finished AS at FROM students JOIN runs ON id = run WHERE person = p.person
        UNION ALL SELECT at FROM deliveries WHERE person = p.person
        UNION ALL SELECT at FROM events WHERE person = p.person)) AS last_seen
    FROM people p WHERE study = ?1 AND person NOT IN (SELECT person FROM people o
        WHERE study != ?1 AND seen >= (SELECT max(id) FROM runs
            WHERE study = o.study AND NOT rehearsal))
    GROUP BY person"""
_HOLDERS = "SELECT study, student, person, max(seen) FROM people GROUP BY study, student"


@dataclass(frozen=True)
class Overdue:
    """What a study's database has held for longer than a number of `months`."""

    months: int
    people: list[Row]
    """Each `person`, with their `cohort`, `letters_sent`, `opted_out` and any time `last_seen`."""
    runs: list[int]
    undated: list[str]
    """The ids that only plugins' tables have. Nothing says how old those are, so they stay."""


class Retention(Consent):
    """The part of the ledger that removes what has been held for too long."""

    def overdue(self, dataset: Dataset, months: int) -> Overdue:
        """The people and the runs whose time is up, judged on the study's files as they are.

        A person's time counts from the latest of their class's leaving, their last run and their
        last event. A run's is up once it is that old, and has nobody who stays.
        """
        if dataset.question:
            raise GradpathError(dataset.question)
        heed_opt_out_lists(self.store, dataset.study.path)  # It needs their former ids.
        enrolment, nothing = Enrolment(self.store, dataset), Overdue(months, [], [], [])
        return self._file.read(lambda db: self._overdue(db, dataset, enrolment, months), nothing)

    def remove_overdue(self, dataset: Dataset, shown: Overdue) -> bool:
        """Remove what `overdue` gave, but for anyone who has been seen since. Opt-outs stay.

        False if another program is reading the database, which keeps the old bytes till it ends.
        """
        enrolment = Enrolment(self.store, dataset)
        with self._file.writing() as db:
            due = self._overdue(db, dataset, enrolment, shown.months)
            persons = {p["person"] for p in due.people} & {p["person"] for p in shown.people}
            runs = sorted({*due.runs} & {*shown.runs})
            said = f"people: {len(persons)}, runs: {len(runs)}, after {shown.months} months"
            # This comes first, so that no later event gets the number of one that is deleted.
            log_event(db, self.who, "retention", self.study, detail=said)
            _delete_history(db, persons)
            self._forget_names(db, dataset.opt_outs.people, enrolment.persons())
        return self.store.delete(runs)

    def _overdue(
        self, db: Database, dataset: Dataset, enrolment: Enrolment, months: int
    ) -> Overdue:
        import pandas as pd

        calendar = dataset.classes.calendar.leaving_late()
        first_kept = (pd.Timestamp(calendar.day) - pd.DateOffset(months=months)).date()

        def is_old(at: str) -> bool:
            # Within one academic year, the record of a letter is what prevents a second.
            return day_of(at) < first_kept and calendar.has_turned_since(day_of(at))

        def left_long_ago(cohort: str | None) -> bool:
            to_go = calendar.months_to_go(cohort or "")
            return to_go is None or -to_go > months

        people = [
            row
            for row in _not_studying(rows_of(db, _PEOPLE, self.study), dataset, enrolment)
            # Of someone who opted out and has no date, only the opt-out is left.
            if (is_old(row["last_seen"]) if row["last_seen"] else not row["opted_out"])
            and left_long_ago(row["cohort"])
        ]
        going = {None, *(row["person"] for row in people)}
        stored = self.store.runs(self.study)
        latest = [run.id for run in stored if not run.record["rehearsal"]][-1:]
        runs = [
            run.id
            for run in stored
            if run.id not in latest and is_old(run.record["finished"])
            if {row["person"] for row in run.rows("students", columns="person")} <= going
        ]
        known = {id for (id,) in db.execute("SELECT student FROM people")}
        known.update(dataset.opt_outs.people["id"])
        return Overdue(months, people, runs, sorted(ids_in_plugins_tables(db) - known))

    def _forget_names(self, db: Database, people: pd.DataFrame, persons: Mapping[str, int]) -> None:
        """Forget who those with no history are, unless their rows would then be left out.

        That is so of a graduate with the name or the id of someone who opted out or was erased.
        """
        before = self._left_out(db, people)
        db.execute("SAVEPOINT remembering")
        forget_unneeded(db)
        after = self._left_out(db, people)
        db.execute("ROLLBACK TO remembering")
        mistaken = (after.of_all - before.of_all) | (after.of_letters - before.of_letters)
        for student in sorted(mistaken & persons.keys()):
            about = {"student": student, "person": persons[student]}
            self._log(db, "name kept", about, "so that they are not taken for someone else")
        forget_unneeded(db)


def _not_studying(people: list[Row], dataset: Dataset, enrolment: Enrolment) -> list[Row]:
    """These people, less any who may still be studying. A cohort in the files is the one given."""
    students, classes, listed = dataset.students, dataset.classes, dataset.opt_outs.people
    ids = {person: student for student, person in enrolment.persons().items()}
    cohorts, studying = classes.cohorts[classes.is_dated].to_dict(), set(students.not_yet_left)
    unsure = set(listed["id"][~listed["is_former"]]) - {*students.surveyed}
    in_doubt = {other.person for doubt in enrolment.doubts().values() for other in doubt.candidates}
    found = []
    for row in people:
        student = ids.get(row["person"])
        cohort = cohorts.get(student) or row["cohort"]
        may_study = student in unsure and not classes.has_left(cohort or "")
        if not (student in studying or may_study or row["person"] in in_doubt):
            found.append(row | {"cohort": cohort})
    return found


def _delete_history(db: Database, persons: Collection[int]) -> None:
    """Delete these people's rows, but for who they are and that they opted out."""
    holders = db.execute(_HOLDERS).fetchall()
    theirs = [(study, id) for study, id, person, _ in holders if person in persons]
    others = {id for _, id, person, _ in holders if person not in persons}
    db.execute("PRAGMA defer_foreign_keys = ON")  # Plugins' tables may refer to each other.
    db.execute("CREATE TEMP TABLE going (person INTEGER PRIMARY KEY)")
    db.execute("CREATE TEMP TABLE going_ids (study TEXT, student TEXT, is_theirs_alone INTEGER)")
    db.conn.executemany("INSERT INTO going VALUES (?)", zip(persons))
    db.conn.executemany(
        "INSERT INTO going_ids VALUES (?, ?, ?)", [(s, id, id not in others) for s, id in theirs]
    )
    for table in db.tables:
        columns, whose = table.columns_dict, []
        if "person" in columns and table.name not in _WHO_IS_WHO:
            whose.append("person IN going")  # A run's other rows go with its row of `students`.
        if "student" in columns and table.name not in CORE_TABLES:
            whose.append("student IN (SELECT student FROM going_ids WHERE is_theirs_alone)")
            if "study" in columns:
                whose.append("(study, student) IN (SELECT study, student FROM going_ids)")
        if whose:
            db.execute(f'DELETE FROM "{table.name}" WHERE {" OR ".join(whose)}')
    forget_receipts(db)  # They vouch for forecasts, some of which have now gone.
