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
        if chances[outcome] < _WORTH_NAMING or share < max(1, int(10 * chances[outcome] - 0.01)):
            break
        tenths[outcome] = share
    return tenths


class ForecastAdviser:
    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        students = run.students
        sizes = students.outcome.value_counts().to_dict()
        hoped_for = [name for name in students.outcomes if name not in students.adverse]
        labels = {name: run.quoting.outcome_label(name) for name in hoped_for}
        if codes := [name for name, label in labels.items() if label is None]:
            run.notices.append(
                f"Letters cannot name the outcomes {codes}. Give them outcome.labels."
            )
        least = run.study.settings.study.min_group
        named = [name for name in hoped_for if labels[name] and sizes[name] >= least]
        for student, chances in run.outlooks.to_dict("index").items():
            tenths = in_tenths({name: chances[name] for name in named})
            # Naming only lesser outcomes would mislead.
            if not tenths or max(hoped_for, key=chances.__getitem__) not in tenths:
                continue
            outcomes = [
                {"label": labels[name], "tenths": share, "or_more": chances[name] >= 0.95}
                for name, share in tenths.items()
            ]
            yield gradpath.Finding(
                str(student), "forecast", "findings/forecast.txt", {"outcomes": outcomes},
                section="outlook", figure="estimate", group_size=min(sizes[n] for n in tenths),
                shares=tuple((share, 10) for share in tenths.values()), from_model=True,
                evidence={"model": run.model.name, "forecast": chances, "tenths": tenths},
            )  # fmt: skip


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"forecast": ForecastAdviser}
