"""Which parts of a student's record a letter may quote, and in what words."""

import math
import re
from collections.abc import Collection
from functools import cache, cached_property
from typing import Any

import pandas as pd

from gradpath.data.conditions import Condition
from gradpath.data.meanings.answers import is_no_answer, says_no
from gradpath.data.students import Students
from gradpath.packs import lexicon
from gradpath.text import find_spelling, fold, plain_words

_WORDS = re.compile(r"[^\W\d_]{3,}|[\u3400-\u9fff]")
_SHORTHAND = re.compile(r"[a-z]&[A-Za-z]|\b[A-Z][b-df-hj-np-tv-xz]{2,}\b")  # "Sci&Tech", "Mgmt".
_KIND_WORDS = {
    "work": "work",
    "part-time work": "part-time work",
    "study": "further study",
    "service": "public or voluntary service",
}
_BY_CHANCE = 2
"""The largest trend that is put down to chance, in standard errors."""


def is_bare_code(value: str) -> bool:
    """Whether a value is a code that means nothing to a reader without a label.

    >>> is_bare_code("B2"), is_bare_code("9254"), is_bare_code("Nursing")
    (True, True, False)
    """
    is_short_word = len(key := fold(value)) == 2 and key.isalpha()
    if is_short_word and lexicon().words("answers.yes", "answers.no").matches(key):
        return False
    return not _WORDS.search(value) or bool(_SHORTHAND.search(value))


def _without_prefix(programme: str) -> str:
    """A programme's name less its code. A degree is kept: "D4 - Civil" gives "Civil (D4)"."""
    if not (found := re.fullmatch(r"([A-Z-]{0,5}\d[\dA-Z.]*) ?[-–:] ?([^\W\d].+)", programme)):
        return programme
    prefix, name = found.groups()
    return f"{name} ({prefix})" if lexicon().words("degrees.levels").matches(prefix) else name


def _are_years(values: pd.Series) -> bool:
    return values.dtype.kind == "f" and bool(values.between(1950, 2100).mean() > 0.95)


class Quoting:
    """The judge of which parts of a record a letter may quote, and of the words for them.

    `contrary` names the columns whose improvement went with worse outcomes. A run has one ready:

        if run.quoting.is_fit(condition):
            values = run.quoting.words(condition)
    """

    def __init__(self, students: Students, contrary: Collection[str] = ()) -> None:
        self.students, self._contrary = students, contrary
        self.value_label = cache(self._value_label)
        self._fit: dict[Condition, bool] = {}
        self._true_of: dict[Condition, pd.Series] = {}

    def outcome_label(self, outcome: str) -> str | None:
        """How a letter names an outcome: by its label or its kind, or else not at all."""
        kinds, labels = self.students.outcome_kinds, self.students.outcome_labels
        words = _KIND_WORDS.get(kinds.get(outcome, ""))
        if words == "work" and "part-time work" in kinds.values():
            words = "full-time work"
        elif words == "work" and any(kinds.get(labelled) == "work" for labelled in labels):
            words = "employment"  # Self-employment, say, is work too, and is counted apart.
        return labels.get(outcome) or words

    def is_contrary(self, column: str) -> bool:
        """Whether improving a column went with more adverse outcomes. No letter may credit it."""
        return column in self._contrary or (
            self.students.columns[column].improve is not None
            and self._adverse_trends.get(column, 0) > _BY_CHANCE
        )

    @cached_property
    def columns(self) -> list[str]:
        """The inputs that can be quoted at all."""
        return [
            name
            for name in self.students.with_role("input")
            if (column := self.students.columns[name]).label
            and column.quote
            and column.kind != "date"
            and not _are_years(self.students.inputs[name])
        ]

    def _value_label(self, column: str, value: str) -> str | None:
        labels = self.students.columns[column].values
        if code := find_spelling(value, labels):
            return labels[code]
        dtype = self._dtypes[column]
        if len(dtype.categories) == 2 and {*dtype.categories} == {"0", "1"}:
            return {"0": "no", "1": "yes"}[value]
        if column == self.students.group_column:
            value = _without_prefix(value)
        # The steps of an order that the office wrote out, such as A to E, are its own words.
        return None if is_bare_code(value) and not dtype.ordered else value

    @cached_property
    def _dtypes(self) -> dict[Any, Any]:
        return self.students.frame.dtypes.to_dict()  # Taking out a column for each value is slow.

    def is_yes(self, column: str, value: str | float) -> bool:
        """Whether a value is a yes, so that the column's label alone says it: "work experience"."""
        if not isinstance(value, str):
            return value == 1 and self.direction(column) > 0 and column in self._two_valued
        label = self.value_label(column, value) or ""
        # Among the steps 1, 2 and 3, the first is no yes.
        return any(map(str.isalpha, label)) and lexicon().words("answers.yes").matches(label)

    def direction(self, column: str) -> int:
        """1 if more of a column is a strength, -1 if less is, and 0 if that is not known."""
        improve = self.students.columns[column].improve
        if improve is not None:
            return {"higher": 1, "lower": -1}.get(improve, 0)
        if self.students.columns[column].grades:
            return 1
        # Less is seldom a strength to a reader, so that takes `improve`.
        return int(self._adverse_trends.get(column, 0) < -_BY_CHANCE)

    def is_fit(self, condition: Condition) -> bool:
        """Whether a condition can be put to a student as a strength, or as a plain fact."""
        if condition not in self._fit:
            self._fit[condition] = (
                condition.column in self.columns
                and not self.is_contrary(condition.column)
                and self._is_strength(condition)
            )
        return self._fit[condition]

    def true_of(self, condition: Condition) -> pd.Series:
        """A mask of the students whose recorded value, not one filled in, meets the condition."""
        if condition not in self._true_of:
            holds = condition.holds(self.students.inputs)
            if condition.column in self.students.filled:
                holds &= ~self.students.filled[condition.column]
            self._true_of[condition] = holds
        return self._true_of[condition]

    def words(self, condition: Condition) -> dict[str, Any]:
        """A fit condition as values for the `having` macro of findings/_record.txt."""
        name, column = condition.column, self.students.columns[condition.column]
        op: str = condition.op
        value: Any = condition.value
        if isinstance(value, tuple):
            is_yes = len(value) == 1 and self.is_yes(name, value[0])
            op, value = (
                ("yes", None) if is_yes else (op, [self.value_label(name, v) for v in value])
            )
        elif self.is_yes(name, 1):
            op, value = "yes", None
        elif column.grades and op in (">", ">="):
            place = math.floor(value) + 1 if op == ">" else math.ceil(value)
            op, value = "grade", self.number_words(name, place)
        return {"label": column.label, "subject": column.subject, "op": op, "value": value}

    def number_words(self, column: str, value: float) -> str | float:
        """A number as the student knows it, which for a grade is a letter or a word."""
        if grades := self.students.columns[column].grades:
            return grades[min(max(round(value), 0), len(grades) - 1)]
        return round(float(value), 2) + 0.0  # Never -0.

    def group_label(self, group: str) -> str | None:
        """A group's name, unless it is a code, a catch-all or kept out of letters."""
        column = self.students.group_column
        if column is None or not self.students.columns[column].quote:
            return None
        is_catch_all = not plain_words(group) or lexicon().words("answers.other").matches(group)
        return None if is_catch_all or is_no_answer(group) else self.value_label(column, group)

    def _is_strength(self, condition: Condition) -> bool:
        name, column = condition.column, self.students.columns[condition.column]
        values, direction = self.students.inputs[name], self.direction(name)
        if not isinstance(condition.value, tuple):
            if (name in self._two_valued and column.improve is None) or direction != (
                1 if condition.op in (">", ">=") else -1
            ):
                return False
            # "40 or more" is no strength when nearly everyone has it.
            past = self.students.past
            return bool(condition.holds(past).sum() <= 0.75 * past[name].count())
        labels = [self.value_label(name, choice) for choice in condition.value]
        if None in labels:
            return False
        if column.improve not in (None, "higher", "lower"):
            return condition.value == (column.improve,)
        if values.cat.ordered:
            best_first = list(values.cat.categories)[:: -direction or 1]
            return direction != 0 and best_first[-1] not in condition.value
        return not any(says_no(str(n).split(",")[0]) or is_no_answer(str(n)) for n in labels)

    @cached_property
    def _two_valued(self) -> set[str]:
        """The quotable inputs with at most two values, which most likely mean yes and no."""
        return {name for name in self.columns if self.students.inputs[name].nunique() <= 2}

    @cached_property
    def _adverse_trends(self) -> dict[str, float]:
        """The standard errors by which adverse outcomes rise as each column rises or improves."""
        students, trends = self.students, {}
        adverse = students.outcome.isin(students.adverse).astype(float)
        for name in self.columns:
            values = students.past_goodness(name)
            known = values.notna()
            if values.nunique() > 1 and adverse[known].nunique() > 1:
                trends[name] = values[known].rank().corr(adverse[known]) * known.sum() ** 0.5
        # One course's few graduates show little, but its table's marks all run the same way.
        subjects = [name for name in trends if students.columns[name].subject]
        for source in {students.columns[name].source for name in subjects}:
            courses = [name for name in subjects if students.columns[name].source == source]
            trends |= dict.fromkeys(
                courses, sum(trends[name] for name in courses) / len(courses) ** 0.5
            )
        return trends
