"""A run's rows as plain data with the JSON written, and the way into their tables."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple, Self, TypeVar

from sqlite_utils import Database

from gradpath.plain import to_json
from gradpath.store import run_views
from gradpath.store.run_views import DATE_MARK
from gradpath.store.sharing import as_list, insert_rows, share_pieces, share_rows, share_texts

T = TypeVar("T")
_STUDENTS_AT_ONCE = 5_000
_DATE = re.compile(r'"kind": "date", "lines": \["([^"]+)"')


class LetterRow(NamedTuple):
    """A row of `letters`, less its run."""

    student: str
    fingerprint: str
    subject: str
    parts: str
    text: str
    gist: str
    expires: str | None = None
    written: str = "null"
    change: str | None = None


class FindingRow(NamedTuple):
    """A row of `findings`, less its run, student and position."""

    adviser: str
    topic: str
    section: str
    template: str
    figure: str | None
    group_size: int | None
    rule: str | None
    values: str
    evidence: str
    text: str
    reason: str | None
    opening: str | None


_FIRST_TEXT = FindingRow._fields.index("values")


@dataclass
class RunRows:
    """Some or all of a run's rows of the views. It can be pickled, and needs no database."""

    forecasts: list[tuple[str, str, str]] = field(default_factory=list)
    """Each one's `student`, `predicted` and `probabilities`."""
    letters: list[LetterRow] = field(default_factory=list)
    findings: dict[str, list[FindingRow]] = field(default_factory=dict)
    """By student, those of the `letters`, in order."""
    notes: dict[str, dict[str, str]] = field(default_factory=dict)
    """By student and then by name."""
    artifacts: dict[str, str] = field(default_factory=dict)
    receipts: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, tables: Mapping[str, Iterable[Mapping[str, Any]]]) -> Self:
        """The rows that SQL gives for one run, by the name of their view."""
        rows, known = cls(), dict[FindingRow, FindingRow]()
        forecast = itemgetter("student", "predicted", "probabilities")
        letter, finding = itemgetter(*LetterRow._fields), itemgetter(*FindingRow._fields)
        rows.forecasts += map(forecast, tables.get("forecasts", ()))
        rows.letters += (LetterRow(*letter(row)) for row in tables.get("letters", ()))
        for row in tables.get("findings", ()):
            said = FindingRow(*finding(row))
            rows.findings.setdefault(row["student"], []).append(known.setdefault(said, said))
        for row in tables.get("notes", ()):
            rows.notes.setdefault(row["student"], {})[row["name"]] = row["content"]
        rows.artifacts |= {row["name"]: row["content"] for row in tables.get("artifacts", ())}
        rows.receipts += (row["content"] for row in tables.get("receipts", ()))
        return rows

    def insert(self, db: Database, run: int) -> None:
        """Store these rows under a run whose `students` are there already."""
        ids = share_texts(db, (chances for *_, chances in self.forecasts))
        forecasts = [(run, *first, ids[chances]) for *first, chances in self.forecasts]
        insert_rows(db, "stored_forecasts", forecasts)
        for letters in _batches(self.letters):
            _insert_letters(db, run, letters, self.findings)
        for notes in _batches(list(self.notes.items())):
            _insert_notes(db, run, notes)
        ids = _share_cut(db, self.artifacts.values(), run_views.BETWEEN_KEYS)
        artifacts = [(run, name, ids[content]) for name, content in self.artifacts.items()]
        insert_rows(db, "stored_artifacts", artifacts)
        ids = _share_cut(db, self.receipts, run_views.BETWEEN_ROWS)
        insert_rows(db, "stored_receipts", [(run, ids[content]) for content in self.receipts])


def replace_letter(db: Database, run: int, letter: LetterRow) -> None:
    """Give a student's stored letter other words. Nobody else who shared the old ones has them."""
    db.execute(
        "UPDATE stored_letters SET letter = ?, date = ?, written = ? WHERE run = ? AND student = ?",
        [*_share_letters(db, [letter])[0], letter.written, run, letter.student],
    )


def _batches(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    return (rows[at : at + _STUDENTS_AT_ONCE] for at in range(0, len(rows), _STUDENTS_AT_ONCE))


def _insert_letters(
    db: Database, run: int, letters: Sequence[LetterRow], findings: Mapping[str, list[FindingRow]]
) -> None:
    said = [findings.get(letter.student, []) for letter in letters]
    rows = [
        (run, letter.student, id, date, listed, letter.expires, letter.written, letter.change)
        for letter, (id, date), listed in zip(
            letters, _share_letters(db, letters), _share_findings(db, said), strict=True
        )
    ]
    insert_rows(db, "stored_letters", rows)


def _share_letters(db: Database, letters: Sequence[LetterRow]) -> list[tuple[int, str]]:
    """Each letter's id in `shared_letters`, with the date that was taken out of it."""
    dates = [_date_in(letter) for letter in letters]
    undated = [
        (letter.parts.replace(date, DATE_MARK, 1), letter.text.replace(date, DATE_MARK, 1))
        for letter, date in zip(letters, dates, strict=True)
    ]
    parts = share_pieces(db, map(itemgetter(0), undated), run_views.BETWEEN_PARTS)
    texts = share_pieces(db, map(itemgetter(1), undated), run_views.BETWEEN_PARAGRAPHS)
    rows = [
        (letter.fingerprint, letter.gist, letter.subject, parts[its_parts], texts[its_text])
        for letter, (its_parts, its_text) in zip(letters, undated, strict=True)
    ]
    ids = share_rows(db, "shared_letters", rows)
    return [(ids[row], date) for row, date in zip(rows, dates, strict=True)]


def _date_in(letter: LetterRow) -> str:
    """A letter's date, or the mark itself where it has none or the mark would be mistaken."""
    found = _DATE.search(letter.parts)
    return found[1] if found and DATE_MARK not in letter.text else DATE_MARK


def _share_findings(db: Database, lists: list[list[FindingRow]]) -> list[int]:
    """For each list of findings, the id of the text that lists their ids in `shared_findings`."""
    findings: dict[Any, None] = dict.fromkeys(chain(*lists))
    cells = (cell for finding in findings for cell in finding[_FIRST_TEXT:] if cell is not None)
    id_of = share_texts(db, cells).get
    rows = [(*finding[:_FIRST_TEXT], *map(id_of, finding[_FIRST_TEXT:])) for finding in findings]
    ids = share_rows(db, "shared_findings", rows)
    numbers = {finding: str(ids[row]) for finding, row in zip(findings, rows, strict=True)}
    listed = [as_list(map(numbers.__getitem__, said)) for said in lists]
    return list(map(share_texts(db, listed).__getitem__, listed))


def _insert_notes(db: Database, run: int, notes: Sequence[tuple[str, dict[str, str]]]) -> None:
    """A student's notes are one JSON object, which has each note's list of pieces by its name."""
    contents = (content for _, named in notes for content in named.values())
    pieces = share_pieces(db, contents, run_views.BETWEEN_STRINGS)
    keys = {name: to_json(name) for name in {name for _, named in notes for name in named}}
    objects = {
        student: "{" + ",".join([f"{keys[n]}:{pieces[named[n]]}" for n in sorted(named)]) + "}"
        for student, named in notes
    }
    ids = share_texts(db, objects.values())
    insert_rows(db, "stored_notes", [(run, id, ids[text]) for id, text in objects.items()])


def _share_cut(db: Database, texts: Iterable[str], between: str) -> dict[str, int]:
    """For each text, the id of the text that lists its pieces."""
    lists = share_pieces(db, texts, between)
    ids = share_texts(db, lists.values())
    return {text: ids[pieces] for text, pieces in lists.items()}
