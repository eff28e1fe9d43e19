"""A classifier with its transformers, made by name, and the context that either may ask for."""

import inspect
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from gradpath.data.dataset import Dataset
from gradpath.data.relations import Relations
from gradpath.data.study import Study
from gradpath.errors import GradpathError
from gradpath.learning.estimators import seeded_copy, takes_gaps, takes_only_numbers
from gradpath.mistakes import going_on_past_mistakes
from gradpath.plugins import Plugins, expect
from gradpath.registry import KINDS
from gradpath.text import match

FOLDS = 5
LEAST_HELD_OUT_COHORT = 30
_LEAST_PROBABILITY = 1e-6

Split = tuple[pd.Index, pd.Index]


@dataclass(frozen=True)
class Context:
    """What a model may know besides its training rows: all inputs, relations and the study.

    It holds no outcomes. A `fit` that takes `context` is given one.

        def fit(self, X, y, context):
            self.cohorts = context.roster["cohort"][X.index]
    """

    inputs: pd.DataFrame
    """Every student's inputs, graduate or not."""
    relations: Relations
    roster: pd.DataFrame
    study: Study
    plugins: Plugins
    is_early: bool = False
    """Whether the inputs are of an early year, a stage at which little is known yet."""
    has_records: bool = True
    """Whether there are relations, or any input besides the programme, its school and its level."""

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        students, study = dataset.students, dataset.study
        known = [entry.name for entry in dataset.plugins.entries]
        for name in study.settings.model.options.keys() - set(known):
            for kind in KINDS:
                known += dataset.plugins.names(kind)
            with going_on_past_mistakes():
                match(name, known, "plugin", study.at("model"))
        is_early = any(stage.is_early for stage in dataset.stages[:1])
        has_records = bool(dataset.relations or students.has_record.any())
        given = students.inputs, dataset.relations, students.roster, study, dataset.plugins
        return cls(*given, is_early, has_records)

    @property
    def seed(self) -> int:
        return self.study.settings.study.seed

    def splits(self, outcome: pd.Series) -> list[Split]:
        """Ids to train and to test on: the latest cohort where there are cohorts, else folds."""
        ids, cohort = outcome.index, self.roster["cohort"][outcome.index]
        if cohort.nunique() > 1:
            latest = cohort == cohort.max()
            if min(latest.sum(), (~latest).sum()) >= LEAST_HELD_OUT_COHORT:
                return [(ids[~latest], ids[latest])]
        return self.folds(outcome)

    def folds(self, outcome: pd.Series) -> list[Split]:
        """Seeded, stratified folds over the graduates in the file's order."""
        from sklearn.model_selection import StratifiedKFold

        ids = outcome.index
        if outcome.value_counts().max() < FOLDS:
            raise GradpathError(
                f"{self.study.path}: {len(outcome)} graduates are too few to test a model on. "
                f"Some outcome needs at least {FOLDS}."
            )
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=self.seed)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class")
            return [(ids[train], ids[test]) for train, test in folds.split(ids, outcome)]

    def make(self, kind: str, name: str, **options: Any) -> Any:
        """A plugin's object, with the study's seed and its options under `[model.NAME]`."""
        stated = self.study.settings.model.options.get(name, {}) | options
        where = self.study.at(f"model.{name}")
        return self.plugins.make(kind, name, stated, where, random_state=self.seed)

    def make_classifier(
        self, name: Any, transformers: Sequence[str] | None = None, **options: Any
    ) -> "Model":
        """An unfitted model, from a plugin's name or from a scikit-learn classifier itself.

        Its transformers are the study's unless others are named.
        """
        spec = self.study.settings.model
        if isinstance(name, str):
            classifier = self.make("classifier", name, **options)
        else:
            given = name(**options) if isinstance(name, type) else name
            classifier, name = seeded_copy(given, self.seed), type(given).__name__
        if not hasattr(classifier, "predict_proba"):
            raise GradpathError(
                f"The classifier {name} has no predict_proba, and letters need probabilities. "
                "scikit-learn's CalibratedClassifierCV adds them to any classifier."
            )
        names = list(spec.transformers if transformers is None else transformers)
        if takes_only_numbers(classifier):
            names += [step for step in (spec.imputer, spec.encoder) if step not in names]
        elif not takes_gaps(classifier) and spec.imputer not in names:
            names.append(spec.imputer)
        return Model(name, classifier, [self.make("preparer", step) for step in names], self)


def spread_over(forecasts: pd.DataFrame, outcomes: Sequence[str]) -> pd.DataFrame:
    """The forecasts with a column for each of these outcomes, none of which is ruled out."""
    frame = forecasts.reindex(columns=list(outcomes), fill_value=0.0).clip(lower=_LEAST_PROBABILITY)
    return frame.div(frame.sum(axis=1), axis=0)


@dataclass
class Model:
    """A classifier with the transformers that prepare its inputs, fitted as one.

    Get one from `Context.make_classifier`.

        model = context.make_classifier("logistic").fit(context.inputs.loc[outcome.index], outcome)
        probabilities = model.forecast(context.inputs)
    """

    name: str
    classifier: Any
    transformers: list[Any]
    context: Context

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.columns = X.columns
        self.outcomes: list[str] = sorted(y.unique())
        self.shares = y.value_counts(normalize=True)[self.outcomes].to_numpy()
        if self._has_nothing_to_learn:
            return self
        self._fit_step(self.classifier, self.transformers, self.fit_transformers(X, y), y)
        return self

    def fit_transformers(self, X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
        """Fit only the transformers, and return the rows as the classifier would get them."""
        self.columns = X.columns
        for position, step in enumerate(self.transformers):
            self._fit_step(step, self.transformers[:position], X, y)
            X = self._transform_by(step, X)
        return X

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        """Rows as the classifier gets them from the fitted transformers."""
        return self._transform(X, self.transformers)

    def forecast(self, X: pd.DataFrame, outcomes: Sequence[str] | None = None) -> pd.DataFrame:
        """A row of probabilities for each student. An outcome never seen gets next to none."""
        if self._has_nothing_to_learn:
            values, classes = np.tile(self.shares, (len(X), 1)), self.outcomes
        else:
            prepared = self.transform(X)
            with self.context.plugins.explaining_crashes(self.name):
                values = np.asarray(self.classifier.predict_proba(prepared), dtype=float)
                classes = [str(name) for name in self.classifier.classes_]
        valid = values.shape == (len(X), len(classes)) and set(classes) <= set(self.outcomes)
        if not valid or (values < 0).any() or not np.allclose(values.sum(axis=1), 1, atol=1e-3):
            raise GradpathError(
                f"The classifier {self.name} must give each student one probability for each of "
                f"its {len(classes)} classes, adding up to 1. It gave shape {values.shape}."
            )
        return spread_over(pd.DataFrame(values, X.index, classes), outcomes or self.outcomes)

    def tree(self) -> Any:
        """The fitted classifier's tree, or None if it grows none."""
        return self._offered().get("tree")

    def artifacts(self) -> dict[str, Any]:
        """What the classifier learnt, by name. A run's tree is an analysis's to write."""
        return {name: value for name, value in self._offered().items() if name != "tree"}

    def _offered(self) -> Mapping[str, Any]:
        has_some = not self._has_nothing_to_learn and hasattr(self.classifier, "artifacts")
        return self.classifier.artifacts() if has_some else {}

    @property
    def takes_relations(self) -> bool:
        """Whether the model can learn from relations between students."""
        return self._any_step("takes_relations")

    @property
    def uses_relations(self) -> bool:
        """Whether the fitted model's forecasts rest on relations between students."""
        return bool(self.context.relations) and self._any_step("uses_relations")

    @property
    def _has_nothing_to_learn(self) -> bool:
        return len(self.outcomes) == 1 or self.columns.empty

    def _fit_step(self, step: Any, before: list[Any], X: pd.DataFrame, y: pd.Series) -> None:
        asked = {}
        if "context" in inspect.signature(step.fit).parameters:
            inputs = self._transform(self.context.inputs, before) if before else self.context.inputs
            asked["context"] = replace(self.context, inputs=inputs)
        with self.context.plugins.explaining_crashes(self.name):
            try:
                step.fit(X, y, **asked)
            except ValueError as error:
                raise GradpathError(f"{self.name} could not be trained: {error}") from error

    def _any_step(self, flag: str) -> bool:
        return any(getattr(step, flag, False) for step in [*self.transformers, self.classifier])

    def _transform(self, X: pd.DataFrame, steps: list[Any]) -> pd.DataFrame:
        X = X[self.columns]
        for step in steps:
            X = self._transform_by(step, X)
        return X

    @staticmethod
    def _transform_by(step: Any, X: pd.DataFrame) -> pd.DataFrame:
        return expect(step.transform(X), pd.DataFrame, type(step).__name__)
