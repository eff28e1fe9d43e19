"""All that is held on one student: showing it, erasing it, and where copies of it went."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from sqlite_utils import Database

from gradpath.errors import GradpathError
from gradpath.files import can_write_in
from gradpath.store.backups import back_up
from gradpath.store.connection import Row, rows_of
from gradpath.store.enrolment import Enrolment
from gradpath.store.erasure import Erased
from gradpath.store.events import log_event
from gradpath.store.ledger.base import LedgerBase, refuse_row_numbers
from gradpath.store.people import address_key, holder_of
from gradpath.store.personal_data import delete_rows_on, ids_in_plugins_tables, rows_on
from gradpath.text import find_spelling, id_key

if TYPE_CHECKING:
    from gradpath.data.dataset import Dataset


@dataclass
class Subject:
    """Someone whom an id means, with all that the database and the study's file know them by."""

    person: int | None
    ids: set[tuple[str, str]] = field(default_factory=set)
    """The person's ids, each as a pair of study and id."""
    addresses: set[str] = field(default_factory=set)
    """The person's mail addresses that nobody else shares."""
    name: str = ""
    names: set[str] = field(default_factory=set)
    runs: int = 0
    letters_sent: int = 0

    @property
    def studies(self) -> list[str]:
        return sorted({study for study, _ in self.ids})

    def __str__(self) -> str:
        marks = [self.name, *sorted({id for _, id in self.ids}), *sorted(self.addresses)]
        return (
            f"{', '.join(filter(None, marks))} of {' and '.join(self.studies)} "
            f"(runs: {self.runs}, letters sent: {self.letters_sent})"
        )


class Erasing(LedgerBase):
    """The part of the ledger that shows or erases all that is held on a student."""

    def held_on(self, student: str) -> dict[str, list[Row]]:
        """The student's rows of every table, plugins' included."""
        person = self._person(student)
        return self._file.read(lambda db: rows_on(db, person, student, self._study), {})

    def subjects(self, typed: str, dataset: Dataset | None = None) -> list[Subject]:
        """Everyone whom an id means, in any study or in this study's file, or else an error."""
        runs = self.store.runs(self._study) or self.store.runs()
        if runs:
            refuse_row_numbers(runs[-1])
        elif not self._file.query("SELECT 1 FROM sqlite_sequence"):
            raise GradpathError(f"{self.store.path} holds no run. Check --study and --db.")
        study = self._study or (runs[-1].record["study"] if runs else "")
        enrolment = Enrolment(self.store, dataset) if dataset else None
        in_file = {row.student: row for row in enrolment.sightings} if enrolment else {}
        with self._file.opened() as db:
            stored = {id for (id,) in db.execute("SELECT student FROM people")}
            student = _as_written(typed, stored | ids_in_plugins_tables(db) | in_file.keys())
            sql = "SELECT DISTINCT study FROM people WHERE student = ?"
            persons = {holder_of(db, name, student) for (name,) in db.execute(sql, [student])}
            subjects = {person: _subject(db, person) for person in persons}
            if enrolment and student in enrolment.doubts():
                raise GradpathError(
                    f"It is not known who {student!r} is, so nobody was erased. "
                    "`gradpath people` has the question."
                )
            if enrolment and (row := in_file.get(student)):
                person = enrolment.persons().get(student)
                if person is None and len(subjects) == 1:
                    # Unless their addresses differ, nothing says that these are two people.
                    (other,) = subjects.values()
                    person = None if row.email and other.addresses else other.person
                subject = subjects.setdefault(person, _subject(db, person))
                subject.ids.add((study, student))
                subject.name = subject.name or row.name
                subject.names.add(row.name)
                users = [other for other in in_file.values() if other.email == row.email]
                if row.email and len(users) == 1:
                    subject.addresses.add(row.email)
                else:
                    subject.addresses.discard(row.email)
        return list(subjects.values()) or [Subject(None, {(study, student)})]

    def erase(self, subjects: list[Subject]) -> bool:
        """Remove these people from every table, and leave them out of later runs.

        False if another program is reading the database, which keeps the old bytes till it ends.
        """
        with self._file.writing() as db:
            erased, persons = Erased(db, self.store.path), {subject.person for subject in subjects}
            for subject in subjects:
                ids = {id for _, id in subject.ids}
                sql = "SELECT study, student, person FROM people WHERE key = ?"
                others = {
                    (study, id)
                    for key in {id_key(id) for id in ids}
                    for study, id, person in db.execute(sql, [key]).fetchall()
                    if person not in persons and study not in subject.studies
                }
                erased.add(subject.ids, subject.addresses, subject.names)
                for study, id in others:
                    erased.spare(study, id)
                delete_rows_on(db, subject.person, ids, subject.addresses, {s for s, _ in others})
                log_event(db, self.who, "erase", self._study or subject.studies[0])
        return self._file.compact()

    def record_export(self, path: Path, form: str) -> None:
        """Remember where students' data is being written, so that an erasure can name the place."""
        with self._file.writing() as db:
            db.execute("REPLACE INTO exports VALUES (?, ?)", [str(path.resolve()), form])

    def back_up(self, folder: Path, others: Iterable[Path] = ()) -> None:
        """Copy the database, its key and `others` into a new folder, which an erasure will name."""
        back_up(self._file, folder, others)
        if can_write_in(self.store.path.parent):
            self.record_export(folder, "a backup")

    def exports(self) -> list[Row]:
        return self._file.query("SELECT path, form FROM exports")


def _as_written(typed: str, known: set[str]) -> str:
    """The id as it is stored, or an error, since a slip would erase nobody."""
    if student := typed if typed in known else find_spelling(typed, known):
        return student
    twins = sorted(id for id in known if id_key(id) == id_key(typed))
    hint = f"Did you mean {twins[0]!r}?" if twins else "Check the id, and --study."
    raise GradpathError(f"There is no student {typed!r}, so nobody was erased. {hint}")


def _subject(db: Database, person: int | None) -> Subject:
    subject = Subject(person)
    for row in rows_of(db, "SELECT * FROM people WHERE person = ? ORDER BY seen", person):
        subject.name = row["name"] or subject.name
        subject.names.add(row["name"])
        if holder_of(db, row["study"], row["student"]) == person:
            subject.ids.add((row["study"], row["student"]))
        sql = "SELECT 1 FROM people WHERE email = ? AND person != ?"
        if address_key(row["email"]) and not rows_of(db, sql, row["email"], person):
            subject.addresses.add(row["email"])
    subject.runs = db["students"].count_where("person = ?", [person])
    subject.letters_sent = db["deliveries"].count_where("person = ?", [person])
    return subject
