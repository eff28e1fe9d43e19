"""Asking the advisers what to tell each student, and letting them keep records with the run."""

from collections.abc import Mapping
from typing import Any

from sqlite_utils import Database

from gradpath.learning.analysing import left_out_if_unable
from gradpath.learning.run import Run
from gradpath.letters.findings import Finding
from gradpath.letters.plan import Veto
from gradpath.plugins import expect
from gradpath.progress import track
from gradpath.store.ledger import Ledger
from gradpath.store.plugin_tables import saving_of


class Advisers:
    """The advisers of one run. Each stage has new ones, but for those that save with the run."""

    def __init__(self, ledger: Ledger, persons: Mapping[str, int]) -> None:
        self._ledger, self._persons = ledger, persons
        self._saving: dict[str, Any] = {}

    def ask(self, run: Run) -> tuple[dict[str, list[Finding]], list[Veto]]:
        """One stage's findings by adviser, and the advisers' tests for findings to leave out."""
        offered, vetoes = {}, []
        for name in track(run.context.plugins.working("adviser"), "Advising"):
            with left_out_if_unable(run, "adviser", name):
                adviser = self._saving.get(name) or run.context.make("adviser", name)
                offered[name] = [expect(finding, Finding, name) for finding in adviser.advise(run)]
                if hasattr(adviser, "veto"):
                    vetoes.append(adviser.veto(run, self._ledger, self._persons))
                if hasattr(adviser, "save_with_run"):
                    self._saving[name] = adviser
        return offered, vetoes

    def use_the_ledger(self, run: Run) -> bool:
        """Whether any built-in adviser will read the ledger or write to it, as a fork must not."""
        names = run.context.plugins.working("adviser")
        advisers = (run.context.make("adviser", name) for name in names)
        return any(one.uses_ledger(run) for one in advisers if hasattr(one, "uses_ledger"))

    def save(self, db: Database, run: int) -> None:
        """Let advisers write to their own tables, in the transaction that stores the run."""
        with saving_of(db, run) as saving:
            for adviser in self._saving.values():
                adviser.save_with_run(self._ledger, saving)
