"""The adviser that names the strengths that a student can build on."""

from collections.abc import Iterator
from typing import Any

import gradpath
from gradpath_plugins.guidance.forecast.tenths import forecasts_in_tenths
from gradpath_plugins.guidance.once import SharedValues
from gradpath_plugins.guidance.strengths.artifacts import STRENGTHS
from gradpath_plugins.guidance.wording import who_left

_REASONS = (
    "The subjects are those in which the student's own marks are highest.",
    "Over half of the graduates did less well on the measures named.",
    "Graduates who had done the same things had better outcomes.",
)


class ReasonsAdviser:
    """The adviser that names a student's best subjects, leading measures and activities."""

    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        columns, who = run.students.columns, who_left(run.students)
        told, needs_support = forecasts_in_tenths(run), run.needs_support.to_dict()
        shared = SharedValues()
        for student, strengths in run.read(STRENGTHS).items():
            subjects, ahead, activities = (
                sorted(
                    map(gradpath.Condition.from_json, stored),
                    key=lambda condition: condition.column,
                )
                for stored in (strengths["subjects"], strengths["ahead"], strengths["activities"])
            )
            ahead = ahead[:1] if subjects else ahead
            if quotes := (*subjects, *ahead, *activities):
                values = {
                    "who": who,
                    "subjects": [columns[condition.column].subject for condition in subjects],
                    "ahead": [columns[condition.column].label for condition in ahead],
                    "activities": [columns[condition.column].label for condition in activities],
                }
                # Where a forecast follows, the strengths open its paragraph.
                has_forecast = student in told and not needs_support[student]
                named = zip(_REASONS, (subjects, ahead, activities), strict=True)
                yield gradpath.Finding(
                    student, "strengths", "findings/strengths.txt", shared(values),
                    section="outlook" if has_forecast else "strengths", quotes=quotes,
                    news=("subjects",),
                    reason=" ".join(reason for reason, conditions in named if conditions),
                    evidence={"true of the student": [_in_words(run, one) for one in quotes]},
                )  # fmt: skip


def _in_words(run: gradpath.Run, strength: gradpath.Condition) -> str:
    """A strength as a label and the student's own value, such as "average mark: 6.82"."""
    name, value = strength.column, strength.value
    if isinstance(value, tuple):
        shown = run.quoting.value_label(name, value[0])
    elif run.quoting.is_yes(name, value):
        shown = "yes"
    else:
        shown = str(run.quoting.number_words(name, value)).removesuffix(".0")
    return f"{run.students.columns[name].label}: {shown}"


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"reasons": ReasonsAdviser}
