"""How a column went with adverse outcomes among graduates whose other inputs were alike."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr
from scipy.stats import false_discovery_control

import gradpath
from gradpath_plugins.encoding import Encoder, Matrix

_BY_CHANCE = 0.025
_FEW_LEVELS = 8
_LEAST_FOR_BENDS = 1_000


def goodness(students: gradpath.Students, name: str) -> pd.Series:
    """A column with `improve` as numbers that rise as the student improves."""
    values, improve = students.inputs[name], students.columns[name].improve
    if improve not in ("higher", "lower"):
        return (values == improve).astype(float).where(values.notna())
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.cat.codes.where(values.notna())
    return values.astype(float) * (1 if improve == "higher" else -1)


def trends(run: gradpath.Run) -> dict[str, float]:
    """For each column with `improve`: standard errors by which adverse outcomes fall with it."""
    if "trends" not in run.artifacts:
        students = run.students
        names = [name for name in students.having("input") if students.columns[name].improve]
        run.artifacts["trends"] = {}
        if names and students.adverse:
            scores = pd.DataFrame(
                {name: goodness(students, name)[students.graduates] for name in names}
            )
            own = Encoder().fit(scores).transform(scores)
            weights, errors = _fit(students, own, names)
            run.artifacts["trends"] = dict(zip(names, (-weights / errors).tolist(), strict=True))
    found: dict[str, float] = run.artifacts["trends"]
    return found


def helpful_columns(run: gradpath.Run) -> list[str]:
    """Those whose trend is more than chance, by Benjamini and Hochberg's rule."""
    ranked = sorted(trends(run).items(), key=lambda pair: -pair[1])
    if not ranked:
        return []
    chances = false_discovery_control([ndtr(-z) for _, z in ranked])
    return [name for (name, _), p in zip(ranked, chances, strict=True) if p < _BY_CHANCE]


def contrary_columns(run: gradpath.Run) -> set[str]:
    """Those whose improvement went with more adverse outcomes. No letter may credit them."""
    return {name for name, z in trends(run).items() if z < -1}


@dataclass(frozen=True)
class Curve:
    """The log odds of an adverse outcome along one column, the rest held equal."""

    knots: Matrix
    heights: Matrix

    def at(self, scores: pd.Series) -> Matrix:
        return np.asarray(np.interp(scores, self.knots, self.heights))


def curve(students: gradpath.Students, name: str) -> Curve:
    """It may bend, so that a first internship is not credited to a third."""
    scores = goodness(students, name)[students.graduates]
    knots = np.unique(scores.dropna())
    if len(knots) > _FEW_LEVELS:
        bends = [1 / 3, 2 / 3] if scores.count() >= _LEAST_FOR_BENDS else []
        knots = np.unique(scores.quantile([0, *bends, 1]))
    ramps = pd.DataFrame(
        {i: (scores - knots[i]).clip(0, width) / width for i, width in enumerate(np.diff(knots))}
    )
    weights, _ = _fit(students, ramps.fillna(ramps.mean()).to_numpy(), [name])
    return Curve(knots, np.concatenate([[0], np.cumsum(weights)]))


def _fit(students: gradpath.Students, own: Matrix, names: list[str]) -> tuple[Matrix, Matrix]:
    """Logistic weights of `own`, which stands for `names`, and their standard errors."""
    inputs = students.past
    others = inputs.drop(columns=names)
    gaps = inputs[names].isna().loc[:, lambda frame: frame.any()].to_numpy(float)
    rest = Encoder(flag_gaps=True).fit(others).transform(others)
    X = np.hstack([own, gaps, rest, np.ones((len(own), 1))])
    y = students.outcome.isin(students.adverse).to_numpy(float)
    # A light ridge keeps the weights finite where a category or a threshold parts the outcomes.
    ridge, weights = np.append(np.full(X.shape[1] - 1, 0.25), 1e-6), np.zeros(X.shape[1])
    for _ in range(25):
        chances = expit(X @ weights)
        curvature = (X.T * (chances * (1 - chances))) @ X + np.diag(ridge)
        step = np.linalg.solve(curvature, X.T @ (y - chances) - ridge * weights)
        weights += step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-5:
            break
    errors = np.sqrt(np.diag(np.linalg.inv(curvature)))
    return weights[: own.shape[1]], errors[: own.shape[1]]
