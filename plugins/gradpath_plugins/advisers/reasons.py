"""What counts in a student's forecast; or, where no forecast is told, what they can build on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

import gradpath
from gradpath_plugins.advisers.effects import contrary_columns
from gradpath_plugins.advisers.forecast import told_tenths
from gradpath_plugins.advisers.influence import forecasts_without, influence, strongest

_MOST = 3
_LEAST_LOG_ODDS = 0.05


@dataclass(frozen=True)
class _Strengths:
    """The students with a comparable record for whom one column is fit to quote."""

    conditions: pd.Series
    standing: pd.Series
    """The share of graduates who had less of it. It is empty for a plain fact, such as a major."""


class ReasonsAdviser:
    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        students = run.students
        strengths = {
            name: _strengths(run, name)
            for name in run.quoting.columns
            if name not in contrary_columns(run)
        }
        records = students.record(students.current, list(strengths))
        conditions = {name: own.conditions.to_dict() for name, own in strengths.items()}

        def quoted(student: str, names: Iterable[str]) -> tuple[list[Any], tuple[Any, ...]]:
            words = [_words(run.quoting, name, records[student][name]) for name in names]
            return words, tuple(conditions[name][student] for name in names)

        reasons = _reasons(run, strengths)
        for student, (outcome, own) in reasons.items():
            words, quotes = quoted(student, own)
            values = {"parts": words, "outcome": run.quoting.outcome_label(outcome)}
            yield gradpath.Finding(
                student, "reasons", "findings/reasons.txt", values, section="outlook",
                quotes=quotes, from_model=True,
                evidence={"model": run.model.name, "outcome": outcome, "log odds added": own},
            )  # fmt: skip
        standings = {name: own.standing for name, own in strengths.items()}
        for student, own in strongest(standings, 0, _MOST).items():
            if student not in reasons:
                words, quotes = quoted(student, own)
                yield gradpath.Finding(
                    student, "strengths", "findings/strengths.txt", {"parts": words},
                    section="strengths", quotes=quotes, evidence={"share of graduates behind": own},
                )  # fmt: skip


def _reasons(
    run: gradpath.Run, strengths: dict[str, _Strengths]
) -> dict[str, tuple[str, dict[str, float]]]:
    """For each student, one outcome that their letter names, and what raises it most."""
    needs_support = run.needs_support.to_dict()
    told = {id: tenths for id, tenths in told_tenths(run).items() if not needs_support[id]}
    without = {
        name: forecasts_without(
            run, name, strengths[name].conditions.index.intersection(list(told))
        )
        for name in gradpath.track(strengths, "Finding reasons")
    }
    by_outcome = {
        outcome: strongest(
            {n: influence(run, f, [outcome]) for n, f in without.items()}, _LEAST_LOG_ODDS, _MOST
        )
        for outcome in run.students.outcomes
    }
    reasons = {}
    for student, tenths in told.items():
        options = [(outcome, by_outcome[outcome].get(student, {})) for outcome in tenths]
        # The likeliest outcome comes first, unless the record says more about another.
        outcome, own = max(options, key=lambda option: min(len(option[1]), 2))
        if own:
            reasons[student] = outcome, own
    return reasons


def _strengths(run: gradpath.Run, name: str) -> _Strengths:
    students, quoting = run.students, run.quoting
    values, direction = students.inputs[name], quoting.direction(name)
    past, now = students.past[name].dropna(), values[run.forecasts.index].dropna()
    if isinstance(values.dtype, pd.CategoricalDtype):
        options = [gradpath.Condition(name, "in", (value,)) for value in values.cat.categories]
        past, now = past.cat.codes, now.cat.codes
        conditions = pd.Series([options[code] for code in now], now.index, dtype=object)
    else:
        options = [gradpath.Condition(name, ">" if direction > 0 else "<", float(past.median()))]
        conditions = pd.Series([options[0]] * len(now), now.index, dtype=object)
    fit = pd.Series(False, now.index)
    for option in filter(quoting.is_fit, options):
        fit |= quoting.true_of(option)[now.index]
    if direction:
        in_order = (direction * past).sort_values()
        standing = pd.Series(in_order.searchsorted(direction * now) / len(past), now.index)
        # A middle level is a strength only where few graduates went higher.
        fit &= in_order.searchsorted(direction * now, "right") / len(past) > 0.5
    elif students.columns[name].improve:
        standing = 1 - now.map(past.value_counts(normalize=True)).fillna(0)
    else:
        standing = pd.Series(index=now.index, dtype=float)
    return _Strengths(conditions[fit], standing[fit].dropna())


def _words(quoting: gradpath.Quoting, name: str, value: Any) -> dict[str, Any]:
    if quoting.is_yes(name, value):
        value = None
    else:
        value = quoting.value_label(name, value) if isinstance(value, str) else round(value, 2)
    return {"label": quoting.students.columns[name].label, "value": value}


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"reasons": ReasonsAdviser}
