"""Training: from a dataset to a tested model and its forecasts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import pandas as pd

from gradpath.background import in_background
from gradpath.data.comparability import mostly_missing, unlike_any_graduate
from gradpath.data.dataset import Dataset
from gradpath.learning.evaluation import Evaluation, evaluate, evaluation_of
from gradpath.learning.models import Context, Model
from gradpath.parallel import workers
from gradpath.progress import doing


@dataclass(frozen=True)
class Trained:
    """The results of training, such as the forecasts, without the model itself."""

    held_out: list[list[float]]
    forecasts: pd.DataFrame
    uses_relations: bool
    artifacts: dict[str, Any]


class Training:
    """The test and the training of one stage's model. Each result is waited for when it is read.

    If the results are `known`, the model is trained only when a plugin asks for it.
    """

    def __init__(self, stage: Dataset, classifier: Any, known: Trained | None = None) -> None:
        self.students, self.context = stage.students.without("undecided"), Context.of(stage)
        self._classifier, self._known = classifier, known
        # With no inputs a model gives the base rates, which no letter quotes.
        self._columns = [] if self.students.why_no_shares else self.students.with_role("input")
        self._fitted: Callable[[], tuple[Model, pd.DataFrame]] = cache(self._fit)
        self._tested: Callable[[], Evaluation] = self._test

    def start(self, is_first: bool) -> None:
        """Begin the training and the test on other cores. Later stages give way to the first."""
        if self._known:
            return
        # These refuse a wrong classifier and too few graduates, before any analysis meets them.
        self.context.make_classifier(self._classifier)
        folds = len(self.context.splits(self.students.outcome))
        if isinstance(self._classifier, str):
            context, cores = self.context, workers() * is_first
            start = partial(
                in_background,
                plugins=context.plugins,
                kinds=["classifier", "preparer"],
                shared=[context, context.inputs, context.relations, context.roster, context.study],
            )
            self._fitted = start(self._fit, cores=cores // 2)
            # With several folds, the test is most of the work.
            self._tested = start(self._test, cores=cores if folds > 1 else cores // 2)

    @cached_property
    def model(self) -> Model:
        with doing("Training the model"):
            return self._fitted()[0]

    @cached_property
    def evaluation(self) -> Evaluation:
        if not self._known:
            with doing("Testing the model"):
                return self._tested()
        held_out, outcome = self._known.held_out, self.students.outcome
        return evaluation_of(self._classifier, held_out, self.context, outcome)

    @cached_property
    def results(self) -> Trained:
        """The results, with a forecast for each `comparable` student."""
        if self._known:
            forecasts = self._known.forecasts.reindex(
                self.comparable, columns=self.students.outcomes
            )
            return replace(self._known, forecasts=forecasts)
        held_out, model = self.evaluation.forecasts.to_numpy().tolist(), self.model
        forecasts = self._fitted()[1].loc[self.comparable]
        return Trained(held_out, forecasts, model.uses_relations, model.artifacts())

    @cached_property
    def comparable(self) -> pd.Index:
        """The current students whose record can be compared with graduates'."""
        current = self.students.current[: 0 if self.students.why_no_shares else None]
        if self._known:
            return current[current.isin(self._known.forecasts.index.tolist())]
        for ids in self._incomparable.values():
            current = current.difference(ids, sort=False)
        return current

    @cached_property
    def notices(self) -> list[str]:
        """Sentences for the analyst on who gets no forecast, and why."""
        students, evaluation = self.students, self.evaluation
        if students.why_no_shares:
            return [f"No letter gives a forecast or a share, since {students.why_no_shares}."]
        notices = [
            f"Students with no forecast, since {reason}: {len(ids):,}."
            for reason, ids in self._incomparable.items()
            if len(ids)
        ]
        if not (students.has_record.any() or self.results.uses_relations):
            notices.append(
                "The files give only each student's programme, so letters go by programme. They "
                "give no personal chances, and nobody is listed as needing extra help."
            )
        elif not evaluation.beats_base_rates:
            notices.append(
                f"{evaluation.classifier} did not beat the base rates on held-out graduates, "
                "so no letter carries a forecast or a mined rule, and nobody is marked for support."
            )
        elif not evaluation.is_calibrated:
            notices.append(
                f"{evaluation.classifier}'s chances came true too seldom or too often for held-out "
                "graduates, so no letter gives one."
            )
        if not students.adverse:
            notices.append(
                "No outcome is adverse or of the kind seeking, so nobody is marked for support, "
                "and only numbers with `improve` are quoted."
            )
        return notices

    @cached_property
    def _incomparable(self) -> dict[str, pd.Index]:
        """The current students who get no forecast, by the first reason that applies."""
        current = self.students.current
        is_missing = mostly_missing(self.students)[current].to_numpy()
        is_unlike = unlike_any_graduate(self.students)[current].to_numpy()
        return {
            "most of the record is missing": current[is_missing],
            "the record is unlike any graduate's": current[is_unlike & ~is_missing],
        }

    def _fit(self) -> tuple[Model, pd.DataFrame]:
        """The model that is trained on all graduates, and its forecasts."""
        students, model = self.students, self.context.make_classifier(self._classifier)
        model.fit(students.past[self._columns], students.outcome)
        return model, model.forecast(students.inputs.loc[students.current], students.outcomes)

    def _test(self) -> Evaluation:
        context = self.context
        tested = replace(context, inputs=context.inputs[self._columns])
        return evaluate(
            lambda: context.make_classifier(self._classifier), tested, self.students.outcome
        )
