"""The goals that students set on their pages, which take the place of those in the files."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from gradpath.errors import GradpathError
from gradpath.store.enrolment import Enrolment
from gradpath.store.ledger.base import LedgerBase
from gradpath.text import one_line

if TYPE_CHECKING:
    from gradpath.data.dataset import Dataset


class Goals(LedgerBase):
    """The part of the ledger that keeps the career goals that students set."""

    LONGEST_GOAL = 60

    def set_goal(self, student: str, goal: str) -> None:
        """Set a student's goal for later runs, in place of the file's. "" means no goal."""
        if len(goal := one_line(goal)) > self.LONGEST_GOAL:
            raise GradpathError(f"Keep the goal to {self.LONGEST_GOAL} characters.")
        self.record(student, "set goal", goal)

    def goal(self, student: str) -> str | None:
        """The goal that was last set for the student, if one ever was."""
        goals = self.logged(["set goal"], student)
        return goals[-1]["detail"] if goals else None

    def goal_on_file(self, student: str) -> str | None:
        """The goal that the latest run read for the student, if it read one."""
        sql = "SELECT goal FROM students WHERE run = ? AND person = ?"
        rows = self._file.query(sql, self.run.id, self._person(student))
        return next((row["goal"] for row in rows), None)

    def with_goals(self, dataset: Dataset) -> Dataset:
        """The dataset, with the goals that its current students have set."""
        import pandas as pd

        from gradpath.data.students import Column, Students

        students = dataset.students
        goals = {row["person"]: row["detail"] for row in self.logged(["set goal"])}
        if not goals or not students.with_role("id"):
            return dataset
        known = Enrolment(self.store, dataset).persons()
        stated = {id: goals[known[id]] or None for id in students.current if known.get(id) in goals}
        name = next(iter(students.with_role("goal")), "goal set by the student")
        values = pd.Series(students.by_role("goal").to_dict() | stated, dtype="str")
        column = students.columns.get(name) or Column(name, "goal", "category", "students")

        def with_them(others: Students) -> Students:
            frame = others.frame.assign(**{name: values.astype("category")})
            return replace(others, frame=frame, columns=others.columns | {name: column})

        stages = [replace(stage, students=with_them(stage.students)) for stage in dataset.stages]
        return replace(dataset, students=with_them(students), stages=stages)
