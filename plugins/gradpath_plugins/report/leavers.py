"""The table of those who have left, on which the report's analyses work."""

import re
from collections.abc import Iterator, Mapping
from statistics import median
from typing import Any

import pandas as pd

import gradpath
from gradpath_plugins.disclosure.pay import in_full_time_work
from gradpath_plugins.disclosure.small_groups import UNKNOWN
from gradpath_plugins.rows import ALL

Source = gradpath.Run | gradpath.Dataset
UNSETTLED = "(no kind yet)"
"""What stands for the answers whose kind is not known, in a table of outcomes."""
PLACE = ("cohort", "level", "school", "group")
"""The columns that say whom a row of figures is about, each a part of the one before."""
RECENT_COHORTS = 3
"""How many cohorts are taken together where one alone would give too few graduates."""
_HARDLY_ANY_SILENT = 0.01
_SOME, _THIN = 0.1, 0.5


def leavers(source: Source) -> pd.DataFrame:
    """Everyone who has left, earliest cohort first, with their outcome and any full-time pay.

    Three columns say whether the outcome is `unsettled`, and whether the files list `only_placed`
    graduates of their cohort, or its `whole_class`.
    """
    students = source.students
    # Rows are taken by their place, since looking up each id again for each column is slow.
    cohorts = students.roster["cohort"].reset_index(drop=True)
    cohorts = cohorts.take(students.frame.index.get_indexer(students.surveyed))
    places = cohorts.sort_values(kind="stable").index.to_numpy()
    roster = students.roster.take(places).astype("str")
    table = roster.replace("", ALL).fillna({"group": UNKNOWN})
    for name, column in {"level": students.level_column, "school": students.school_column}.items():
        table[name] = ALL
        if column and column != students.group_column:
            values = students.frame[column].take(places).astype("str")
            is_given = values.notna().groupby(table["cohort"]).transform("mean") > _SOME
            table[name] = values.fillna(f"(no {name})").where(is_given, ALL)
    table["outcome"] = students.by_role("outcome").take(places).astype("str")
    table["unsettled"] = table.index.isin(students.unsettled)
    table["only_placed"] = roster["cohort"].isin(students.only_placed)
    table["whole_class"] = ~roster["cohort"].isin(students.covers)
    if _may_lack_the_silent(source, table):
        table["whole_class"] = False
        is_unplaced = ~table["outcome"].dropna().isin(students.hoped_for)
        if students.outcome_kinds and not (is_unplaced.any() or table["unsettled"].any()):
            table["only_placed"] = True
    table["pay"] = float("nan")
    for name in students.with_role("salary")[:1]:
        if students.columns[name].kind == "number":
            is_full_time = in_full_time_work(table["outcome"], students)
            pay = students.frame[name].take(places)
            table["pay"] = pay.where(is_full_time & (pay > 0))
    return table


def _may_lack_the_silent(source: Source, table: pd.DataFrame) -> bool:
    """Whether all in the students' table answered, and nobody has said that it lists them all."""
    spec = source.study.settings.outcome
    is_silent = table["outcome"].isna() & ~table["unsettled"]
    return not (spec.covers or spec.surveys) and is_silent.mean() <= _HARDLY_ANY_SILENT


def divisions(table: pd.DataFrame) -> Iterator[tuple[str, list[str]]]:
    """Each of `PLACE` that these `leavers` have, with the columns that make up one such part."""
    keys = [name for name in PLACE if name == "cohort" or (table[name] != ALL).any()]
    return ((name, keys[: depth + 1]) for depth, name in enumerate(keys))


def counts_by(table: pd.DataFrame, keys: list[str], column: str) -> dict[Any, dict[str, int]]:
    """How often each of a column's values occurs, by the tuple of values under these keys."""
    found: dict[Any, dict[str, int]] = {}
    counts: dict[Any, int] = table.value_counts([*keys, column]).to_dict()
    for (*place, value), count in counts.items():
        found.setdefault(tuple(place), {})[value] = count
    return found


def season_of(cohort: str) -> str:
    """A class's name without its years, which is the same for classes that are alike."""
    return re.sub(r"\d{4}([-–/]\d{4}|[-–/][2-9]\d(?!\d))?", "", cohort)


def complete_classes(answers: Mapping[str, int], least: int) -> list[str]:
    """The classes whose survey seems complete, given each one's number of answers in order.

    One with under half as many as is usual for its season does not.
    """
    complete, earlier = [], dict[str, list[int]]()
    for cohort, count in answers.items():
        usual = earlier.setdefault(season_of(cohort), [])[-RECENT_COHORTS:]
        if count >= max(least, _THIN * median(usual or [0])):
            complete.append(cohort)
        earlier[season_of(cohort)].append(count)
    return complete


def are_comparable(one: float, other: float) -> bool:
    """Whether two classes' numbers or shares of answers are near enough to set side by side."""
    return min(one, other) >= _THIN * max(one, other)


def recent(table: pd.DataFrame, least: int) -> pd.DataFrame:
    """Those of `leavers` who are of the last few cohorts whose survey is complete."""
    answers = table.groupby("cohort", sort=False)["outcome"].count()
    complete = complete_classes({str(name): n for name, n in answers.items()}, least)
    return table[table["cohort"].isin((complete or list(answers.index))[-RECENT_COHORTS:])]
