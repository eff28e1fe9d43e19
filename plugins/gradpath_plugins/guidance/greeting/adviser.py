"""The adviser that writes a letter's greeting, and its closing note on what it draws on."""

from collections.abc import Iterator
from typing import Any

import gradpath
from gradpath.helpers import DONE
from gradpath_plugins.guidance.activities import speaks_of_study
from gradpath_plugins.guidance.once import SharedValues
from gradpath_plugins.guidance.paths.artifacts import POOLS, ROUTES, Pick
from gradpath_plugins.guidance.paths.goals import goals_of
from gradpath_plugins.guidance.peers.shares import groups_in_tenths
from gradpath_plugins.guidance.wording import who_left
from gradpath_plugins.rows import ALL

_LONGEST_TITLE = 4


class GreetingAdviser:
    """The adviser that greets each student with their subject and goal, and closes the letter."""

    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        yield from _greetings(run)
        yield from _bases(run)


def _greetings(run: gradpath.Run) -> Iterator[gradpath.Finding]:
    goals, groups = goals_of(run), run.students.roster["group"][run.students.current].astype("str")
    labels = {group: run.quoting.group_label(group) for group in groups.dropna().unique()}
    shared = SharedValues()
    for student, group in zip(run.students.current, groups, strict=True):
        goal, label = goals.get(student), labels.get(group)
        if goal or label:
            values = {"group": label, "goal": goal, "is_study": speaks_of_study(goal or "")}
            values["is_title"] = len((goal or "").split()) <= _LONGEST_TITLE
            yield gradpath.Finding(
                student, "opening", "findings/opening.txt", shared(values), section="opening",
                particular=bool(goal), news=("goal",),
                reason="This is from the student's own record.",
            )  # fmt: skip


def _bases(run: gradpath.Run) -> Iterator[gradpath.Finding]:
    students = run.students
    compared, surveyed = len(students.graduates), len(students.surveyed)
    cohorts = students.by_role("cohort")[students.graduates].dropna()
    cohorts = cohorts[cohorts != ALL]
    values = {
        "who": who_left(students),
        "about": _roughly(compared),
        "cohorts": [] if cohorts.empty else list(dict.fromkeys([cohorts.min(), cohorts.max()])),
        "used_relations": run.uses_relations and run.evaluation.beats_base_rates,
    }
    reason = f"The files list {surveyed:,} who have left, and {compared:,} have a known outcome."
    levels = run.get(DONE) or {}  # The sent copy keeps these, for the next letter to go by.
    evidence = {"graduates learnt from": compared, "graduates": surveyed}
    for student in _drawn_on_for(run):
        yield gradpath.Finding(
            student, "basis", "findings/basis.txt", values, section="closing", figure="count",
            group_size=compared, particular=False, routine=True, reason=reason,
            evidence=evidence | {"done so far": levels.get(student, {})},
        )  # fmt: skip


def _drawn_on_for(run: gradpath.Run) -> list[str]:
    """The students whose letters can rest on graduates: by their record, or by their group."""
    students, routes = run.students, run.get(ROUTES) or {}
    pools, groups = run.get(POOLS) or {}, students.roster["group"].astype("str").fillna("")
    is_drawn_on = (students.has_record | groups.isin(list(groups_in_tenths(run)))).to_dict()

    def has_graduates(pick: Pick) -> bool:
        path = pools[pick["pool"]]["paths"].get(pick["title"])
        return bool(path and path["graduates"])

    return [
        id
        for id in students.current
        if is_drawn_on[id] or (id in routes and any(map(has_graduates, routes[id]["picks"])))
    ]


def _roughly(count: int) -> int:
    """A count, rounded far enough that a few late answers seldom change it."""
    step = 10 if count < 200 else 50 if count < 1_000 else 10 ** (len(str(count)) - 2)
    return max(round(count / step) * step, step)


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"opening": GreetingAdviser}
