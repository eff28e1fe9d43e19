"""Advisers' edits to letters, and what a new run has changed."""

from collections import Counter
from collections.abc import Mapping

from sqlite_utils import Database

from gradpath.errors import GradpathError
from gradpath.letters.letter import Letter
from gradpath.store.connection import Row, now, rows_of
from gradpath.store.ledger.base import LedgerBase
from gradpath.store.revisions import apply_edits, as_written, describe_edit, edits_of
from gradpath.store.sentences import sentences_of
from gradpath.text import one_line

_LONGEST_WORDING = 2_000
_EARLIER = [
    "SELECT student, subject, parts FROM superseded WHERE person = ?1 AND study = ?2 AND run < ?3",
    """SELECT student, subject, parts FROM deliveries WHERE person = ?1 AND study = ?2 AND run < ?3
        AND parts != 'null' ORDER BY id DESC LIMIT 1""",
    """SELECT student, subject, parts FROM students s INDEXED BY students_by_person
        JOIN letters USING (run, student) JOIN runs r ON r.id = s.run
        WHERE person = ?1 AND study = ?2 AND run < ?3 AND NOT rehearsal
        ORDER BY run DESC LIMIT 1""",
]


class Editing(LedgerBase):
    """The part of the ledger that keeps advisers' edits, and compares letters between runs."""

    def sentences(self, student: str) -> list[Row]:
        """The sentences that can be edited, each with its `number`, `part` and `line`.

        `written` is the run's wording. `text` is the present one, and is empty if it was dropped.
        """
        row = self.status(student)
        return self._file.read(lambda db: self._sentences(db, row), []) if row["run"] else []

    def edit(self, student: str, fingerprint: str | None, wordings: Mapping[int, str]) -> int:
        """Reword sentences by number, or drop them with "", and say how many that changed.

        `fingerprint` is of the letter that was read. The edited letter needs approval.
        """
        row = self.status(student)
        wordings = {number: one_line(text) for number, text in wordings.items()}
        with self._file.writing() as db:
            row = self._editable(db, row)
            sentences = {sentence["number"]: sentence for sentence in self._sentences(db, row)}
            texts = {number: sentence["text"] for number, sentence in sentences.items()}
            changes = {n: text for n, text in wordings.items() if text != texts.get(n)}
            if changes and row["fingerprint"] != fingerprint:
                raise GradpathError("Nothing was saved. The letter has changed. Read it again.")
            _check(changes, texts)
            for number, text in changes.items():
                self._reword(db, row, sentences[number], text)
            if changes:
                apply_edits(db, self.study, row)
                db.execute(
                    "UPDATE reviews SET approved = NULL WHERE person = ? AND study = ?",
                    [row["person"], self.study],
                )
                db.execute("DELETE FROM superseded WHERE person = ?", [row["person"]])
        return len(changes)

    def earlier_letter(self, student: str) -> Letter | None:
        """What to compare the letter with: the last one approved or sent, or the last run's."""
        person = self.status(student)["person"]
        for sql in _EARLIER:
            for row in self._file.query(sql, person, self.study, self.run.id):
                return Letter(**row)
        return None

    def changes(self) -> dict[str, int]:
        """How many of the latest run's letters have each status, with the drafts told apart.

        Beside the run before, a draft is "new", "changed" or "unchanged".
        """
        sql = """SELECT status, change FROM statuses JOIN letters USING (run, student)
            WHERE run = ?"""
        drafts = {"same": "unchanged", "changed": "changed"}
        counts = Counter(
            drafts.get(row["change"], "new") if row["status"] == "draft" else row["status"]
            for row in self._file.query(sql, self.run.id)
        )
        return dict.fromkeys(["new", "changed", "unchanged", "approved"], 0) | counts

    def _editable(self, db: Database, row: Row) -> Row:
        """A student's status in the very latest run, or an error if the letter cannot be edited."""
        sql = """SELECT * FROM statuses WHERE person = ?
            AND run = (SELECT max(id) FROM runs WHERE study = ? AND NOT rehearsal)"""
        for latest in rows_of(db, sql, row["person"], self.study):
            if not (latest["delivery"] or latest["opted_out"]):
                return latest
            row = latest
        raise GradpathError(f"That letter cannot be edited, since its status is {row['status']}.")

    def _sentences(self, db: Database, row: Row) -> list[Row]:
        edits = edits_of(db, self.study, row)
        return [
            sentence._asdict()
            | {"number": number, "written": sentence.text.strip()}
            | {
                "text": edits[sentence.key]["wording"]
                if sentence.key in edits
                else sentence.text.strip()
            }
            for number, sentence in enumerate(sentences_of(as_written(db, row).parts), 1)
        ]

    def _reword(self, db: Database, row: Row, sentence: Row, text: str) -> None:
        key = [row["person"], self.study, sentence["key"]]
        if text == sentence["written"]:
            db.execute("DELETE FROM edits WHERE person = ? AND study = ? AND sentence = ?", key)
            self._log(db, "edit", row, f"restored “{text}”")
        else:
            values = [*key, row["student"], text, self.who, now()]
            db.execute("REPLACE INTO edits VALUES (?, ?, ?, ?, ?, ?, ?)", values)
            self._log(db, "edit", row, describe_edit(sentence["key"], text))


def _check(changes: Mapping[int, str], texts: dict[int, str]) -> None:
    if unknown := changes.keys() - texts.keys():
        raise GradpathError(f"There is no sentence {min(unknown)}. They are 1 to {len(texts)}.")
    if any(len(text) > _LONGEST_WORDING for text in changes.values()):
        raise GradpathError(f"Keep each sentence to {_LONGEST_WORDING:,} characters.")
    if not any((texts | dict(changes)).values()):
        raise GradpathError("That would leave nothing. To send no letter, hold it.")
