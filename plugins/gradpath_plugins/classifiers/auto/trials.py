"""Held-out trials of candidates, inside the graduates that `auto` was given."""

import inspect
import time
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

import gradpath
from gradpath.helpers import in_parallel
from gradpath_plugins.classifiers.auto.blending import Array, logs_of
from gradpath_plugins.classifiers.auto.candidates import Candidate

_MOST_TRAINED_ON = 16_000
_ENOUGH_HELD_OUT = 1_800
_MOST_HELD_OUT = 8_000
_LEAST_COHORT = 200
_ROUGH_FROM = 10_000
"""With fewer graduates, the noise of rough trials would change letters after one late answer."""
_PILOT_ROWS = 300
_COMPONENTS = 6
_WORTH_A_FORK = 0.3
"""The expected seconds of trials above which processes are quicker than threads."""


class Trials:
    """The training and held-out splits on which `auto` scores its candidates."""

    def __init__(self, X: pd.DataFrame, y: pd.Series, context: gradpath.Context) -> None:
        self.X, self.y, self.context = X, y, context
        self.outcomes = sorted(y.unique())
        self.splits = _splits(y, context)
        held_out = y[self.splits[0][1].append([test for _, test in self.splits[1:]])]
        self.labels = np.searchsorted(self.outcomes, held_out.to_numpy())
        self._tried: dict[tuple[str, ...], Array | str] = {}
        self._width = sum(
            min(len(c.cat.categories), 100) if c.dtype == "category" else 1 for _, c in X.items()
        )

    def make(self, candidate: Candidate, relations: list[str], **more: Any) -> gradpath.Model:
        model = self.context.make_classifier(candidate.name, (), **candidate.options, **more)
        if relations and not model.takes_relations:
            name = self.context.study.settings.model.neighbours
            means = self.context.make("preparer", name, components=_COMPONENTS, relations=relations)
            model.transformers.insert(0, means)
        return model

    def logs(self, tries: list[tuple[Candidate, list[str]]]) -> list[Array | str]:
        """For each try, the held-out log probabilities, or else why it failed."""
        keys = [(str(candidate), *relations) for candidate, relations in tries]
        new = {key: trial for key, trial in zip(keys, tries, strict=True) if key not in self._tried}
        self._tried |= dict(zip(new, self._logs_anew(list(new.values())), strict=True))
        return [self._tried[key] for key in keys]

    def _logs_anew(self, tries: list[tuple[Candidate, list[str]]]) -> list[Array | str]:
        is_large = len(self.y) >= _ROUGH_FROM
        models = {
            (place, fold): self.make(
                candidate, relations, **(candidate.in_trials if is_large else {})
            )
            for place, (candidate, relations) in enumerate(tries)
            for fold in range(len(self.splits))
        }
        # Models with the same transformers get one filling and one set of neighbours' means.
        alike = defaultdict(list)
        for (place, fold), model in models.items():
            steps = tuple(map(type, model.transformers))
            is_apart = not steps or "context" in inspect.signature(model.classifier.fit).parameters
            alike[fold, place if is_apart else (steps, *tries[place][1])].append((place, fold))
        batches = list(alike.values())
        may_fork = sum(self.seconds(*trial) for trial in tries) > _WORTH_A_FORK
        may_fork &= not self.context.plugins.has_third_party("classifier", "preparer")
        tried = in_parallel(
            lambda batch: self._try([models[key] for key in batch], batch[0][1]), batches, may_fork
        )
        logs = dict(zip(chain(*batches), chain(*tried), strict=True))
        results = list[Array | str]()
        for place in range(len(tries)):
            folds = [logs[place, fold] for fold in range(len(self.splits))]
            failures = [fold for fold in folds if isinstance(fold, str)]
            results.append(failures[0] if failures else np.vstack(folds))
        return results

    def _try(self, models: list[gradpath.Model], fold: int) -> list[Array | str]:
        """On one fold, the held-out log probabilities of models that have the same transformers."""
        train, test = self.splits[fold]
        y = self.y[train]

        @cache
        def rows() -> tuple[pd.DataFrame, pd.DataFrame]:
            if len(models) == 1:
                return self.X.loc[train], self.X.loc[test]
            prepared = models[0].fit_transformers(self.X.loc[train], y)
            return prepared, models[0].transform(self.X.loc[test])

        def logs(model: gradpath.Model) -> Array | str:
            try:
                known, held_out = rows()
                model = model if len(models) == 1 else replace(model, transformers=[])
                return logs_of(model.fit(known, y).forecast(held_out, self.outcomes).to_numpy())
            except Exception as error:  # One classifier's fault must not stop the rest.
                return f"failed: {error}"

        return list(map(logs, models))

    def seconds(self, candidate: Candidate, relations: list[str]) -> float:
        """The estimated seconds for a candidate's trials and its final fit."""
        sizes = [len(self.y), *(len(train) for train, _ in self.splits)]
        cells = (self._width + _COMPONENTS * len(relations)) * len(self.outcomes)
        return sum(candidate.seconds(rows, cells) for rows in sizes)

    def is_too_slow(self, candidate: Candidate, budget: float) -> bool:
        """Whether a candidate of unknown cost would exceed the budget, judged by two small fits."""
        times, sizes = [], [min(len(self.y), rows) for rows in (_PILOT_ROWS, 4 * _PILOT_ROWS)]
        for rows in sizes:
            ids, started = (
                self.y.sample(rows, random_state=self.context.seed).index,
                time.perf_counter(),
            )
            try:
                self.make(candidate, []).fit(self.X.loc[ids], self.y[ids])
            except Exception:  # The trials will say what went wrong.
                return False
            times.append(time.perf_counter() - started)
            if times[-1] > budget:
                return True
        a_row = max(times[1] - times[0], 0) / max(sizes[1] - sizes[0], sizes[0])
        return self.seconds(Candidate(candidate.name, fixed=min(times), a_row=a_row), []) > budget


def _splits(y: pd.Series, context: gradpath.Context) -> list[tuple[pd.Index, pd.Index]]:
    """The training and held-out ids of each trial.

    Whole cohorts are held out where there are some, as a new class is what must be forecast.
    Otherwise folds are.
    """
    cohort = context.roster["cohort"][y.index]
    sizes = cohort.value_counts(sort=False)
    usable = sizes.index[sizes.between(_LEAST_COHORT, len(y) - _LEAST_COHORT)][::-1][:5]
    splits = [
        (y.index[cohort != name], y.index[cohort == name]) for name in usable
    ] or context.folds(y)
    held_out = np.cumsum([0, *(len(test) for _, test in splits)])

    def some(ids: pd.Index, most: int) -> pd.Index:
        return ids if len(ids) <= most else y[ids].sample(most, random_state=context.seed).index

    return [
        (some(train, _MOST_TRAINED_ON), some(test, _MOST_HELD_OUT))
        for (train, test), before in zip(splits, held_out, strict=False)
        if before < _ENOUGH_HELD_OUT
    ]
