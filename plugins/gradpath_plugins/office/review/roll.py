"""The roll: where each student of a run stands, kept in memory so that lists stay quick.

The database is read whole once for each run. After that, only those with a new event are.
"""

import copy
import datetime
import re
import threading
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

import gradpath
from gradpath_plugins.office.casework import cases
from gradpath_plugins.office.outreach.artifacts import RISKS
from gradpath_plugins.office.review.sampling import Contents, contents_of

Row = dict[str, Any]

STATUSES = ["held", "unknown", "out of date", "draft", "approved", "sent", "opted out", "no letter"]
CASES = ["asked", "to contact", *cases.STEPS]
"""The statuses of a letter and the states of a case, from the one that most needs an adviser."""

_SECONDS_BETWEEN_LOOKS = 0.02
_SECONDS_BETWEEN_QUERIES = 2
_NAMES = ["student", "group", "cohort", "adviser"]
_FIXED = [*_NAMES, "needs_support", "risk"]
_CHANGING = ["status", "case", "edited", "changed", "touched"]
_OF_THE_RUN = ("is_for_outreach", "risk", "reasons")
_PLAIN_LETTERS = str.maketrans("øłđıð-,，_", "oldid    ", "'’‘`ʼ")


def searchable(text: str) -> str:
    """Text without case, accents, apostrophes or commas."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN_LETTERS))
    return letters if letters.isascii() else re.sub("[\u0300-\u036f]", "", letters)


@dataclass(frozen=True)
class Roll:
    """A run's students, and anyone else with casework, at one moment. It is never changed."""

    rows: list[Row]
    """A row for each student, in order of name."""
    columns: dict[str, NDArray[Any]]
    """The columns by which students are filtered and sorted, in the order of `rows`."""
    codes: dict[str, dict[str, int]]
    """For each column of names, the number that stands for each, in their order."""
    words: Callable[[], list[str]]
    """For each row, the text that a search looks in. It is made for the first search."""
    places: dict[int, int]
    """Each person's position in `rows`."""
    mailing_began: str
    """When this mailing took over from another. A case that was done before then is open again."""
    edition: tuple[int, datetime.date]
    """The run and the day that the roll is for. By the next day, a letter may be out of date."""
    moment: Any
    contents: Callable[[], dict[str, Contents]]
    """What each student's letter says. It is slow to read, so that waits until it is wanted."""

    @property
    def last_event(self) -> int:
        """The number of the latest event that the roll is sure to show."""
        return int(self.moment.last_event)


_rolls: WeakKeyDictionary[gradpath.Store, Roll] = WeakKeyDictionary()
_lock = threading.Lock()


def current_roll(ledger: gradpath.Ledger) -> Roll:
    """The roll of the ledger's latest run, brought up to date."""
    edition = ledger.run.id, gradpath.today()
    ledger = copy.copy(ledger)
    ledger.caseload = None  # Every adviser's lists are drawn from the one roll.
    with _lock:
        # The moment is taken first, so whatever happens during the reading is read again later.
        moment, known = ledger.moment(), _rolls.get(ledger.store)
        roll = _updated(ledger, known, moment) if known and known.edition == edition else None
        if roll is None:
            began = ledger.mailing_began()
            rows = _read_all(ledger, began)
            places = {row["person"]: place for place, row in enumerate(rows)}
            codes, words = _codes_of(rows), cache(lambda: list(map(_words_of, rows)))
            columns = {name: _column(name, rows, codes) for name in [*_FIXED, *_CHANGING]}
            contents = cache(partial(contents_of, _unshared(ledger)))
            roll = Roll(rows, columns, codes, words, places, began, edition, moment, contents)
        _rolls[ledger.store] = roll
        return roll


@contextmanager
def reading_ahead(open_ledger: Callable[[], gradpath.Ledger]) -> Iterator[None]:
    """Meanwhile, read the roll of each new run and each new day before anyone asks for it."""
    is_over = threading.Event()

    def watch() -> None:
        tried, seen, path = None, None, open_ledger().store.path
        while not is_over.wait(_SECONDS_BETWEEN_LOOKS):
            # Looking at the files costs next to nothing, and querying them does not.
            now = _times_of(path), time.monotonic() // _SECONDS_BETWEEN_QUERIES
            if now == seen:
                continue
            seen = now
            with suppress(gradpath.GradpathError):  # The next page to be asked for will say.
                ledger = open_ledger()
                runs = ledger.store.runs(ledger.study)  # `ledger.run` would read the opt-out lists.
                if runs and (edition := (runs[-1].id, gradpath.today())) != tried:
                    tried = edition
                    current_roll(ledger)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        is_over.set()
        watcher.join()


def _times_of(database: Path) -> list[int]:
    """When the database was last written to, and its log if that holds anything."""
    times = []
    for file in (database, database.with_name(f"{database.name}-wal")):
        with suppress(OSError):
            if (status := file.stat()).st_size:
                times.append(status.st_mtime_ns)
    return times


def _unshared(ledger: gradpath.Ledger) -> gradpath.StoredRun:
    """The latest run, without what has been cached on the ledger's own."""
    return gradpath.StoredRun(ledger.store, ledger.run.id, ledger.run.record)


def _read_all(ledger: gradpath.Ledger, mailing_began: str) -> list[Row]:
    casework, rows = cases.all_cases(ledger), ledger.standings()
    in_run = {row["person"] for row in rows}
    rows += ledger.standings(casework.keys() - in_run)
    risks = _unshared(ledger).get(RISKS) or {}
    for row in rows:
        # Someone who has left the run may have had an id that is now another's.
        risk = risks.get(row["student"]) if row["person"] in in_run else None
        row |= {
            "is_for_outreach": bool(risk or row["needs_support"]),
            "risk": risk and risk["risk"],
            "reasons": "; ".join(risk["reasons"] if risk else ()),
        }
        row |= _case_of(row, casework, mailing_began)
    return sorted(rows, key=lambda row: (searchable(row["name"] or ""), row["student"]))


def _updated(ledger: gradpath.Ledger, roll: Roll, moment: Any) -> Roll | None:
    """The roll with changed students read again, or None if someone must be added or removed."""
    persons = ledger.changed_between(roll.moment, moment)
    if not persons:
        return None if persons is None else replace(roll, moment=moment)
    casework, news = cases.all_cases(ledger), {}
    for row in ledger.standings(persons):
        if (place := roll.places.get(row["person"])) is not None:
            row |= {name: roll.rows[place][name] for name in _OF_THE_RUN}
            news[place] = row | _case_of(row, casework, roll.mailing_began)
        elif row["person"] in casework:
            return None
    columns = roll.columns | {name: roll.columns[name].copy() for name in _CHANGING}
    for name in _CHANGING if news else ():
        columns[name][list(news)] = _column(name, news.values(), roll.codes)
    rows = [news.get(place, row) for place, row in enumerate(roll.rows)]
    return replace(roll, rows=rows, columns=columns, moment=moment)


def _case_of(row: Row, casework: dict[int, cases.Case], mailing_began: str) -> Row:
    """A student's `casework`, its state as `case` and its `latest` event, and their switches."""
    case = casework.get(row["person"], cases.NO_CASE)
    is_wanted, latest = row["is_for_outreach"] and not row["opted_out"], case.step
    if is_wanted and latest.get("action") == "done" and latest["at"] < mailing_began:
        latest = {}
    state = latest.get("action", "to contact" if is_wanted else "done" if case.requests else "")
    for request in case.open:
        if request["state"] == "asked":
            state, latest = "asked", request
    return {
        "casework": case,
        "latest": {name: latest[name] for name in ("action", "who", "at", "detail") if latest},
        "case": state,
        "edited": bool(row["edited"]),
        "changed": bool(row["changed"]),
    }


def _codes_of(rows: list[Row]) -> dict[str, dict[str, int]]:
    values = {name: sorted({row[name] or "" for row in rows}) for name in _NAMES}
    values |= {"status": STATUSES, "case": [*CASES, ""]}
    return {name: {value: code for code, value in enumerate(values[name])} for name in values}


def _column(name: str, rows: Iterable[Row], codes: dict[str, dict[str, int]]) -> NDArray[Any]:
    if name in codes:  # NumPy sorts small numbers fastest.
        kind = np.min_scalar_type(len(codes[name]))
        return np.array([codes[name][row[name] or ""] for row in rows], kind)
    return np.array([row[name] or 0 for row in rows], float)


def _words_of(row: Row) -> str:
    return searchable(" ".join([row[name] or "" for name in ("student", "name", "email", "group")]))
