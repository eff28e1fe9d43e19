"""The questions on who is who, and their answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from sqlite_utils import Database

from gradpath.errors import GradpathError
from gradpath.store.connection import Row
from gradpath.store.enrolment import Enrolment
from gradpath.store.erasure import Erased
from gradpath.store.identities import Candidate, Doubt
from gradpath.store.ledger.base import LedgerBase
from gradpath.store.people import BEFORE_ANY_RUN, remember
from gradpath.store.personal_data import delete_rows_on, merge_into
from gradpath.text import suggest

if TYPE_CHECKING:
    from gradpath.data.dataset import Dataset

_SAME, _NEW = "same", "new"


class Doubts(LedgerBase):
    """The part of the ledger that asks whether a row is a newcomer, and takes the answer."""

    def doubts(self, dataset: Dataset) -> list[Row]:
        """The `id`, `name` and `email` of each student in doubt, with whom they `may_be`."""
        return [
            {"id": id, "name": doubt.row.name, "email": doubt.row.email}
            | {"may_be": "; ".join(map(_described, doubt.candidates))}
            for id, doubt in Enrolment(self.store, dataset).doubts().items()
        ]

    def settle(self, dataset: Dataset, answers: Mapping[str, str]) -> None:
        """Say of students in doubt that each is "new", the "same", or the one with a former id."""
        enrolment = Enrolment(self.store, dataset)
        doubts = enrolment.doubts()
        for student in sorted(answers.keys() - doubts.keys()):
            raise GradpathError(f"There is no question on {student!r}. {suggest(student, doubts)}")
        chosen = {id: _chosen(doubts[id], answer) for id, answer in answers.items()}
        claims = Counter(other for other in chosen.values() if other and other.person)
        for claimed in (other for other, count in claims.items() if count > 1):
            raise GradpathError(f"Several students cannot all be {_described(claimed)}. Name one.")
        persons = enrolment.persons()
        with self._file.writing() as db:
            for student, other in chosen.items():
                self._settle(db, doubts[student], persons.get(student), other)

    def _settle(
        self, db: Database, doubt: Doubt, provisional: int | None, other: Candidate | None
    ) -> None:
        row = doubt.row
        if other and other.person is None:
            Erased(db, self.store.path).add([(row.study, row.student)], [], [row.name])
            if provisional:
                delete_rows_on(db, provisional, [row.student], [], [])
            return
        person = other.person if other else provisional
        if provisional and person and person != provisional:
            merge_into(db, person, provisional, row.study, row.student)
        db.execute("DELETE FROM provisional_people WHERE person = ?", [provisional])
        known = {row.student: person} if person else {}
        about = {
            "student": row.student,
            "person": remember(db, [row], known, BEFORE_ANY_RUN)[row.student],
        }
        self._log(db, "same person" if other else "new person", about)


def _chosen(doubt: Doubt, answer: str) -> Candidate | None:
    if answer == _NEW:
        return None
    named = [candidate for candidate in doubt.candidates if candidate.student == answer]
    found = doubt.likeliest if answer == _SAME else named
    if len(found) != 1:
        raise GradpathError(
            f"{doubt.row.student!r} may be {' or '.join(map(_described, doubt.candidates))}. "
            f"Answer with the former id, or {_NEW!r}. Nothing was changed."
        )
    return found[0]


def _described(candidate: Candidate) -> str:
    return ", ".join(filter(None, [candidate.student, candidate.name, candidate.email]))
