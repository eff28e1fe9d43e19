"""Putting advisers' edits into a run's letters, and noting how a run differs from the last."""

from sqlite_utils import Database

from gradpath.letters.letter import Letter
from gradpath.plain import to_json
from gradpath.store.connection import Row, rows_of
from gradpath.store.events import log_event
from gradpath.store.run_rows import replace_letter
from gradpath.store.sent_copies import letter_row
from gradpath.store.sentences import rewritten, sentences_of, words_in
from gradpath.store.statuses import APPROVED_AND_UNSENT

_BEFORE = """SELECT max(id) FROM runs WHERE id < ?1 AND NOT rehearsal
    AND study = (SELECT study FROM runs WHERE id = ?1)"""
_LAST_SENT = """SELECT coalesce(max(at), '') FROM deliveries
    WHERE person = ? AND study = ? AND state = 'sent'"""
_MARK_CHANGES = """
    UPDATE stored_letters AS k SET change = coalesce((
        SELECT iif(old.fingerprint = new.fingerprint, 'same', 'changed') FROM students s
        CROSS JOIN students was INDEXED BY students_by_person ON was.person = s.person
        CROSS JOIN letters old ON old.run = was.run AND old.student = was.student
        CROSS JOIN shared_letters new ON new.id = k.letter
        WHERE s.run = ?1 AND s.student = k.student AND was.run = ?2), 'new')
    WHERE run = ?1"""
_KEEP_SUPERSEDED = f"""REPLACE INTO superseded {APPROVED_AND_UNSENT} AND NOT EXISTS (
    SELECT 1 FROM students n INDEXED BY students_by_person JOIN letters m USING (run, student)
    WHERE n.run = ?2 AND n.person = s.person AND m.fingerprint = l.fingerprint)"""


def follow_last_run(db: Database, study: str, run: int) -> None:
    """Carry edits into a run that has just been stored, and mark what it has changed."""
    sql = """SELECT * FROM statuses WHERE run = ?
        AND person IN (SELECT person FROM edits WHERE study = ?)"""
    for row in rows_of(db, sql, run, study):
        lost = apply_edits(db, study, row)
        # A sent letter stays as it went, and a later one leaves out what has been said.
        (last_sent,) = db.execute(_LAST_SENT, [row["person"], study]).fetchone()
        if not row["delivery"] and (lost := [edit for edit in lost if edit["at"] > last_sent]):
            _ask_about(db, study, row, lost)
    (before,) = db.execute(_BEFORE, [run]).fetchone()
    db.execute(_MARK_CHANGES, [run, before])
    db.execute(_KEEP_SUPERSEDED, [before, run])


def as_written(db: Database, row: Row) -> Letter:
    """The letter behind a row of `statuses`, before any edit."""
    sql = "SELECT subject, parts, written FROM letters WHERE run = ? AND student = ?"
    (letter,) = rows_of(db, sql, row["run"], row["student"])
    return Letter(row["student"], letter["subject"], letter["written"] or letter["parts"])


def edits_of(db: Database, study: str, row: Row) -> dict[str, Row]:
    """A student's rows of `edits`, by the key of the sentence."""
    sql = "SELECT * FROM edits WHERE person = ? AND study = ?"
    return {edit["sentence"]: edit for edit in rows_of(db, sql, row["person"], study)}


def apply_edits(db: Database, study: str, row: Row) -> list[Row]:
    """Make the stored letter the edited one. Return the edits whose sentence it lacks."""
    written, edits = as_written(db, row), edits_of(db, study, row)
    parts = rewritten(written.parts, {key: edit["wording"] for key, edit in edits.items()})
    letter = Letter(written.student, written.subject, parts)
    original = to_json(None if parts == written.parts else written.parts)
    replace_letter(db, row["run"], letter_row(letter, row["email"])._replace(written=original))
    keys = {sentence.key for sentence in sentences_of(written.parts)}
    return [edit for key, edit in edits.items() if key not in keys]


def describe_edit(key: str, wording: str) -> str:
    return f"changed “{words_in(key)}” to “{wording}”" if wording else f"dropped “{words_in(key)}”"


def _ask_about(db: Database, study: str, row: Row, lost: list[Row]) -> None:
    """Hold the letter, so that nobody approves it without learning of the edits that it lost."""
    said = "; ".join(f"{e['who']} had {describe_edit(e['sentence'], e['wording'])}" for e in lost)
    note = f"Run {row['run']} rewrote words that were edited. Edit again or approve. {said}"
    hold = log_event(db, "gradpath", "hold", study, row["student"], row["person"], note)
    db.execute(
        "REPLACE INTO reviews VALUES (?, ?, NULL, ?, ?, ?)",
        [study, row["student"], hold, row["email"], row["person"]],
    )
    db.conn.executemany(
        "DELETE FROM edits WHERE person = ? AND study = ? AND sentence = ?",
        [(row["person"], study, edit["sentence"]) for edit in lost],
    )
