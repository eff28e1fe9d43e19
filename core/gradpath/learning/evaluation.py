"""Scoring forecasts on students whom the model never saw."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gradpath.learning.models import Context, Model, Split
from gradpath.progress import track

_Z_95 = 1.96
_LEAST_TO_JUDGE = 20
_LEVEL, _TENTH = 0.2, 0.1


@dataclass(frozen=True)
class Evaluation:
    """A classifier's forecasts for held-out graduates, beside what became of them.

    `outcome` and `forecasts` are indexed by id, and `held_out` says who was held out.

        print(run.evaluation.scores()["log_loss"], run.evaluation.beats_base_rates)
    """

    classifier: str
    outcome: pd.Series
    forecasts: pd.DataFrame
    base_rates: pd.DataFrame
    """For each held-out student, the outcomes' shares among those trained on."""
    held_out: str

    @property
    def losses(self) -> pd.Series:
        """Each student's log loss."""
        return _losses(self.forecasts, self.outcome)

    @property
    def majority(self) -> "Evaluation":
        return Evaluation("majority", self.outcome, self.base_rates, self.base_rates, self.held_out)

    def gain_over(self, other: "Evaluation") -> tuple[float, float, float]:
        """How much lower the log loss is than `other`'s, and the ends of its 95% interval."""
        gains = other.losses - self.losses
        mean, margin = (
            float(gains.mean()),
            _Z_95 * float(np.std(gains) / max(len(gains) - 1, 1) ** 0.5),
        )
        return mean, mean - margin, mean + margin

    @cached_property
    def beats_base_rates(self) -> bool:
        """Whether the forecasts beat the base rates by more than chance."""
        return len(self.outcome) >= _LEAST_TO_JUDGE and self.gain_over(self.majority)[1] > 1e-4

    @cached_property
    def is_calibrated(self) -> bool:
        """Whether each outcome came true about as often as was forecast, at each level of chance.

        A level fails if it is surely out by more than the tenth in which letters give chances.
        """
        for name, chances in self.forecasts.items():
            misses = ((self.outcome == name) - chances).groupby(chances // _LEVEL)
            is_out = misses.mean().abs() - _Z_95 * misses.sem() > _TENTH
            if (is_out & (misses.size() >= _LEAST_TO_JUDGE)).any():
                return False
        return True

    def scores(self) -> dict[str, Any]:
        true = self.forecasts.columns.get_indexer(pd.Index(self.outcome))
        predicted = self.forecasts.to_numpy().argmax(axis=1)
        # scikit-learn's F1 is not worth its import in a run that has nothing to learn.
        size = len(self.forecasts.columns)
        named = np.bincount(true, minlength=size) + np.bincount(predicted, minlength=size)
        right = np.bincount(true[predicted == true], minlength=size)
        return {
            "classifier": self.classifier,
            "accuracy": float((predicted == true).mean()),
            "macro_f1": float((2 * right[named > 0] / named[named > 0]).mean()),
            "log_loss": float(self.losses.mean()),
            "beats_base_rates": self.beats_base_rates,
            "is_calibrated": self.is_calibrated,
            "students": len(self.outcome),
            "held_out": self.held_out,
        }


def base_rates(outcome: pd.Series, ids: pd.Index, outcomes: list[str]) -> pd.DataFrame:
    # Half a count stands in for an outcome that was not seen.
    counts = outcome.value_counts().reindex(outcomes).fillna(0.5)
    return pd.DataFrame((counts / counts.sum()).to_dict(), index=ids)


def evaluate(
    make_model: Callable[[], Model],
    context: Context,
    outcome: pd.Series,
    splits: list[Split] | None = None,
    held_out: str | None = None,
) -> Evaluation:
    """Train a new model, transformers included, for each split, and pool the held-out forecasts.

    `make_model` gives an unfitted model, and `outcome` holds the graduates' outcomes by id.
    `splits` are pairs of ids to train and to test on, by default the context's, and `held_out`
    describes them in words.

        evaluate(lambda: context.make_classifier("logistic"), context, students.outcome).scores()
    """
    splits = splits or context.splits(outcome)
    outcomes, name = sorted(outcome.unique()), make_model().name
    forecasts = []
    for train, test in track(splits, f"Testing {name}"):
        model = make_model().fit(context.inputs.loc[train], outcome[train])
        forecasts.append(model.forecast(context.inputs.loc[test], outcomes))
    return evaluation_of(name, np.vstack(forecasts), context, outcome, splits, held_out)


def evaluation_of(
    classifier: str,
    probabilities: ArrayLike,
    context: Context,
    outcome: pd.Series,
    splits: list[Split] | None = None,
    held_out: str | None = None,
) -> Evaluation:
    """An `Evaluation` from ready probabilities, with a row for each held-out graduate in turn."""
    splits, outcomes = splits or context.splits(outcome), sorted(outcome.unique())
    rates = pd.concat([base_rates(outcome[train], test, outcomes) for train, test in splits])
    forecasts = pd.DataFrame(np.asarray(probabilities), rates.index, outcomes)
    if held_out is None:
        latest = context.roster["cohort"][rates.index[0]]
        held_out = f"{len(splits)} folds" if len(splits) > 1 else f"cohort {latest}"
    return Evaluation(classifier, outcome[rates.index], forecasts, rates, held_out)


def _losses(forecasts: pd.DataFrame, outcome: pd.Series) -> pd.Series:
    given = forecasts.to_numpy()[
        np.arange(len(outcome)), forecasts.columns.get_indexer(pd.Index(outcome))
    ]
    return pd.Series(-np.log(given), index=outcome.index)
