"""Joining a new run's students to the people whom the ledger knows."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from sqlite_utils import Database

from gradpath.errors import GradpathError
from gradpath.masking import without_secrets
from gradpath.store.erasure import Erased
from gradpath.store.events import log_event
from gradpath.store.identities import Doubt, Identities, identify
from gradpath.store.opt_out_records import THE_FILE, record_opt_out
from gradpath.store.people import BEFORE_ANY_RUN, Sighting, former_id, latest_ids, remember
from gradpath.store.personal_data import rename_in_plugins_tables
from gradpath.store.revisions import follow_last_run
from gradpath.store.runs import Store
from gradpath.store.sharing import forget_receipts

if TYPE_CHECKING:
    import pandas as pd

    from gradpath.data.dataset import Dataset

_MANY = 10
_DROP_STALE_APPROVALS = """
    UPDATE reviews SET approved = NULL
    WHERE study = (SELECT study FROM runs WHERE id = ?1 AND NOT rehearsal) AND approved !=
        (SELECT fingerprint FROM students s INDEXED BY students_by_person
        JOIN letters l USING (run, student) WHERE s.run = ?1 AND s.person = reviews.person)"""
_PROVISIONAL_OPT_OUTS = """SELECT student, person, scope FROM opt_outs
    JOIN provisional_people USING (person) WHERE study = ?"""


class Enrolment:
    """Everyone in a study's file as it is now, to be matched with those seen before."""

    def __init__(self, store: Store, dataset: Dataset) -> None:
        self._store, self._dataset, self._study = store, dataset, dataset.study.path.name

    @cached_property
    def sightings(self) -> list[Sighting]:
        students, spec = self._dataset.students, self._dataset.study.settings.students
        people, ids = self._dataset.opt_outs.people, students.frame.index
        emails = _by_id(people["id"], people["email"]) | _by_id(ids, students.by_role("email"))
        names = _by_id(people["id"], people["name"]) | _by_id(ids, students.by_role("name"))
        source = " ".join(filter(None, [without_secrets(spec.path), spec.sheet, spec.table]))
        # A row's number passes to someone else, so it is never taken for a person.
        return [
            Sighting.of(self._study, student, email, names.get(student), source)
            for student, email in (emails.items() if students.with_role("id") else ())
        ]

    def check(self, carry_over: bool) -> list[str]:
        """Return notices on changed ids and standing opt-outs.

        If many ids have changed since the last run, that is an error unless `carry_over` is true.
        """
        return self._store.file.read(lambda db: self._check(db, carry_over), [])

    def persons(self) -> dict[str, int]:
        """The ledger's number for each student whom it knows, under this id or a former one."""
        return self._identities.persons

    def doubts(self) -> dict[str, Doubt]:
        """By id, each row that may or may not be someone known, where that matters."""
        return self._that_matter(self._identities)

    def record(self, db: Database, run: int) -> None:
        """Tie a run that has just been stored to the ledger, in the same transaction."""
        found = self._identify(db)  # Someone may have been erased while the run was training.
        self._leave_out_erased(db, found, run)
        wanted = {*self._current, *found.persons, *self._dataset.opt_outs.in_file}
        wanted = (wanted | self._that_matter(found).keys()) - found.barred
        before = latest_ids(db, self._study)
        persons = remember(
            db, (s for s in self.sightings if s.student in wanted), found.persons, run
        )
        self._carry_over(db, before, persons, run)
        _mark_provisional(db, persons, found)
        self._hand_on_opt_outs(db, persons)
        db.conn.executemany(
            "UPDATE students SET person = ? WHERE run = ? AND student = ?",
            [(person, run, student) for student, person in persons.items()],
        )
        self._record_opt_outs(db, persons)
        if not self._dataset.rehearsal:
            follow_last_run(db, self._study, run)
        db.execute(_DROP_STALE_APPROVALS, [run])

    def record_opt_outs(self) -> None:
        """Keep the files' opt-outs between two runs, since the next export may lack them."""
        listed = self._dataset.opt_outs.in_file.keys()
        if not listed or not self.sightings:
            return
        with self._store.file.writing() as db:
            found = self._identify(db)
            wanted = listed - found.persons.keys() - found.barred
            unseen = (sighting for sighting in self.sightings if sighting.student in wanted)
            added = remember(db, unseen, {}, BEFORE_ANY_RUN)
            _mark_provisional(db, added, found)
            self._record_opt_outs(db, found.persons | added)

    @cached_property
    def _current(self) -> list[str]:
        return self._dataset.students.current.tolist()

    @cached_property
    def _identities(self) -> Identities:
        return self._store.file.read(self._identify, Identities({}, set(), {}))

    def _identify(self, db: Database) -> Identities:
        people = self._dataset.opt_outs.people
        former = people["id"][people["is_former"]].tolist()
        return identify(db, Erased(db, self._store.path), self.sightings, former)

    def _that_matter(self, found: Identities) -> dict[str, Doubt]:
        """The doubts on those who would get letters, or who are left out until it is settled."""
        opt_outs = self._dataset.opt_outs
        concerned = {*self._current, *opt_outs.of_all, *opt_outs.of_letters}
        return {id: doubt for id, doubt in found.doubts.items() if id in concerned}

    def _check(self, db: Database, carry_over: bool) -> list[str]:
        known, notices = self.persons(), []
        sql = "SELECT person, student FROM people WHERE study = ? AND seen = ?"
        answered = set(db.execute(sql, [self._study, BEFORE_ANY_RUN]))
        changed = {
            old: new
            for old, new in _changed_ids(latest_ids(db, self._study), known).items()
            if (known[new], new) not in answered and old != former_id(new, known[new])
        }
        if changed:
            old, new = min(changed.items())
            count = len(changed)
            if count >= _MANY and not carry_over:
                raise GradpathError(
                    f"{self._dataset.study.settings.students.path}: {count:,} students have "
                    f"another id than in the last run, such as {old!r}, now {new!r}. If the export "
                    "is wrong, mend it; id_width puts back leading zeros. If the new ids are "
                    "right, `gradpath run --carry-over` moves their letters, holds, opt-outs and "
                    "passcodes to them."
                )
            notices.append(f"Students whose id changed, and whose history went with it: {count:,}.")
        sql = "SELECT person FROM opt_outs WHERE from_file AND study = ?"
        once_listed = {person for (person,) in db.execute(sql, [self._study])}
        unlisted = known.keys() - self._dataset.opt_outs.in_file.keys()
        if still_out := sum(known[student] in once_listed for student in unlisted):
            notices.append(
                f"Students whom the files no longer list as opted out, and who stay opted out: "
                f"{still_out:,}. See `gradpath student opt-outs`; `student opt-in ID` undoes one."
            )
        return notices

    def _carry_over(
        self, db: Database, before: dict[int, str], persons: dict[str, int], run: int
    ) -> None:
        changed = _changed_ids(before, persons)
        for old, new in changed.items():
            log_event(db, "gradpath", "new id", self._study, new, persons[new], f"was {old}")
        # Someone who has left must not keep a passcode under an id that is now another's.
        present = set(persons.values())
        for person, old in before.items():
            if old in persons and person not in present:
                changed[old] = former = former_id(old, person)
                remember(db, [Sighting.of(self._study, former, "", "", "")], {former: person}, run)
        if changed:
            rename_in_plugins_tables(db, self._study, changed)

    def _hand_on_opt_outs(self, db: Database, persons: dict[str, int]) -> None:
        """Where a mended export has ended a doubt, keep an opt-out that was made meanwhile."""
        present = set(persons.values())
        for student, person, scope in db.execute(_PROVISIONAL_OPT_OUTS, [self._study]).fetchall():
            if student in persons and person not in present:
                record_opt_out(db, "gradpath", self._study, student, persons[student], scope)
                db.execute("DELETE FROM opt_outs WHERE person = ?", [person])

    def _record_opt_outs(self, db: Database, persons: dict[str, int]) -> None:
        in_file = self._dataset.opt_outs.in_file
        for student in sorted(in_file.keys() & persons.keys()):
            record_opt_out(db, THE_FILE, self._study, student, persons[student], in_file[student])

    def _leave_out_erased(self, db: Database, found: Identities, run: int) -> None:
        """Take those who are erased, or may be, out of the run.

        An erased student's new id or address is marked as erased too, as the other may change.
        """
        if gone := [sighting for sighting in self.sightings if sighting.student in found.erased]:
            users, erased = Counter(s.email for s in self.sightings), Erased(db, self._store.path)
            for row in gone:
                addresses = [row.email] if row.email and users[row.email] == 1 else []
                erased.add([(self._study, row.student)], addresses, [row.name])
            forget_receipts(db)
        sql = "DELETE FROM students WHERE run = ? AND student = ?"
        db.conn.executemany(sql, [(run, student) for student in found.barred])


def _by_id(ids: pd.Series | pd.Index, values: pd.Series) -> dict[str, object]:
    return dict(zip(ids.tolist(), values.tolist(), strict=True))


def _mark_provisional(db: Database, persons: dict[str, int], found: Identities) -> None:
    db.conn.executemany("DELETE FROM provisional_people WHERE person = ?", zip(persons.values()))
    in_doubt = (person for student, person in persons.items() if student in found.doubts)
    db.conn.executemany("INSERT INTO provisional_people VALUES (?)", zip(in_doubt))


def _changed_ids(before: dict[int, str], persons: dict[str, int]) -> dict[str, str]:
    """The new id of each student whose id has changed, by the old one."""
    return {before[p]: new for new, p in persons.items() if before.get(p, new) != new}
