"""The openings that a student may be shown."""

from __future__ import annotations

import datetime
from collections.abc import Iterable
from typing import TYPE_CHECKING

from gradpath.clock import today
from gradpath.data.study import load_study
from gradpath.errors import GradpathError
from gradpath.plugins import Plugins
from gradpath.store.connection import Row
from gradpath.store.ledger.base import LedgerBase

if TYPE_CHECKING:
    from gradpath.data.opportunities import Opportunity


class OpenOpportunities(LedgerBase):
    """The part of the ledger that lists the openings that a student can apply for."""

    def openings(self, student: str) -> list[Opportunity]:
        """The openings that the office's file now has for a student, by closing date."""
        status = self.status(student)
        sql = "SELECT school_year FROM students WHERE run = ? AND person = ?"
        rows = self._file.query(sql, self.run.id, status["person"])
        group, year = status["group"] or "", next((row["school_year"] for row in rows), None)
        available = [
            opening
            for opening in self._listed(group) or ()
            if opening.is_open and opening.is_for(group, year or "", status["cohort"] or "")
        ]
        return sorted(
            available, key=lambda opening: (opening.closes or datetime.date.max, opening.title)
        )

    def closed_among(self, findings: Iterable[Row]) -> list[Row]:
        """Those of a letter's findings whose opening has closed, or has left the office's file."""
        named = [row for row in findings if row.get("opening")]
        try:
            listed = self._listed("") if named else None
        except GradpathError:  # A fault in the file must not keep a student from their letter.
            listed = None
        still_open = tuple(f"{o.title} | {o.organization} | " for o in listed or () if o.is_open)

        def is_closed(key: str) -> bool:
            if listed is not None:  # With a new link or a later date, it is still open.
                return not key.startswith(still_open)
            return "" < key.rpartition(" | ")[2] < today().isoformat()

        return [row for row in named if is_closed(row["opening"])]

    def _listed(self, group: str) -> list[Opportunity] | None:
        """All that the office's file now lists, or None without the study."""
        from gradpath.data.opportunities import read_opportunities
        from gradpath.data.reading.loader import Loader

        if not (path := self._folder / self.study).is_file():
            return None
        loader = Loader(path, Plugins(self._folder))
        return read_opportunities(load_study(path), loader, [group])[0]
