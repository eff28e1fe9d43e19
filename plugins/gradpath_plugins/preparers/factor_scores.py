"""Factor scores in place of numbers, as a transformer."""

from typing import Any, Self

import pandas as pd

import gradpath
from gradpath_plugins.statistics.choosing import usable_measures
from gradpath_plugins.statistics.factor_analysis import FactorScores


class FactorScoresIfAny(FactorScores):
    """Factor scores that change nothing where under two measures are left, as after screening."""

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.has_factors_ = bool(self.columns) or len(usable_measures(X)) > 1
        return super().fit(X, y) if self.has_factors_ else self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return super().transform(X) if self.has_factors_ else X


@gradpath.hookimpl
def gradpath_preparers() -> dict[str, Any]:
    return {"factor-scores": FactorScoresIfAny}
