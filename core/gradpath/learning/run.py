"""The run, as analyses and advisers get it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, Self, TypeVar, cast

import pandas as pd

from gradpath.data.dataset import Dataset
from gradpath.data.opportunities import Opportunity
from gradpath.data.school_years import school_years
from gradpath.data.students import Students
from gradpath.data.study import Study
from gradpath.learning.artifacts import Artifact, MissingArtifact, WriteOnce
from gradpath.learning.evaluation import Evaluation
from gradpath.learning.models import Context, Model
from gradpath.learning.quoting import Quoting
from gradpath.learning.sent import SentLetter
from gradpath.learning.training import Training

T = TypeVar("T")

CONTRARY = Artifact[list[str]]("contrary", writer="trends")
"""The columns whose improvement went with worse outcomes among graduates otherwise alike."""


@dataclass(frozen=True)
class Run:
    """One pass over a study, for one current cohort: its students, a model, and what was learnt.

    Advisers and learning analyses get a copy with no protected column in `students.frame`.

        def advise(self, run):
            for student, chances in run.trusted_forecasts.iterrows():
                ...
    """

    study: Study
    students: Students
    context: Context
    _training: Training
    opportunities: list[Opportunity]
    """The office's openings, closed ones included."""
    notices: list[str] = field(default_factory=list)
    """Sentences for the analyst, printed when the run ends."""
    artifacts: WriteOnce = field(default_factory=WriteOnce)
    """What was learnt, as JSON by name, to store with the run. It names no student."""
    notes: WriteOnce = field(default_factory=WriteOnce)
    """JSON about single current students, by name and then by id. It is erased with them."""
    last_notes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The last run's `notes`, if this run has the same model. They may save asking it again."""
    cohort: str | None = None
    """The current cohort that this pass is for. Each has a pass of its own."""
    is_early: bool = False
    """Whether these students leave after this academic year."""
    finalists: "Run | None" = None
    """In a lower year's run, the finalists' finished run, with no protected column."""
    earlier: Mapping[str, Sequence[SentLetter]] = field(default_factory=dict)
    """By student, the letters that earlier mailings gave them, the oldest first."""
    years_to_go: int = 0
    """The whole years until these students leave, which is 0 for finalists."""

    @classmethod
    def of(cls, stage: Dataset, training: Training, **others: Any) -> Self:
        """The run of a dataset that is at one stage, with nothing learnt yet."""
        at = stage.stages[0]
        return cls(
            stage.study, training.students, training.context, training, stage.opportunities,
            cohort=at.cohort, is_early=at.is_early, years_to_go=at.years_to_go, **others,
        )  # fmt: skip

    @property
    def evaluation(self) -> Evaluation:
        """How the model did on held-out graduates."""
        return self._training.evaluation

    @property
    def forecasts(self) -> pd.DataFrame:
        """The model's probabilities for each `comparable` student."""
        return self._training.results.forecasts

    @property
    def comparable(self) -> pd.Index:
        """The current students whose record can be compared with graduates'. It needs no model."""
        return self._training.comparable

    @property
    def uses_relations(self) -> bool:
        """Whether the forecasts rest on relations."""
        return self._training.results.uses_relations

    @property
    def model(self) -> Model:
        """The trained model. A run that reuses the last one's forecasts trains it only now."""
        return self._training.model

    def read(self, artifact: Artifact[T]) -> T:
        """An artifact's value. A plugin that asks for an absent one is left out, with a notice."""
        values = self.notes if artifact.personal else self.artifacts
        if values.writers.get(artifact.name) != artifact.writer:
            if self.finalists is None:
                raise MissingArtifact(artifact)
            finalists_value = self.finalists.read(artifact)
            return cast(T, {}) if artifact.personal else finalists_value
        value: T = values[artifact.name]
        return value

    def get(self, artifact: Artifact[T]) -> T | None:
        """An artifact's value, or None, for a plugin that can do without it."""
        with suppress(MissingArtifact):
            return self.read(artifact)
        return None

    def without_protected(self) -> Self:
        return self._without_protected

    @cached_property
    def _without_protected(self) -> Self:
        # There is one, so that analyses and advisers share what is cached on it.
        return replace(self, students=self.students.without("protected"))

    @property
    def has_records(self) -> bool:
        """Whether anything is known of any student but their programme."""
        return bool(self.students.has_record.any()) or self.uses_relations

    @cached_property
    def trusted_forecasts(self) -> pd.DataFrame:
        """The forecasts that letters may rest on: none, unless the model beat the base rates.

        One that rests on a student's programme alone says nothing of the student.
        """
        has_record = self.students.has_record[self.forecasts.index] | self.uses_relations
        return self.forecasts[has_record & self.evaluation.beats_base_rates]

    @cached_property
    def support_at(self) -> float:
        """The chance of an adverse outcome at which a student needs support."""
        base_rate = float(self.students.outcome.isin(self.students.adverse).mean())
        return self.study.settings.outcome.support_at or min(2 * base_rate, 0.5)

    @cached_property
    def needs_support(self) -> pd.Series:
        """Whether each current student's risk reaches `support_at`. A failed model marks nobody."""
        risk = self.trusted_forecasts.reindex(columns=list(self.students.adverse)).sum(axis=1)
        marked = (risk >= self.support_at) & (risk > 0)
        return marked.reindex(self.students.current, fill_value=False)

    @cached_property
    def school_years(self) -> pd.Series:
        """Each current student's year of study, such as "final", for `Opportunity.is_for`."""
        return school_years(self.students, self.years_to_go)

    @property
    def quoting(self) -> Quoting:
        """The judge of what letters may quote, which heeds all that has been learnt so far."""
        return self._quoting_without(tuple(self.artifacts.get(CONTRARY.name, ())))

    @cached_property
    def _quoting_without(self) -> Callable[[tuple[str, ...]], Quoting]:
        return cache(partial(Quoting, self.students))
