"""Words that several advisers give their templates."""

from typing import Any

import gradpath
from gradpath_plugins.guidance.activities import sort_of
from gradpath_plugins.guidance.steps.artifacts import EFFECTS, Step

_NEARLY_ALL = 0.9


def who_left(students: gradpath.Students) -> str:
    """The word for students who have left: "graduates" or "past students".

    Unless the outcomes are careers, some may not have graduated.
    """
    has_jobs = any(column.topic in ("job", "employer") for column in students.columns.values())
    are_careers = students.outcome_kinds or has_jobs or students.with_role("salary")
    return "graduates" if are_careers else "past students"


def among_whom(students: gradpath.Students) -> dict[str, Any]:
    """The values that tell a template whom the shares of outcomes are of."""
    only_in_work = not students.outcome_kinds and _all_took_jobs(students)
    return {"who": who_left(students)} | ({"only_in_work": True} if only_in_work else {})


def _all_took_jobs(students: gradpath.Students) -> bool:
    """Whether every outcome comes with a job, as grades of pay and kinds of employer do."""
    signs = [n for n, column in students.columns.items() if column.topic in ("job", "employer")]
    known = students.frame.loc[students.graduates, [*signs, *students.with_role("salary")]]
    has_job = (known.notna() & (known != 0)).any(axis=1)
    return bool((has_job.groupby(students.outcome).mean() >= _NEARLY_ALL).all())


def outcome_words(run: gradpath.Run, outcome: str) -> dict[str, Any]:
    """An outcome's `label` for a template, and whether it is a kind of outcome such as work.

    A letter says "into" before a kind, and "leads to" before the study's own label.
    """
    is_kind = outcome not in run.students.outcome_labels
    return {"label": run.quoting.outcome_label(outcome), "is_kind": is_kind}


def column_behind(run: gradpath.Run, name: str) -> Any:
    """A column's description. A lower year's step may be in one that only the finalists have."""
    return run.students.columns.get(name) or (run.finalists or run).students.columns[name]


def step_words(
    run: gradpath.Run, name: str, toward: str | None, target: str | float | None
) -> dict[str, Any]:
    """A step in the column `name`, as values for the macros of findings/_step.txt."""
    students, column = run.students, column_behind(run, name)
    kinds = set(map(students.outcome_kinds.get, students.hoped_for))
    outcome, hope = toward, None
    if outcome is None and None not in kinds:
        hope = "work or study" if "study" in kinds else "work"
    elif outcome is None and len(students.hoped_for) == 1:
        outcome = students.hoped_for[0]  # Naming one of several could name the lesser.
    sort = sort_of(column.label or "")
    is_first_of_a_count = sort is not None and target == 1 and column.improve == "higher"
    return {
        "who": who_left(students),
        "label": column.label,
        "sort": sort,
        "target": None if is_first_of_a_count else target,
        "improve": column.improve if column.improve in ("higher", "lower") else None,
        "advice": column.advice,
        "hope": hope,
        "outcome": outcome and run.quoting.outcome_label(outcome),
    }


def step_reason(run: gradpath.Run, step: Step) -> str:
    label = column_behind(run, step["column"]).label
    aim = repr(step["toward"]) if step["toward"] else "avoiding an adverse outcome"
    return (
        f"Among graduates who were otherwise alike, {label} went with {aim} by more than chance. "
        f"For this student, the difference is about {100 * step['gain']:.0f} in 100. It is what "
        "was seen, and need not be a cause."
    )


def creditable_columns(run: gradpath.Run) -> list[str]:
    """The columns that a letter may praise: those it can quote, less activities of no effect.

    Praise for an activity reads as advice to do it.
    """
    effects = run.read(EFFECTS)
    return [
        name
        for name in run.quoting.columns
        if not (name in effects and effects[name]["why_not"] and run.students.adverse)
        or run.students.inputs[name].nunique() > 2
    ]
