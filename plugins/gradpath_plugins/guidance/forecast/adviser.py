"""The adviser that words a student's forecast as "about 5 in 10"."""

from collections.abc import Iterator
from typing import Any

import gradpath
from gradpath_plugins.guidance.forecast.tenths import forecasts_in_tenths
from gradpath_plugins.guidance.once import SharedValues
from gradpath_plugins.guidance.wording import among_whom, outcome_words


class ForecastAdviser:
    """The adviser that gives a forecast to each student who does not need support."""

    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        sizes, among = run.students.outcome.value_counts().to_dict(), among_whom(run.students)
        forecasts, needs_support = (
            run.trusted_forecasts.to_dict("index"),
            run.needs_support.to_dict(),
        )
        shared = SharedValues()
        for student, tenths in forecasts_in_tenths(run).items():
            if needs_support[student]:
                continue
            chances = forecasts[student]
            outcomes = [
                outcome_words(run, name) | {"tenths": share, "or_more": chances[name] >= 0.95}
                for name, share in tenths.items()
            ]
            values = shared(among | {"outcomes": outcomes})
            said = " and ".join(f"{chances[name]:.0%} for {name!r}" for name in tenths)
            yield gradpath.Finding(
                student, "forecast", "findings/forecast.txt", values,
                section="outlook", priority=10, figure="estimate",
                group_size=min(sizes[name] for name in tenths),
                shares=tuple((share, 10) for share in tenths.values()), from_model=True,
                chances=tuple(tenths), favours=next(iter(tenths)), news=("outcomes",),
                reason=f"From this student's record, the model gives a chance of {said}. It beat "
                "the base rates on graduates whom it had not seen.",
                evidence={"model": run.evaluation.classifier, "forecast": chances}
                | {"tenths": tenths},
            )  # fmt: skip


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"forecast": ForecastAdviser}
