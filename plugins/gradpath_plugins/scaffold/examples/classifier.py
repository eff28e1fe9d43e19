"""Gaussian naive Bayes, with a column of 0 and 1 for each category."""

from typing import Any, Self

import pandas as pd
from sklearn.naive_bayes import GaussianNB

import gradpath

GRADPATH_API = 1


class GaussianBayes:
    def __init__(self, smoothing: float = 1e-3) -> None:  # The keys of [model.example-name].
        self.smoothing = smoothing

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        """X holds floats and categoricals, indexed by student id."""
        self.means_ = pd.get_dummies(X, dtype=float).mean().dropna()
        self.model_ = GaussianNB(var_smoothing=self.smoothing).fit(self._numbers(X), y)
        self.classes_ = self.model_.classes_
        return self

    def predict_proba(self, X: pd.DataFrame) -> Any:
        return self.model_.predict_proba(self._numbers(X))

    def _numbers(self, X: pd.DataFrame) -> pd.DataFrame:
        numbers = pd.get_dummies(X, dtype=float).reindex(columns=self.means_.index, fill_value=0.0)
        return numbers.fillna(self.means_)


@gradpath.hookimpl
def gradpath_classifiers() -> dict[str, Any]:
    return {"example-name": GaussianBayes}
