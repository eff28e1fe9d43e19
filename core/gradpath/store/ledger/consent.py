"""Opting out, and back in."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlite_utils import Database

from gradpath.data.study import load_study
from gradpath.errors import GradpathError
from gradpath.store.connection import Row
from gradpath.store.enrolment import Enrolment
from gradpath.store.erasure import Erased
from gradpath.store.identities import identify
from gradpath.store.ledger.base import LAST_WITH_ADDRESS, LATEST_IDS, LedgerBase
from gradpath.store.opt_out_records import heed_opt_out_lists, listed_in_files, record_opt_out
from gradpath.store.people import Sighting, address_key, remember

if TYPE_CHECKING:
    import pandas as pd

    from gradpath.data.dataset import Dataset
    from gradpath.data.reading.opt_outs import OptOuts


class Consent(LedgerBase):
    """The part of the ledger that records opting out, and back in."""

    def opt_out(
        self, student: str, scope: str = "letters", note: str = "", email: str | None = None
    ) -> None:
        """Stop a student's "letters", or "all" use of their record, at once and in later runs.

        For someone in the study's file whom no run has written to, give their `email`, or "".
        """
        row = self.status(student) if email is None else self.find(student)
        with self._file.writing() as db:
            if row is None:
                seen = [Sighting.of(self.study, student, email, None, "")]
                row = {"student": student, "person": remember(db, seen, {}, self.run.id)[student]}
            record_opt_out(db, self.who, self.study, row["student"], row["person"], scope, note)

    def opt_in(self, student: str, note: str = "") -> None:
        """Undo an opt-out. The student's letter must then be approved afresh."""
        row, path = self.status(student), self._folder / self.study
        if not row["opted_out"]:
            raise GradpathError(f"{student!r} has not opted out.")
        if path.is_file() and row["person"] in listed_in_files(self.store, load_study(path)):
            raise GradpathError(
                f"{path}: students.exclude still lists {student!r}. Take them out of it first."
            )
        with self._file.writing() as db:
            db.execute("DELETE FROM opt_outs WHERE person = ?", [row["person"]])
            db.execute("UPDATE reviews SET approved = NULL WHERE person = ?", [row["person"]])
            db.execute("DELETE FROM superseded WHERE person = ?", [row["person"]])
            self._log(db, "opt in", row, note)

    def opt_outs(self) -> list[Row]:
        """The `id`, `scope`, `at` and `from_file` of each opt-out among the study's people."""
        heed_opt_out_lists(self.store, self._folder / self.study)
        return self._file.query(
            f"""SELECT p.student AS id, scope, at, from_file FROM opt_outs JOIN {LATEST_IDS} p
            USING (person) ORDER BY p.student""",
            self.study,
        )

    def record_opt_outs(self, dataset: Dataset) -> None:
        """Keep the opt-outs that the study's files now give, whatever becomes of those files."""
        heed_opt_out_lists(self.store, dataset.study.path)  # It knows former ids and addresses.
        Enrolment(self.store, dataset).record_opt_outs()

    def ids_with_address(self, address: str) -> list[str]:
        """The latest ids of those in the study who last had this address."""
        rows = self._file.query(
            f"""SELECT student, max(seen) FROM people WHERE study = ?1
            AND person IN ({LAST_WITH_ADDRESS}) GROUP BY person""",
            self.study,
            address_key(address),
        )
        return [row["student"] for row in rows]

    def left_out_among(self, people: pd.DataFrame) -> OptOuts:
        """Those of these people (by `id`, `email` and `name`) whom no run may use or write to."""
        from gradpath.data.reading.opt_outs import OptOuts

        return self._file.read(lambda db: self._left_out(db, people), OptOuts())

    def _left_out(self, db: Database, people: pd.DataFrame) -> OptOuts:
        from gradpath.data.reading.opt_outs import OptOuts

        erased, study = Erased(db, self.store.path), self._study or ""
        scopes = dict(db.execute("SELECT person, scope FROM opt_outs"))
        if not (scopes or db["erased"].count):
            return OptOuts()
        rows = people.reindex(columns=["id", "email", "name"]).to_numpy().tolist()
        former = set(people["id"][people["is_former"]]) if "is_former" in people else set()
        seen = [Sighting.of(study, id, email, name, "") for id, email, name in rows]
        found = identify(db, erased, seen, former)
        left_out = OptOuts(of_all=set(found.erased))
        # Until a doubt is settled, the wish of anyone whom the row may be is heeded.
        may_be = [(id, c.person) for id, doubt in found.doubts.items() for c in doubt.candidates]
        for student, person in [*found.persons.items(), *may_be]:
            if scope := "all" if person is None else scopes.get(person):
                (left_out.of_all if scope == "all" else left_out.of_letters).add(student)
        return left_out
