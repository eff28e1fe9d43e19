"""The adviser that suggests steps, and acknowledges those that a student has taken."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import gradpath
from gradpath.helpers import DONE
from gradpath_plugins.guidance.activities import sort_of
from gradpath_plugins.guidance.steps.artifacts import PROSPECTS, STEPS_TAKEN
from gradpath_plugins.guidance.steps.progress import activities_of
from gradpath_plugins.guidance.wording import column_behind, step_reason, step_words

_PRIORITIES = (50, 40)


class StepsAdviser:
    """The adviser that suggests the two steps from which each student has most to gain."""

    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        yield from _acknowledgements(run)

        @cache  # Shared values are worded and checked once.
        def values(is_brief: bool, *step: Any) -> dict[str, Any]:
            return {"step": step_words(run, *step), "is_brief": is_brief}

        for student, prospects in run.read(PROSPECTS).items():
            first: Any = next(iter(prospects["steps"]), None)
            for priority, step in zip(_PRIORITIES, prospects["steps"], strict=False):
                is_brief = step is not first and None not in (first["target"], step["target"])
                yield gradpath.Finding(
                    student,
                    f"step: {step['column']}",
                    "findings/step.txt",
                    values(is_brief, step["column"], step["toward"], step["target"]),
                    priority=priority,
                    optional=True,
                    news=(),
                    group_size=step["graduates"],
                    reason=step_reason(run, step),
                    evidence=dict(step),
                )


def _acknowledgements(run: gradpath.Run) -> Iterator[gradpath.Finding]:
    """Findings for each suggested step that was taken, and any other new helpful activity."""
    taken, activities, levels = run.read(STEPS_TAKEN), activities_of(run), run.read(DONE)
    for student in (student for student in run.students.current if student in run.earlier):
        done = {step["column"]: step["level"] for step in taken[student]}
        suggested = set(done)
        basis = run.earlier[student][-1].on("basis")
        before = basis["evidence"].get("done so far", {}) if basis else {}
        done |= {n: now for n, now in levels.get(student, {}).items() if now > before.get(n, now)}
        for name, level in done.items():
            column = column_behind(run, name)
            values = {"label": column.label, "sort": sort_of(column.label or ""), "level": level}
            values["is_activity"] = name in activities and _reads_as_a_deed(run, name)
            reason = "The student's record shows this now, and did not at an earlier letter"
            if values["is_activity"] or name in suggested:
                yield gradpath.Finding(
                    student, f"taken: {name}", "findings/step-taken.txt", values, section="opening",
                    news=("level",), evidence={"column": name, "was suggested": name in suggested},
                    reason=f"{reason}{', which suggested it' * (name in suggested)}.",
                )  # fmt: skip


def _reads_as_a_deed(run: gradpath.Run, name: str) -> bool:
    """Whether the label alone names what was done, as "internship" does and "level" does not."""
    whole = run.finalists or run
    improve = whole.students.columns[name].improve
    return (improve == "higher" and whole.students.columns[name].kind == "number") or (
        improve not in ("higher", "lower") and whole.quoting.is_yes(name, improve or "")
    )


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"steps": StepsAdviser}
