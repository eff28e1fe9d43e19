"""A trained run, as advisers and analyses get it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from gradpath.evaluation import Evaluation
from gradpath.models import Context, Model
from gradpath.quoting import Quoting
from gradpath.rules import OfficeRule
from gradpath.students import Students
from gradpath.study import Study


@dataclass(frozen=True)
class Run:
    """The copy that advisers get has no protected columns in `students.frame`."""

    study: Study
    students: Students
    context: Context
    model: Model
    evaluation: Evaluation
    forecasts: pd.DataFrame
    """The model's probabilities for each current student whose record can be compared."""
    rules: list[OfficeRule]
    artifacts: dict[str, Any] = field(default_factory=dict)
    """JSON to store with the run, by name, which names no student. Plugins may add to it."""
    notices: list[str] = field(default_factory=list)
    notes: dict[str, dict[str, Any]] = field(default_factory=dict)
    """JSON about single current students, by name and then by id. It is erased with them."""

    @cached_property
    def outlooks(self) -> pd.DataFrame:
        """The forecasts that letters may rest on: none, unless the model earned its place."""
        return self.forecasts if self.evaluation.beats_base_rates else self.forecasts.iloc[:0]

    @cached_property
    def support_at(self) -> float:
        base_rate = float(self.students.outcome.isin(self.students.adverse).mean())
        return self.study.settings.outcome.support_at or min(2 * base_rate, 0.5)

    @cached_property
    def needs_support(self) -> pd.Series:
        """For every current student. Nobody is marked on the word of a model that failed."""
        risk = self.outlooks.reindex(columns=list(self.students.adverse)).sum(axis=1)
        marked = (risk >= self.support_at) & (risk > 0)
        return marked.reindex(self.students.current, fill_value=False)

    @cached_property
    def quoting(self) -> Quoting:
        return Quoting(self.students)
