"""The one place where findings are held to the promises, whichever plugin made them."""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from gradpath.clock import today
from gradpath.learning.run import Run
from gradpath.letters.findings import Finding

FEW = 5


def singles_out(count: int, size: int) -> bool:
    """Whether saying "`count` of `size`" points at fewer than five people, on either side.

    >>> singles_out(18, 20), singles_out(12, 20)
    (True, False)
    """
    return min(count, size - count) < FEW


class Promises:
    """The promises to students, as checks on the findings of one run."""

    def __init__(self, run: Run) -> None:
        self.run, self.today = run, today()
        self.min_group = run.study.settings.study.min_group
        self.supported = set(run.needs_support.index[run.needs_support])
        self.forecast = set(run.trusted_forecasts.index)
        self._searched: dict[int, tuple[object, list[float | str]]] = {}
        names, emails = run.students.by_role("name"), run.students.by_role("email")
        self.personal = {*names.dropna().unique().tolist(), *emails.dropna().unique().tolist()}
        ids = run.students.current
        pairs = zip(names[ids].tolist(), emails[ids].tolist(), strict=True)
        self.theirs = dict(zip(ids.tolist(), pairs, strict=True))
        # A name that is also a word of the study's, such as a major, gives nobody away.
        for _, values in run.students.inputs[run.quoting.columns].select_dtypes("category").items():
            self.personal.difference_update(values.cat.categories)
        self._recorded = cache(self._recorded_anew)

    def broken_by(self, finding: Finding) -> str | None:
        """Why this finding must be withheld, if it must."""
        student, quoting = finding.student, self.run.quoting
        if student not in self.theirs:
            return "it is not for a current student"
        if finding.from_model and student not in self.forecast:
            return "the student has no forecast to trust"
        if student in self.supported and finding.speaks_of_outcomes:
            return "the student needs support"
        if self.run.students.why_no_shares and (finding.shares or finding.chances):
            return self.run.students.why_no_shares
        if finding.expires and finding.expires < self.today:
            return "its date has passed"
        if finding.group_size is None and (finding.figure or finding.shares):
            return "it does not say how large its group is"
        if finding.group_size is not None and finding.group_size < self.min_group:
            return "its group is under min_group"
        for count, size in finding.shares:
            if not 0 < count < size:
                return "it says none or all"
            if finding.figure != "estimate" and singles_out(count, size):
                return "its count singles out a few"
        for condition in finding.quotes:
            if condition.column in quoting.columns and quoting.is_contrary(condition.column):
                return "it credits what went with worse outcomes"
            if not quoting.is_fit(condition):
                return "it quotes what is not fit to quote"
            if not condition.holds_for(self._recorded(condition.column).get(student)):
                return "it quotes what is not in the student's record"
        for value in self._suspects(finding.values):
            if isinstance(value, float):
                return "it holds an unknown number"
            if value not in self.theirs[student]:
                return "it names someone else"
        return None

    def _recorded_anew(self, column: str) -> dict[Any, Any]:
        """The current students' own values of an input, without gaps or those filled in."""
        students = self.run.students
        values = students.inputs[column]
        if column in students.filled:
            values = values.mask(students.filled[column])
        return values[students.current].dropna().to_dict()

    def _suspects(self, values: Mapping[str, Any]) -> list[float | str]:
        """The NaNs, infinities, names and addresses in a finding's values, which many share."""
        if id(values) not in self._searched:  # Holding them keeps their id from passing to others.
            self._searched[id(values)] = (
                values,
                [
                    value
                    for value in _leaves(dict(values))
                    if (isinstance(value, str) and value in self.personal)
                    or (isinstance(value, float) and not math.isfinite(value))
                ],
            )
        return self._searched[id(values)][1]


def _leaves(values: dict[str, Any]) -> Iterator[Any]:
    waiting: list[Any] = [values]
    for value in waiting:
        if isinstance(value, (dict, list, tuple)):
            waiting += value.values() if isinstance(value, dict) else value
        elif isinstance(value, np.generic | np.ndarray | pd.Series | pd.Index):
            waiting.append(value.tolist())
        else:
            yield value
