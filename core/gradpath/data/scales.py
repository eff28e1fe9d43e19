"""Finding marks that are not all on one scale."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gradpath.data.meanings.grades import grades_in_order, names_marks
from gradpath.data.reading.sheets import Sheet
from gradpath.data.students import Students
from gradpath.data.study import ColumnSpec
from gradpath.packs import lexicon

_LEAST_STUDENTS = 8
_TOP_OF_A_SHORT_SCALE = 20
_MOST_GROUPS = 300


def grades_among_numbers(sheet: Sheet, specs: Mapping[str, ColumnSpec]) -> dict[str, str]:
    """A message for each column of numbers in which many students have a grade in words."""
    found = {}
    for name, spec in specs.items():
        lines = sheet.account.cells.get((name, "not a number"), ())
        if spec.type == "number" or len(lines) < _LEAST_STUDENTS:
            continue
        words = sheet.columns[name].text()[np.isin(sheet.lines, lines)]
        # Passes and fails beside marks are courses that have no mark.
        ungraded = lexicon().words("grades.pass", "grades.fail")
        grades = [g for g in grades_in_order(words.unique()) if not ungraded.matches(g)]
        graded = words[words.isin(grades)]
        if len(grades) > 1 and len(graded) >= _LEAST_STUDENTS:
            found[name] = (
                f"{sheet.place_of(sheet.lines[graded.index[0]])}: {name!r} holds numbers, "
                f"but {len(graded):,} rows have a grade in words ({', '.join(grades)}). Turn those "
                'into numbers with `recode`, or set type = "number" for it to read them as gaps.'
            )
    return found


def find_mixed_scales(students: Students) -> dict[str, str]:
    """The inputs that some groups have on a shorter scale than others, each with what was seen."""
    main = [*students.with_role("cohort"), *filter(None, [students.group_column])]
    others = list(students.inputs.select_dtypes("category").columns)
    frame = students.frame.reset_index(drop=True)  # Ids are slow to look up.
    found = {}
    for name in students.inputs.select_dtypes("number").columns:
        label, values = students.columns[name].label, frame[name]
        values = values[values > 0]  # An absentee's 0 is on every scale.
        if values.empty or values.min() > _TOP_OF_A_SHORT_SCALE:
            continue
        are_marks = names_marks(f"{name} {label}")
        for by in dict.fromkeys([*main, *others] if are_marks else main if label else []):
            if seen := _gap_between_groups(values, frame[by]):
                found[name] = f"where {by} is {seen}"
                break
    return found


def _gap_between_groups(values: pd.Series, groups: pd.Series) -> str | None:
    groups = groups.take(values.index.to_numpy())
    by_group = values.groupby(groups)
    medians = by_group.median()
    if medians.max() < 2 * medians.min():
        return None
    medians = medians[by_group.size() >= _LEAST_STUDENTS].sort_values()
    ratios = medians.shift(-1) / medians
    if not 2 <= len(medians) <= _MOST_GROUPS or ratios.max() < 2:
        return None
    below = medians.index[: int(ratios.argmax()) + 1]
    low, high = values[groups.isin(below)], values[groups.isin(medians.index.difference(below))]
    is_scale = low.nunique() >= 4 and low.max() <= _TOP_OF_A_SHORT_SCALE
    if not is_scale or low.quantile(0.975) >= high.quantile(0.025):
        return None
    return (
        f"{' or '.join(map(repr, map(str, below[:3])))} it runs from {low.min():g} to "
        f"{low.max():g}, and elsewhere from {high.min():g} to {high.max():g}"
    )


def on_a_shorter_scale(values: pd.Series, past: pd.Series) -> pd.Series:
    """A mask of the values from a shorter scale than graduates', as 3.8 among marks out of 100."""
    positive = past[past > 0]
    ceiling = min(positive.quantile(0.02) / 4, 10)
    is_unheard_of = (positive <= ceiling).mean() <= 0.01
    return (values > 0) & (values <= ceiling) & bool(is_unheard_of and ceiling >= 4)
