"""The copy of a letter that its delivery keeps, which no later run or pruning changes."""

import hashlib
import json

from sqlite_utils import Database

from gradpath.letters.letter import Letter
from gradpath.plain import to_json
from gradpath.store.run_rows import LetterRow


def letter_row(letter: Letter, email: str | None, expires: str | None = None) -> LetterRow:
    """A letter as it is stored.

    Its fingerprint, to which an approval is tied, is of the address and the text but its date.
    """
    undated, parts = letter.undated_text, to_json(letter.parts)
    fingerprint = hashlib.sha256(repr((email, letter.subject, undated)).encode()).hexdigest()
    return LetterRow(
        letter.student, fingerprint, letter.subject, parts, letter.text, gist_of(undated), expires
    )


def gist_of(undated_text: str) -> str:
    """A key that is equal for two letters that say the same, on any day and to any address."""
    return hashlib.sha256(undated_text.encode()).hexdigest()


def keep_copy(db: Database, delivery: int, run: int, student: str) -> None:
    """Copy a letter, with its findings and the forecast behind it, into its delivery."""
    sql = "SELECT * FROM findings WHERE run = ? AND student = ? ORDER BY position"
    findings = [
        row | {name: json.loads(row[name]) for name in ("values", "evidence")}
        for row in db.query(sql, [run, student])
    ]
    db.execute(
        """UPDATE deliveries SET run = ?1, findings = ?3,
        (subject, text, parts, gist) =
            (SELECT subject, text, parts, gist FROM letters WHERE run = ?1 AND student = ?2),
        needs_support = (SELECT needs_support FROM students WHERE run = ?1 AND student = ?2),
        probabilities = coalesce(
            (SELECT probabilities FROM forecasts WHERE run = ?1 AND student = ?2), 'null')
        WHERE id = ?4""",
        [run, student, json.dumps(findings, ensure_ascii=False), delivery],
    )


def keep_record(db: Database, delivery: int, run: int, student: str) -> None:
    """Copy the student's record, as the letter used it, into its delivery."""
    db.execute(
        """UPDATE deliveries SET record = coalesce((SELECT content FROM notes
        WHERE run = ? AND student = ? AND name = 'record'), 'null') WHERE id = ?""",
        [run, student, delivery],
    )
