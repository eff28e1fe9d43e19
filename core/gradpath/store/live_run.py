"""A stored run as the ledger lets it be seen."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from gradpath.errors import GradpathError
from gradpath.letters.letter import Letter
from gradpath.store.connection import Row
from gradpath.store.runs import StoredRun
from gradpath.text import one_line

if TYPE_CHECKING:
    from gradpath.letters.templates import Templates

_STAMPED = ("draft", "held", "out of date")
_ON_STUDENTS = ("students", "notes", "forecasts", "findings", "letters")


@dataclass(frozen=True)
class LiveRun(StoredRun):
    """A run without those who have opted out since, and with each sent letter as it was sent.

    Commands, pages and exports read this, so they cannot disagree. `statuses` lists everyone.
    """

    stamping: Templates | None = None
    """If given, the templates by which drafts and held letters are marked at their head."""
    chosen: frozenset[str] | None = None
    """If given, the only students that it shows."""

    @classmethod
    def of(cls, run: StoredRun) -> LiveRun:
        return run if isinstance(run, LiveRun) else cls(run.store, run.id, run.record)

    def for_export(self, templates: Templates) -> LiveRun:
        """This run with drafts and held letters marked, since a file is seen on its own."""
        return replace(self, stamping=templates)

    def statuses(self, student: str | None = None) -> list[Row]:
        rows = super().statuses(student)
        return [row for row in rows if self.chosen is None or row["student"] in self.chosen]

    def rows(self, table: str, student: str | None = None, columns: str = "*") -> list[Row]:
        if table not in _ON_STUDENTS:
            return super().rows(table, student, columns)
        names = [name.strip(' "') for name in columns.split(",")]
        wanted = columns if {"*", "student"} & set(names) else f"student, {columns}"
        by_student: dict[str, list[Row]] = {}
        for row in super().rows(table, student, wanted):
            by_student.setdefault(row["student"], []).append(row)
        if table in ("letters", "findings"):
            for id, copy in self._sent_copies(student).items():
                rows = copy["findings"] if table == "findings" else [copy]
                # A copy from an earlier version lacks the columns that came later.
                by_student[id] = [
                    dict.fromkeys(set(names) - {"*"}) | row | {"student": id}
                    for row in rows
                    if copy["parts"]
                ]
        sql = "SELECT s.student FROM opt_outs CROSS JOIN students s USING (person) WHERE run = ?"
        for row in self.store.file.query(sql, self.id):
            by_student.pop(row["student"], None)
        shown = [id for id in by_student if self.chosen is None or id in self.chosen]
        found = [row for id in shown for row in by_student[id]]
        return found if columns == "*" else [{name: row[name] for name in names} for row in found]

    def letters(self, student: str | None = None) -> list[Letter]:
        letters = super().letters(student)
        if (templates := self.stamping) is None:
            return letters
        statuses = {row["student"]: row["status"] for row in self.statuses(student)}

        def stamped(letter: Letter) -> Letter:
            if (status := statuses.get(letter.student)) not in _STAMPED:
                return letter
            stamp = templates.in_language(letter.language).render("unapproved.txt", status=status)
            head = {"kind": "stamp", "lines": [one_line(stamp)]}
            return replace(letter, parts=[head, *letter.parts])

        return list(map(stamped, letters))

    def letter(self, student: str) -> Letter:
        for letter in self.letters(student):
            return letter
        for row in self.statuses(student):
            raise GradpathError(
                f"{student!r} has opted out, and gets no letter."
                if row["opted_out"]
                else f"The letter that {student!r} was sent is lost: its run was pruned by a "
                "version of gradpath that kept no copy."
            )
        return super().letter(student)

    def _sent_copies(self, student: str | None) -> dict[str, Row]:
        sql = """SELECT d.run, s.student, d.fingerprint, subject, parts, text, findings
            FROM statuses s JOIN deliveries d ON d.id = s.delivery WHERE s.run = ?"""
        if student is None:
            rows = self.store.file.query(sql, self.id)
        else:
            rows = self.store.file.query(f"{sql} AND s.student = ?", self.id, student)
        return {row["student"]: row for row in rows}
