"""What went with doing well, as plain contrasts, and the gaps between protected groups."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from scipy.stats import norm

import gradpath
from gradpath.helpers import Quoting, cell_text
from gradpath_plugins.numeric_inputs import on_one_thread
from gradpath_plugins.report.contrasts.adjusting import Adjuster
from gradpath_plugins.report.leavers import leavers
from gradpath_plugins.report.standards.choosing import USUAL
from gradpath_plugins.rows import Rows
from gradpath_plugins.statistics.contingency import ChiSquare, banded, counts_of
from gradpath_plugins.statistics.intervals import Z_95, beyond_chance

_MOST_COLUMNS = 30
_MOST_LEVELS = 6
_MOST_PROTECTED_GROUPS = 12


class Contrasts:
    """The analysis of how often outcomes were adverse, with and without each part of a record."""

    needs_model = False

    def analyze(self, run: gradpath.Run | gradpath.Dataset) -> gradpath.Analysed:
        students, least = run.students, 2 * run.study.settings.study.min_group
        outcome = leavers(run)["outcome"].dropna()
        if len(outcome) < 2 * least:
            raise gradpath.GradpathError(f"Contrasts need {2 * least} graduates with an outcome.")
        if students.adverse:
            named, happened = students.adverse, 1 - USUAL.counting(students).did_well(outcome)
        else:
            named = (outcome.mode()[0],)
            happened = outcome.isin(named).astype(float)
        words = " or ".join(named)
        with on_one_thread():
            rows: Rows = [row | {"outcome": words} for row in _contrasts(students, happened, least)]
        gaps = [row | {"outcome": words} for row in _gaps(run, happened, least)]
        conclusions = [
            "The outcome was “{outcome}” for {share_with:.0%} where {label} {test} {value}, "
            "and for {share_without:.0%} of the rest.".format(**row)
            for row in rows[:3]
        ]
        tables = {"Contrasts": rows, "Gaps between protected groups": gaps}
        return gradpath.Analysed("Contrasts", [*conclusions, "A link is not a cause."], tables)


def _contrasts(students: gradpath.Students, happened: pd.Series, least: int) -> Rows:
    inputs, quoting = students.inputs.loc[happened.index], Quoting(students)
    # Single courses would crowd out all else, and their average speaks for them.
    names = [name for name in inputs.columns if not students.columns[name].subject]
    names = names or list(inputs.columns)
    roster = students.roster.loc[happened.index].add_prefix("\n")
    adjuster = Adjuster(pd.concat([inputs[names], roster], axis=1), happened)
    labelled = [name for name in names if name in quoting.columns]
    groupings = (students.group_column, students.school_column, students.level_column)
    found = []
    for name in labelled or names:
        values = inputs[name]
        for test, value, inside in _splits(quoting, values) if name not in groupings else ():
            ones, rest = happened[inside], happened[~inside & values.notna()]
            if min(len(ones), len(rest)) >= least:
                column = students.columns[name]
                row = {"label": column.label or name, "test": test, "value": value}
                row |= {"with": len(ones), "share_with": ones.mean()}
                row |= {"without": len(rest), "share_without": rest.mean()}
                row["can_change"] = column.improve is not None
                size = abs(ones.mean() - rest.mean()) / (1 / len(ones) + 1 / len(rest)) ** 0.5
                found.append((size, row, values, inside))
    found.sort(key=lambda one: (not one[1]["can_change"], -one[0]))
    rows, tests = [], []
    for _, row, values, inside in found[:_MOST_COLUMNS]:
        # A category that follows from the group has nobody similar to compare with.
        if adjusted := adjuster.difference(values, inside):
            left, error = adjusted
            margin = Z_95 * error
            rows.append(row | {"left": left, "left_low": left - margin, "left_high": left + margin})
            tests.append(2 * float(norm.sf(abs(left) / error)))
    passed = beyond_chance([*tests, *[1.0] * len(found[_MOST_COLUMNS:])])
    for row, is_clear in zip(rows, passed, strict=False):
        is_same_way = row["left"] * (row["share_with"] - row["share_without"]) > 0
        row["remains"] = bool(is_clear and is_same_way)
    return sorted(rows, key=lambda row: (not row["remains"], not row["can_change"]))


def _splits(quoting: Quoting, values: pd.Series) -> Iterator[tuple[str, Any, pd.Series]]:
    """The ways to part the students in two by a column, each with its test and value in words."""
    name = str(values.name)
    if values.nunique() < 2:
        return
    if not isinstance(values.dtype, pd.CategoricalDtype):
        middle = float(values.quantile(0.5, "higher"))
        edge = max(middle, float(values[values > values.min()].min()))
        grades = quoting.students.columns[name].grades
        # The edge is rounded as it will be worded, so that the words are true of the split.
        edge = float(round(edge, 0 if grades or edge >= 20 else 2))
        is_yes = edge == 1 and quoting.is_yes(name, 1)
        value = quoting.number_words(name, edge)
        yield ("is", "yes", values >= 1) if is_yes else ("is at least", value, values >= edge)
        return
    levels = [str(level) for level in values.value_counts().loc[lambda n: n > 0].index]
    yeses = [level for level in levels if quoting.is_yes(name, level)]
    for level in (yeses or levels)[: 1 if len(levels) == 2 else _MOST_LEVELS]:
        words = "yes" if level in yeses else quoting.value_label(name, level) or level
        yield "is", words, values == level


def _gaps(run: gradpath.Run | gradpath.Dataset, happened: pd.Series, least: int) -> Rows:
    students, tables, tests = run.students, [], []
    for name in students.with_role("protected"):
        bands = banded(students.frame[name][happened.index], bands=3)
        groups = bands.map(cell_text, na_action="ignore").astype("str").fillna("not stated")
        sizes = groups.value_counts().head(_MOST_PROTECTED_GROUPS).loc[lambda n: n >= least]
        groups = groups.where(groups.isin(sizes.index))
        counts = counts_of(groups.astype("category"), happened.astype("category"))
        if min(counts.shape) > 1:
            column = students.columns[name]
            tests.append(ChiSquare(counts).p(run.study.settings.study.seed)[0])
            tables.append(
                [
                    {"column": column.label or name.replace("_", " ")}
                    | {"group": column.values.get(str(group), group)}
                    | {"graduates": len(members), "share": members.mean()}
                    for group, members in happened.groupby(groups)
                ]
            )
    return [
        row | {"beyond_chance": is_clear}
        for rows, is_clear in zip(tables, beyond_chance(tests), strict=True)
        for row in rows
    ]


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"contrasts": Contrasts}
