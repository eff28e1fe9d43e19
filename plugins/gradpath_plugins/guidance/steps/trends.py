"""How each column with `improve` went with outcomes, among graduates who were otherwise alike."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr
from scipy.stats import false_discovery_control
from sklearn.linear_model import LogisticRegression

import gradpath
from gradpath.helpers import CONTRARY
from gradpath_plugins.guidance.steps.artifacts import EFFECTS, Curve, Effect
from gradpath_plugins.numeric_inputs import Encoder, Matrix

_BY_CHANCE = 0.025
_BY_CHANCE_TOWARD = 0.002
"""The p-value for a trend toward one outcome. It is strict, since every outcome is tried."""
_SURE = 3
_LEFT_OF_A_MIRROR = 0.5
_FEW_LEVELS = 8
_LEAST_FOR_BENDS = 1_000
_RIDGE = 0.25
"""The L2 penalty, which keeps weights finite where a category or threshold parts the outcomes."""


class Trends:
    """The analysis of each column with `improve`, by logistic regression on all inputs."""

    def learn(self, run: gradpath.Run) -> dict[gradpath.Artifact[Any], Any]:
        students, least = run.students, run.study.settings.study.min_group
        names = [name for name in students.with_role("input") if students.columns[name].improve]
        adverse = students.outcome.isin(students.adverse)
        matrices = cache(lambda: (_standardised(students, names), _the_rest(students, names)))
        rest_of = lru_cache(1)(lambda name: _the_rest(students, [name]))
        weights, trends = _trends(matrices, names, ~adverse)
        helpful = _beyond_chance(trends)
        toward = {
            outcome: _trends(matrices, names, students.outcome == outcome)[1]
            for outcome in students.hoped_for
            if len(students.hoped_for) > 1 and (students.outcome == outcome).sum() >= 3 * least
        }
        effects = {}
        for name in sorted(names, key=lambda name: -trends.get(name, 0)):
            weight_alone, trend_alone = _alone(students, name, ~adverse) if trends else (0, 0)
            is_mirror = trend_alone > 2 and trends[name] < _SURE
            is_mirror &= weights.get(name, 0) < _LEFT_OF_A_MIRROR * weight_alone
            rising = {
                outcome: outcome_trends[name]
                for outcome, outcome_trends in toward.items()
                if ndtr(-outcome_trends[name]) < _BY_CHANCE_TOWARD
            }
            helps, why_not = name in helpful and not is_mirror, ""
            if name not in run.quoting.columns:
                why_not = "it has no label, or is kept out of letters"
            elif trends.get(name, 0) < -1 and (not rising or trends[name] < -2):
                why_not = "improving it went with more poor outcomes"
            elif not helps and not rising and is_mirror:
                why_not = "it only mirrors the rest of the record, such as good marks"
            elif not helps and not rising:
                why_not = "it went with better outcomes by no more than chance"
            is_a_step = helps and not why_not
            effects[name] = Effect(
                why_not=why_not,
                away=_curve(students, name, rest_of(name), adverse) if is_a_step else None,
                toward={
                    outcome: _curve(students, name, rest_of(name), students.outcome == outcome)
                    for outcome in sorted(rising, key=lambda outcome: -rising[outcome])
                    if not why_not
                },
            )
        contrary = [name for name in trends if trends[name] < -1 and effects[name]["why_not"]]
        return {CONTRARY: contrary, EFFECTS: effects}


def _trends(
    matrices: Callable[[], tuple[Matrix, Matrix]], names: list[str], had: pd.Series
) -> tuple[dict[str, float], dict[str, float]]:
    """Each column's logistic weight for an outcome that graduates `had`, and its z-score."""
    if not names or had.nunique() < 2:
        return {}, {}
    weights, errors = _fit(*matrices(), had)
    return dict(zip(names, weights.tolist(), strict=True)), dict(
        zip(names, (weights / errors).tolist(), strict=True)
    )


def _alone(students: gradpath.Students, name: str, had: pd.Series) -> tuple[float, float]:
    """One column's logistic weight for an outcome, and its z-score, with nothing held equal."""
    (weight,), (error,) = _fit(_standardised(students, [name]), np.empty((len(had), 0)), had)
    return float(weight), float(weight / error)


def _standardised(students: gradpath.Students, names: list[str]) -> Matrix:
    scores = pd.DataFrame({name: students.past_goodness(name) for name in names})
    return Encoder().fit(scores).transform(scores)


def _the_rest(students: gradpath.Students, names: list[str]) -> Matrix:
    """A matrix of the inputs other than `names`, with flags for the gaps in `names`."""
    others, gaps = students.past.drop(columns=names), students.past[names].isna()
    rest = Encoder(flag_gaps=True).fit(others).transform(others)
    return np.hstack([gaps.loc[:, gaps.any()].to_numpy(float), rest])


def _beyond_chance(trends: dict[str, float]) -> set[str]:
    """The columns whose trend passes Benjamini and Hochberg's rule."""
    if not trends:
        return set()
    chances = false_discovery_control([ndtr(-trend) for trend in trends.values()])
    return {name for name, p in zip(trends, chances, strict=True) if p < _BY_CHANCE}


def _curve(students: gradpath.Students, name: str, rest: Matrix, had: pd.Series) -> Curve:
    """The log odds of an outcome along one column, with the `rest` of the inputs held equal.

    The curve may bend, so that a first internship is not credited to a third.
    """
    scores = students.past_goodness(name)
    knots = np.unique(scores.dropna())
    if len(knots) > _FEW_LEVELS:
        bends = [1 / 3, 2 / 3] if scores.count() >= _LEAST_FOR_BENDS else []
        knots = np.unique(scores.quantile([0, *bends, 1]))
    ramps = pd.DataFrame(
        {i: (scores - knots[i]).clip(0, width) / width for i, width in enumerate(np.diff(knots))}
    )
    model = _fitted(np.hstack([ramps.fillna(ramps.mean()).to_numpy(), rest]), had)
    weights = model.coef_[0, : ramps.shape[1]]
    return {"knots": knots.tolist(), "heights": [0.0, *np.cumsum(weights).tolist()]}


def _fitted(X: Matrix, had: pd.Series) -> Any:
    return LogisticRegression(C=1 / _RIDGE, solver="newton-cholesky", tol=1e-6).fit(X, had)


def _fit(studied: Matrix, controls: Matrix, had: pd.Series) -> tuple[Matrix, Matrix]:
    """The logistic weights of `studied`, with `controls` held equal, and their standard errors."""
    X = np.hstack([studied, controls])
    model = _fitted(X, had)
    chances = model.predict_proba(X)
    # scikit-learn gives no standard errors. They follow from the curvature at its solution.
    X = np.column_stack([X, np.ones(len(X))])
    curvature = (X.T * chances.prod(axis=1)) @ X + np.diag([*[_RIDGE] * (X.shape[1] - 1), 0])
    errors = np.sqrt(np.diag(np.linalg.inv(curvature)))
    return model.coef_[0, : studied.shape[1]], errors[: studied.shape[1]]


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"trends": Trends}
