"""What each student can build on: their best subjects, where they are ahead, and what they did."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np

import gradpath
from gradpath_plugins.guidance.strengths.artifacts import STRENGTHS, Strengths
from gradpath_plugins.guidance.wording import creditable_columns

_MOST = 2


class ReasonsAnalysis:
    """The analysis that finds each student's strengths, up to two of each kind."""

    def learn(self, run: gradpath.Run) -> dict[gradpath.Artifact[Any], Any]:
        strengths = {id: Strengths(subjects=[], ahead=[], activities=[]) for id in run.comparable}
        ranked: dict[str, list[tuple[float, gradpath.Condition]]] = {id: [] for id in strengths}
        for name in creditable_columns(run):
            for student, merit, condition in _strong_in(run, name):
                ranked[student].append((merit, condition))
        columns, is_activity = run.students.columns, cache(partial(_is_activity, run))
        for student, candidates in ranked.items():
            sources = set()
            # The sort is stable, so a tie goes to the earlier column each time.
            for _, condition in sorted(candidates, key=lambda pair: -pair[0]):
                column, found = columns[condition.column], strengths[student]
                listed = found["subjects"] if column.subject else found["ahead"]
                if is_activity(condition):
                    listed = found["activities"]
                elif not column.subject and column.source.startswith("features."):
                    if column.source in sources:  # A mean and a weighted mean are one strength.
                        continue
                    sources.add(column.source)
                if len(listed) < _MOST:
                    listed.append(condition.as_json())
        return {STRENGTHS: strengths}


def _is_activity(run: gradpath.Run, condition: gradpath.Condition) -> bool:
    value = condition.value
    return run.quoting.is_yes(condition.column, value[0] if isinstance(value, tuple) else 1)


def _strong_in(run: gradpath.Run, name: str) -> Iterator[tuple[str, float, gradpath.Condition]]:
    """The students for whom a column is a strength, each with how great a one, and what is true."""
    students, quoting = run.students, run.quoting
    column, direction = students.columns[name], quoting.direction(name)
    scores = students.goodness(name)
    past, now = (
        np.sort(students.past_goodness(name).dropna()),
        students.inputs[name][run.comparable],
    )
    for value, ids in now.groupby(now).groups.items():
        level: Any = value
        if isinstance(level, str):
            condition = gradpath.Condition(name, "in", (level,))
        else:
            condition = gradpath.Condition(name, "<=" if direction < 0 else ">=", float(level))
        score = scores[ids[0]]
        behind = np.searchsorted(past, score) / max(len(past), 1)
        if _is_activity(run, condition):
            is_strength = score == past[-1] if column.improve else _went_with_better(run, condition)
            merit = 1.0
        elif column.subject:  # A student's best subjects are judged among their own marks.
            is_strength, merit = behind >= 0.25, score
        else:  # Coarse shares keep a few new graduates from changing the order.
            is_strength, merit = direction != 0 and behind > 0.5, behind // 0.25
        if is_strength and quoting.is_fit(condition):
            recorded = ids[~students.filled[name][ids]] if name in students.filled else ids
            yield from ((student, float(merit), condition) for student in recorded.tolist())


def _went_with_better(run: gradpath.Run, condition: gradpath.Condition) -> bool:
    """Whether graduates who met a condition had fewer adverse outcomes, by two standard errors."""
    students = run.students
    had, adverse = condition.holds(students.past), students.outcome.isin(students.adverse)
    return had.nunique() == adverse.nunique() == 2 and had.corr(adverse) * len(had) ** 0.5 < -2


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"reasons": ReasonsAnalysis}
