"""The adviser that runs the trial. It adds nothing to letters, and takes guidance out of some."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import gradpath
from gradpath_plugins.office.trial.arms import record_arms, settled_arms
from gradpath_plugins.office.trial.draw import Assignment, draw_arms

_PLAIN_TOPICS = ("opening", "invitation")


class TrialAdviser:
    """The adviser that draws the trial's arms, and takes the guidance out of plain letters."""

    def __init__(self) -> None:
        self._assignments: dict[str, Assignment] = {}

    def advise(self, run: gradpath.Run) -> Iterable[gradpath.Finding]:
        return ()

    def uses_ledger(self, run: gradpath.Run) -> bool:
        return bool(run.study.settings.letters.trial)

    def veto(
        self, run: gradpath.Run, ledger: gradpath.Ledger, persons: Mapping[str, int]
    ) -> Callable[[gradpath.Finding], bool]:
        """A test that is true of each finding to leave out of a plain letter.

        A plain letter greets, invites and carries the office's rules, but gives no guidance.
        """
        arms = settled_arms(ledger) if self.uses_ledger(run) else {}
        settled = {student: arms[person] for student, person in persons.items() if person in arms}
        self._assignments |= draw_arms(run, settled)
        plain = {student for student, given in self._assignments.items() if given.arm == "plain"}
        return lambda finding: (
            finding.student in plain and not finding.rule and finding.topic not in _PLAIN_TOPICS
        )

    def save_with_run(self, ledger: gradpath.Ledger, saving: gradpath.Saving) -> None:
        record_arms(ledger, saving, self._assignments)


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"trial": TrialAdviser}
