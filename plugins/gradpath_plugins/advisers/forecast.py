"""Puts the forecast as "about 5 in 10"."""

from collections.abc import Iterator, Mapping
from typing import Any

import gradpath

_MOST_OUTCOMES = 3
_WORTH_NAMING = 0.15


def in_tenths(chances: Mapping[str, float]) -> dict[str, int]:
    """The likeliest outcomes in tenths, which never add up to 10 or to more than is forecast."""
    tenths: dict[str, int] = {}
    total = 0.0
    for outcome in sorted(chances, key=lambda name: -chances[name])[:_MOST_OUTCOMES]:
        total += chances[outcome]
        room = min(round(10 * total), 9) - sum(tenths.values())
        share = min(round(10 * chances[outcome]), room)
        if chances[outcome] < _WORTH_NAMING or (tenths and share < 10 * chances[outcome] - 0.8):
            break
        tenths[outcome] = share
    return tenths


def told_tenths(run: gradpath.Run) -> dict[str, dict[str, int]]:
    """For each student whose forecast can be put into words, the outcomes to name."""
    students, least = run.students, run.study.settings.study.min_group
    sizes = students.outcome.value_counts()
    hoped_for = [name for name in students.outcomes if name not in students.adverse]
    named = [name for name in hoped_for if run.quoting.outcome_label(name) and sizes[name] >= least]
    told = {}
    for student, chances in run.outlooks.to_dict("index").items():
        tenths = in_tenths({name: chances[name] for name in named})
        # Naming only lesser outcomes would mislead.
        if max(hoped_for, key=chances.__getitem__) in tenths:
            told[str(student)] = tenths
    return told


class ForecastAdviser:
    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        students = run.students
        sizes = students.outcome.value_counts().to_dict()
        labels = {name: run.quoting.outcome_label(name) for name in students.outcomes}
        if codes := [name for name in labels if not labels[name] and name not in students.adverse]:
            run.notices.append(
                f"Letters cannot name the outcomes {codes}. Give them outcome.labels."
            )
        forecasts = run.outlooks.to_dict("index")
        for student, tenths in told_tenths(run).items():
            chances = forecasts[student]
            outcomes = [
                {"label": labels[name], "tenths": share, "or_more": chances[name] >= 0.95}
                for name, share in tenths.items()
            ]
            yield gradpath.Finding(
                student, "forecast", "findings/forecast.txt", {"outcomes": outcomes},
                section="outlook", figure="estimate", group_size=min(sizes[n] for n in tenths),
                shares=tuple((share, 10) for share in tenths.values()), from_model=True,
                evidence={"model": run.model.name, "forecast": chances, "tenths": tenths},
            )  # fmt: skip


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"forecast": ForecastAdviser}
