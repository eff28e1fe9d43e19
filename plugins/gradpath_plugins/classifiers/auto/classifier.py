"""The `auto` classifier."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import PositiveFloat
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning

import gradpath
from gradpath.helpers import in_parallel
from gradpath_plugins.classifiers.auto.blending import Array, Blend, logs_of
from gradpath_plugins.classifiers.auto.candidates import BUILT_IN, Candidate, installed_candidates
from gradpath_plugins.classifiers.auto.trials import Trials
from gradpath_plugins.numeric_inputs import on_one_thread

_LEAST_FOR_CHOOSING = 10
_LEAST_WEIGHT = 0.04
_LARGE = 30_000
_NEXT_TO_NOTHING = 0.001
_HELPS_BY_ERRORS = 2.0
_WORTH_UNSTEADY_LETTERS = 0.005
_STEADIER_FROM = 10_000


class AutoClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The classifier that tries others within a time budget, and blends the best of them."""

    takes_relations = True

    def __init__(self, budget: PositiveFloat = 40.0, candidates: list[str] | None = None) -> None:
        self.budget, self.candidates = budget, candidates

    def fit(self, X: pd.DataFrame, y: pd.Series, context: gradpath.Context) -> Self:
        self.classes_ = np.array(sorted(y.unique()), dtype=object)
        self.notes_: dict[str, dict[str, Any]] = {}
        self.relations_: list[dict[str, Any]] = []
        # Flexible models are slow, and have little to find in an early record or a programme.
        is_plain = context.is_early or not context.has_records
        candidates = installed_candidates(context.plugins, self.candidates, is_plain)
        if not candidates:
            raise ValueError("it has no classifier to try.")
        # Both settings are shared by all threads, so they are made once, around them.
        with on_one_thread(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("ignore", ConvergenceWarning)
            if y.value_counts().max() < _LEAST_FOR_CHOOSING:
                self.blend_ = Blend(np.ones(1), np.zeros(len(self.classes_)))
                models = [context.make_classifier(candidates[0].name, ())]
            else:
                models = self._choose(Trials(X, y, context), candidates)
            self.models_ = in_parallel(lambda model: model.fit(X, y), models, may_fork=False)
        # scikit-learn's forests empty the warning filters for a moment, and other threads complain.
        for warning in (one for one in caught if "utils.parallel" not in str(one.message)):
            warnings.warn(warning.message, stacklevel=1)
        self.uses_relations = any(model.uses_relations for model in self.models_)
        return self

    def predict_proba(self, X: pd.DataFrame) -> Array:
        def logs(model: gradpath.Model) -> Array:
            return logs_of(model.forecast(X, list(self.classes_)).to_numpy())

        return self.blend_.chances(np.array([logs(model) for model in self.models_]))

    def predict(self, X: pd.DataFrame) -> Array:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])

    def artifacts(self) -> dict[str, Any]:
        from_models = {
            name: value for model in self.models_ for name, value in model.artifacts().items()
        }
        blend = [
            {"model": name, "log_loss": None, "weight": 0.0, "note": ""} | notes
            for name, notes in self.notes_.items()
        ]
        return from_models | {"blend": blend, "relations": self.relations_}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _choose(self, trials: Trials, candidates: list[Candidate]) -> list[gradpath.Model]:
        relations = self._helpful_relations(trials, candidates[0])
        tried = self._within_budget(trials, candidates, relations)
        is_large = len(trials.y) > _LARGE
        later = [one for one in tried if one.is_costly and self.candidates is None]
        logs = self._logs(
            trials, [candidate for candidate in tried if candidate not in later], relations
        )
        if later and (_flexibility_helps if is_large else _flexibility_may_help)(logs, trials):
            logs |= self._logs(trials, later, relations)
        else:
            note = "skipped: no flexible model has helped"
            self.notes_ |= {str(candidate): {"note": note} for candidate in later}
        if not logs:
            raise ValueError(f"{tried[0]} {self.notes_[str(tried[0])]['note']}")
        if not _flexibility_helps(logs, trials):
            # Letters then hold still when a few rows or the seed change.
            logs = {
                candidate: log_chances
                for candidate, log_chances in logs.items()
                if not candidate.is_erratic
            } or logs
        weights = Blend.fit(np.array(list(logs.values())), trials.labels).weights
        # A model with little weight is not worth training on everyone.
        least = min(_LEAST_WEIGHT, weights.max())
        kept = [
            candidate for candidate, weight in zip(logs, weights, strict=True) if weight >= least
        ]
        if is_large:
            kept = _worth_their_time(kept, logs, trials)
        self.blend_ = Blend.fit(np.array([logs[candidate] for candidate in kept]), trials.labels)
        for candidate, weight in zip(kept, self.blend_.weights, strict=True):
            self.notes_[str(candidate)]["weight"] = float(weight)
        return [trials.make(candidate, relations) for candidate in kept]

    def _logs(
        self, trials: Trials, candidates: list[Candidate], relations: list[str]
    ) -> dict[Candidate, Array]:
        """The held-out log probabilities of each candidate that did not fail."""
        logs, results = {}, trials.logs([(candidate, relations) for candidate in candidates])
        for candidate, result in zip(candidates, results, strict=True):
            if isinstance(result, str):
                self.notes_[str(candidate)] = {"note": result}
            else:
                logs[candidate] = result
                self.notes_[str(candidate)] = {"log_loss": float(_losses(result, trials).mean())}
        return logs

    def _helpful_relations(self, trials: Trials, judge: Candidate) -> list[str]:
        """The relations to use: none, unless together they help by more than chance."""
        names = list(trials.context.relations.graphs)
        if not names:
            return []
        alone, *linked = trials.logs(
            [(judge, relations) for relations in [[], *([name] for name in names)]]
        )

        def gain(logs: Array | str) -> tuple[float, float]:
            if isinstance(logs, str) or isinstance(alone, str):
                return 0.0, 0.0
            gains = _losses(alone, trials) - _losses(logs, trials)
            return float(gains.mean()), float(gains.std() / len(gains) ** 0.5)

        gains = {name: gain(logs)[0] for name, logs in zip(names, linked, strict=True)}
        helpful = [name for name in names if gains[name] > 0]
        together, error = gain(trials.logs([(judge, helpful)])[0]) if helpful else (0.0, 0.0)
        used = helpful if together > _HELPS_BY_ERRORS * error else []
        self.relations_ = [
            {"relation": name, "gain": gains[name], "used": name in used} for name in names
        ]
        return used

    def _within_budget(
        self, trials: Trials, candidates: list[Candidate], relations: list[str]
    ) -> list[Candidate]:
        tried, left = list[Candidate](), self.budget
        for candidate in candidates:
            if candidate.needs_relations and not relations and self.candidates is None:
                continue
            cost = trials.seconds(candidate, relations)
            is_unknown = candidate not in BUILT_IN
            if tried and (
                cost > left or (is_unknown and trials.is_too_slow(candidate, self.budget))
            ):
                self.notes_[str(candidate)] = {"note": "skipped: over the time budget"}
                continue
            try:
                trials.make(candidate, relations)
            except gradpath.GradpathError as error:
                if not is_unknown:
                    raise
                self.notes_[str(candidate)] = {"note": f"failed: {error}"}
                continue
            tried.append(candidate)
            left -= cost
        return tried


def _flexibility_helps(logs: dict[Candidate, Array], trials: Trials) -> bool:
    """Whether a blend of all the models beats a blend of the steady ones by enough to use it.

    An erratic model's own luck can pass for a small gain, which one more graduate then undoes.
    So with few graduates a small gain must be twice as sure.
    """
    steady = _steady(logs)
    if len(steady) in (0, len(logs)):
        return not steady
    losses = _blend_losses(steady, trials)
    gains = losses - _blend_losses(list(logs.values()), trials)
    error = gains.std() / len(gains) ** 0.5
    is_slight = gains.mean() < _WORTH_UNSTEADY_LETTERS * losses.mean()
    may_be_luck = is_slight and len(trials.y) < _STEADIER_FROM
    return bool(gains.mean() > _HELPS_BY_ERRORS * error * (2 if may_be_luck else 1))


def _flexibility_may_help(logs: dict[Candidate, Array], trials: Trials) -> bool:
    """Whether the erratic models tried so far add anything at all, or none has been tried."""
    steady = _steady(logs)
    if len(steady) in (0, len(logs)):
        return True
    blended = _blend_losses(list(logs.values()), trials).mean()
    return bool(blended * (1 + _NEXT_TO_NOTHING) < _blend_losses(steady, trials).mean())


def _steady(logs: dict[Candidate, Array]) -> list[Array]:
    return [log_chances for candidate, log_chances in logs.items() if not candidate.is_erratic]


def _blend_losses(logs: list[Array], trials: Trials) -> Array:
    stacked = np.array(logs)
    return _losses(np.log(Blend.fit(stacked, trials.labels).chances(stacked)), trials)


def _worth_their_time(
    kept: list[Candidate], logs: dict[Candidate, Array], trials: Trials
) -> list[Candidate]:
    """The `kept` candidates, less those that add next to nothing to the blend.

    The later ones cost more, so they are dropped first.
    """

    def loss(candidates: list[Candidate]) -> float:
        return float(_blend_losses([logs[candidate] for candidate in candidates], trials).mean())

    allowed = loss(kept) * (1 + _NEXT_TO_NOTHING)
    for candidate in kept[::-1]:
        if (
            len(kept) > 1
            and loss(rest := [other for other in kept if other != candidate]) <= allowed
        ):
            kept = rest
    return kept


def _losses(logs: Array, trials: Trials) -> Array:
    return np.asarray(-logs[np.arange(len(logs)), trials.labels])
