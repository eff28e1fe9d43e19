"""A transcript or a gradebook as marks in its main courses, and an average."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype as is_number
from pydantic import PositiveInt

import gradpath
from gradpath.helpers import cell_text, grades_in_order
from gradpath_plugins.preparers.courses import course_titles, is_course_code, without_code
from gradpath_plugins.preparers.retakes import Retakes, one_mark_each

_AVERAGE, _REST = "average", "other courses"
_LEAST_SHARE_OF_A_GROUP = 0.2
_ENOUGH_FOR_A_GROUP = 6
_MOST_TO_COME = 0.35
_HAN = "[\u4e00-\u9fff]"


class Marks:
    """The preparer that makes an input of the mark in each main course, and of the average.

    A grade in letters or words becomes its position from 0. Any other word is a gap.
    """

    def __init__(
        self,
        by: str | None = None,
        value: str | None = None,
        columns: list[str] | None = None,
        weight: str | None = None,
        retakes: Retakes = "highest",
        min_students: PositiveInt = 20,
        max_courses: PositiveInt = 40,
        noun: str | None = None,
    ) -> None:
        if bool(columns) == bool(value) or (columns and (by or weight)):
            raise ValueError(
                "give `by` and `value` for a transcript, or `columns` for a gradebook."
            )
        self.by, self.value, self.columns, self.weight = by, value, columns, weight
        self.retakes, self.noun = retakes, noun
        self.min_students, self.max_courses = min_students, max_courses

    def features(self, table: gradpath.Table, roster: pd.DataFrame) -> gradpath.Features:
        rows, ids = self._rows(table)
        rows["mark"], grades, notices = _as_numbers(rows, table.place)
        long = replace(table, frame=rows, ids=ids, refused={}, date="when" if table.date else None)
        marks, retaken = one_mark_each(long, "course", "mark", self.retakes, None)
        marks["weight"] = rows["weight"]
        courses = []
        if self.by or self.columns:
            roster = pd.DataFrame({"current": False, "earlier": True} | dict(roster.items()))
            later = marks["item"].isin(_still_to_come(marks, roster))
            courses = self._main_courses(marks[~later], roster)
            # More than a last term's worth means that the courses have changed.
            if later[roster["earlier"].to_numpy()[marks["student"]]].mean() < _MOST_TO_COME:
                marks = marks[~later]
        is_main = marks["item"].isin(courses)
        frame = marks[is_main].pivot(index="student", columns="item", values="mark")
        frame = frame.set_axis(frame.columns.astype("str"), axis=1).sort_index(axis=1)
        frame = frame.reindex(np.unique(marks["student"])).assign(**{_AVERAGE: _average(marks)})
        if courses and len(rest := marks[~is_main]):
            frame[_REST] = _average(rest)
        titles = self._titles(table, courses)
        noun = self.noun or ("grade" if grades else "mark")
        space, language = ("", "zh") if re.search(_HAN, noun) else (" ", "en")
        mean = next(
            filter(None, gradpath.lexicon().of(language).values("grades.average")), _AVERAGE
        )
        labels = {
            name: space.join([title, noun]) for name, title in (titles | {_AVERAGE: mean}).items()
        }
        return gradpath.Features(
            frame.set_axis(roster.index[frame.index]),
            labels,
            notices=[*notices, *retaken],
            subjects=titles,
            grades=dict.fromkeys(frame.columns, grades),
        )

    def _rows(self, table: gradpath.Table) -> tuple[pd.DataFrame, pd.Series]:
        """A row of `course`, `mark`, `weight` and `when` for each mark, and its student."""
        if self.columns:
            parts = [table.column(name) for name in self.columns]
            if len({is_number(part) for part in parts if part.notna().any()}) > 1:
                raise gradpath.GradpathError(
                    f"{table.place}.columns: some hold numbers and some words. List one sort."
                )
            parts = [part for part in parts if part.notna().any()] or parts
            course = pd.Series(np.repeat([str(part.name) for part in parts], len(table.frame)))
        else:
            parts = [table.column(self.value or "")]
            # With no courses named, every row counts as one of its own.
            course = table.column(self.by) if self.by else table.frame.index.to_series()
        named = course.astype("category").map(cell_text, na_action="ignore").astype("category")
        rows = pd.DataFrame({"course": named.array, "mark": pd.concat(parts).array, "weight": 1.0})
        if self.weight:
            if not is_number(weights := table.column(self.weight)):
                raise gradpath.GradpathError(f"{table.place}: {self.weight!r} holds no numbers.")
            rows["weight"] = weights.fillna(weights.median()).to_numpy()
        if table.date:
            rows["when"] = pd.concat([table.column(table.date)] * len(parts)).array
        return rows, pd.concat([table.ids] * len(parts), ignore_index=True)

    def _main_courses(self, marks: pd.DataFrame, roster: pd.DataFrame) -> list[str]:
        """The courses that most graduates took, and enough others for each group to have a few.

        A model learns noise from many columns that each have few students.
        """
        past = marks[roster["earlier"].to_numpy()[marks["student"]] & (marks["item"] != _AVERAGE)]
        groups = pd.Series(roster["group"].cat.codes.to_numpy()[past["student"]], past.index)
        takers = past.groupby([past["item"], groups]).size().unstack(fill_value=0)
        takers = takers.set_axis(takers.index.astype("str")).sort_index()
        sizes = past["student"].groupby(groups).nunique()
        takers = takers[takers.sum(axis=1) >= self.min_students]
        is_common = takers.sum(axis=1).to_numpy() >= sizes.sum() / 2
        counts = takers.where(takers >= _LEAST_SHARE_OF_A_GROUP * sizes, 0).to_numpy()
        chosen: list[int] = []
        while len(chosen) < min(self.max_courses, len(counts)):
            had = (counts[chosen] > 0).sum(axis=0)
            gains = counts / (1 + had) * (is_common[:, None] | (had < _ENOUGH_FOR_A_GROUP))
            gains[chosen] = 0
            if not gains.any():
                break
            chosen.append(int(gains.sum(axis=1).argmax()))
        return sorted(takers.index[chosen])

    def _titles(self, table: gradpath.Table, courses: list[str]) -> dict[str, str]:
        if self.by:
            titles = course_titles(table, self.by, courses)
        else:
            nouns = gradpath.lexicon().words("grades.nouns").as_typed
            noun = rf"(?:[ _-]+\(?|(?={_HAN}))(?i:{nouns})\)?$"
            titles = {name: table.labels.get(name) or re.sub(noun, "", name) for name in courses}
        return {name: without_code(t) for name, t in titles.items() if not is_course_code(t)}


def _average(marks: pd.DataFrame) -> pd.Series:
    totals = marks["weight"].groupby(marks["student"]).sum()
    weighted = (marks["mark"] * marks["weight"]).groupby(marks["student"]).sum()
    return (weighted / totals[totals > 0]).round(9)


def _as_numbers(rows: pd.DataFrame, place: str) -> tuple[pd.Series, list[str], list[str]]:
    """The marks as numbers, the grades that those stand for, and notices."""
    if is_number(rows["mark"]):
        return rows["mark"], [], []
    words = rows["mark"].astype("category")
    known = list(words.cat.categories)
    grades = known if words.cat.ordered else grades_in_order(known)
    if not grades:
        raise gradpath.GradpathError(
            f"{place}: the order of the grades {known[:5]} is not known. Give their column an "
            "`order`, lowest first, and list what is no grade under `missing`."
        )
    positions = words.map({grade: n for n, grade in enumerate(grades)}).astype(float)
    # In a course that is only passed or failed, a fail is no grade either.
    passes, fails = (
        words.isin(list(filter(gradpath.lexicon().words(key).matches, known)))
        for key in ("grades.pass", "grades.fail")
    )
    graded = positions.notna() & ~passes & ~fails
    by_course = pd.DataFrame({"passes": passes, "graded": graded}).groupby(rows["course"])
    found = by_course.transform("any").fillna(False).astype(bool)
    positions = positions.mask(found["passes"] & ~found["graded"])
    others = ", ".join(repr(word) for word in known if word not in grades)
    return positions, grades, [f"these are no grades, and count as gaps: {others}."] * bool(others)


def _still_to_come(marks: pd.DataFrame, roster: pd.DataFrame) -> list[str]:
    """The courses that graduates took and current students have yet to, as in their last term."""
    shares = {}
    for who in ("earlier", "current"):
        taken = marks[roster[who].to_numpy()[marks["student"]]]
        if taken.empty:
            return []
        shares[who] = taken["item"].value_counts() / taken["student"].nunique()
    expected = shares["earlier"] * roster["current"].sum()
    both = pd.DataFrame(shares).fillna(0)
    is_to_come = (both["current"] < both["earlier"] / 10) & (expected.reindex(both.index) >= 3)
    return list(both.index[is_to_come])


@gradpath.hookimpl
def gradpath_preparers() -> dict[str, Any]:
    return {"marks": Marks}
