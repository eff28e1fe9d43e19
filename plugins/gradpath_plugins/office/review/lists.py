"""Lists of a study's students, filtered and sorted as advisers ask for them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import gradpath
from gradpath_plugins.office.review.roll import CASES, Roll, Row, current_roll, searchable
from gradpath_plugins.office.review.sampling import covering_sample

Mask = NDArray[np.bool_]
_CASES_MEANT = {"any": CASES, "open": CASES[:-1]}
_SORTS = {"id": "student"} | {name: name for name in ("group", "cohort", "adviser", "status")}


def select(
    ledger: gradpath.Ledger, whose: gradpath.StudentFilter | None = None, /, **filters: str
) -> "StudentList":
    """The students of the latest run who pass these filters. One that is empty narrows nothing.

    `whose` is an error if it names a value that nobody has, while the filters `group`, `cohort`
    and `adviser` then give an empty list. `status` and `case` take a value, and `case` also "any"
    or "open". `support`, `changed` and `edited` are switches. `q` searches names, ids, addresses
    and groups. `sample` keeps a few letters that cover every kind,
    and takes the `roll.last_event` at which the reading began. `sort` is "name", "id", "group",
    "cohort", "adviser", "status" or "need".
    """
    given = {name: value for name, value in filters.items() if value}
    return StudentList(
        current_roll(ledger), given, whose or gradpath.StudentFilter(), ledger.caseload
    )


def rewritten_since(ledger: gradpath.Ledger, rows: list[Row], number: int) -> list[Row]:
    """The rows whose letter is not what an earlier run wrote. All are, if that run is pruned."""
    if number == ledger.run.id:
        return []
    earlier = [run for run in ledger.store.runs(ledger.study) if run.id == number]
    then = {row["person"]: row["fingerprint"] for run in earlier for row in run.statuses()}
    return [row for row in rows if then.get(row["person"]) != row["fingerprint"]]


@dataclass(frozen=True)
class StudentList:
    """The students who pass some filters, in order, as `select` gives them."""

    roll: Roll
    filters: Mapping[str, str]
    whose: gradpath.StudentFilter
    caseload: str | None
    """The adviser to whose students everything here is limited, if there is one."""

    def __len__(self) -> int:
        return int(self._chosen.sum())

    def rows(self, start: int = 0, most: int | None = None) -> list[Row]:
        """Rows of `statuses` with their `casework`, `case`, `latest`, `risk` and `reasons`."""
        places = self._order[self._chosen[self._order]][start:][:most]
        return [self.roll.rows[place] for place in places]

    def counts(self, column: str) -> dict[str, int]:
        """How many have each value of a column such as `status`, `case` or `group`."""
        names = self.roll.codes[column]
        counts = np.bincount(self.roll.columns[column][self._chosen], minlength=len(names))
        return {name: int(n) for name, n in zip(names, counts, strict=True) if n}

    def drafts(self) -> list[Row]:
        return [row for row in self.rows() if row["status"] == "draft"]

    def around(self, person: int) -> Row:
        """A person's neighbours in the list: the `previous` and `next` ids, and their `number`.

        The number is None if the person no longer passes the filters.
        """
        if person not in self.roll.places:
            return {"previous": None, "next": None, "number": None}
        at = int((self._order == self.roll.places[person]).argmax())
        chosen = self._chosen[self._order]
        before, after = self._order[:at][chosen[:at]], self._order[at + 1 :][chosen[at + 1 :]]
        return {
            "previous": self.roll.rows[before[-1]]["student"] if len(before) else None,
            "next": self.roll.rows[after[0]]["student"] if len(after) else None,
            "number": len(before) + 1 if chosen[at] else None,
        }

    @cached_property
    def _chosen(self) -> Mask:
        columns, given = self.roll.columns, self.filters.get
        named = {
            name: [self.filters[name]] for name in ("group", "cohort", "adviser") if given(name)
        }
        limit = gradpath.StudentFilter(adviser=None if self.caseload is None else [self.caseload])
        chosen = np.ones(len(self.roll.rows), bool)
        for wanted in (self.whose, limit, gradpath.StudentFilter(**named)):
            found = wanted.values_among(self.roll.codes.__getitem__, wanted is self.whose)
            for name, values in found.items():
                chosen &= self._has(name, values)
        for word in searchable(given("q", "")).split():
            chosen &= np.array([word in words for words in self.roll.words()], bool)
        flags = {"support": "needs_support", "changed": "changed", "edited": "edited"}
        for name in filter(given, flags):
            chosen &= columns[flags[name]] != 0
        if case := given("case"):
            chosen &= self._has("case", _CASES_MEANT.get(case, [case]))
        is_sample = given("sample", "").isdecimal()
        if status := given("status"):
            # A letter stays in a sample once it is approved, or another would take its place.
            since = int(self.filters["sample"][:15]) if is_sample else np.inf
            chosen &= self._has("status", [status]) | (columns["touched"] > since)
        return self._sample(chosen) if is_sample else chosen

    def _has(self, column: str, values: Iterable[str]) -> Mask:
        codes = self.roll.codes[column]
        return np.isin(self.roll.columns[column], [codes[v] for v in values if v in codes])

    def _sample(self, chosen: Mask) -> Mask:
        rows = (self.roll.rows[place] for place in np.flatnonzero(chosen))
        ids = covering_sample(rows, self.roll.contents())
        return chosen & self._has("student", ids)

    @cached_property
    def _order(self) -> NDArray[np.intp]:
        columns, sort = self.roll.columns, self.filters.get("sort", "")
        if sort in _SORTS:
            return np.argsort(columns[_SORTS[sort]], kind="stable")
        if sort == "need":
            safety = (1_000 * (1 - columns["risk"])).astype(np.int16)
            return np.lexsort([safety, columns["case"]])
        return np.arange(len(self.roll.rows))
