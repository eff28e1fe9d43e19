"""Inputs as a matrix of numbers, for the models that need one."""

import warnings
from collections.abc import Hashable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

Matrix = NDArray[np.floating[Any]]
_FURTHEST = 6.0  # Standard deviations. One mistyped number must not decide a forecast.
_MOST_CATEGORIES = 100
_LARGE = 500_000
"""The number of cells beyond which single precision saves time. Data's noise dwarfs its error."""


_thread_pools = cache(ThreadpoolController)  # Finding them takes longer than a small fit.


def on_one_thread() -> AbstractContextManager[Any]:
    """A context in which NumPy, SciPy and scikit-learn use one thread.

    Their pools would fight over the cores, and the sums of several threads differ from run to run.
    """
    limiter: AbstractContextManager[Any] = _thread_pools().limit(limits=1)
    return limiter


def is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def category_codes(column: pd.Series, categories: pd.Index) -> NDArray[np.intp]:
    """Each value's position among `categories`. A gap or an unseen value is -1."""
    values = pd.Categorical(column)
    return np.asarray(np.append(categories.get_indexer(values.categories), -1)[values.codes])


class Encoder:
    """An encoder that standardises numbers and spreads categories over columns of 0 and 1.

    A gap takes the training mean. With `flag_gaps`, it also sets a column of its own.
    With `bends`, a number also gets a ramp that starts at each of those quantiles.
    """

    def __init__(self, flag_gaps: bool = False, bends: tuple[float, ...] = ()) -> None:
        self.flag_gaps, self.bends = flag_gaps, bends

    def fit(self, X: pd.DataFrame) -> Self:
        self.columns = list(X.columns)
        self.scales: dict[Hashable, tuple[float, float]] = {}
        self.shares: dict[Hashable, pd.Series] = {}
        self.knots: dict[Hashable, Matrix] = {}
        for name, column in X.items():
            if is_number(column):
                self._fit_number(name, column.to_numpy(float, na_value=np.nan))
            else:
                shares = column.value_counts(normalize=True, sort=False)
                shares = shares[shares > 0].nlargest(_MOST_CATEGORIES)
                self.shares[name] = shares.set_axis(pd.Index(list(shares.index)))
        gaps = dict(zip(X.columns, X.isna().to_numpy().sum(axis=0), strict=True))
        self.recorded = {name for name in gaps if gaps[name] < len(X)}
        self.flagged = [name for name in gaps if self.flag_gaps and gaps[name] >= 5]
        return self

    def transform(self, X: pd.DataFrame) -> Matrix:
        # Each row here is a column of the result, since a column is slow to write.
        rows: list[NDArray[Any]] = [np.empty((0, len(X)))]
        for name in self.columns:
            if name in self.scales:
                mean, spread = self.scales[name]
                scores = (X[name].to_numpy(float, na_value=np.nan) - mean) / spread
                rows.append(np.where(np.isnan(scores), 0, scores).clip(-_FURTHEST, _FURTHEST))
                if name in self.knots:
                    rows.append(np.maximum(rows[-1] - self.knots[name][:, None], 0))
            else:
                shares = self.shares[name]
                table = np.column_stack([np.eye(len(shares)), shares.to_numpy()])
                rows.append(table[:, category_codes(X[name], shares.index)])
        rows += [X[name].isna().to_numpy() for name in self.flagged]
        return np.ascontiguousarray(np.vstack(rows).T)

    def _fit_number(self, name: Hashable, values: Matrix) -> None:
        known = values[~np.isnan(values)]
        mean, spread = np.nan_to_num([known.mean(), known.std()]) if len(known) else (0.0, 0.0)
        spread = spread if spread > 1e-9 else np.inf
        self.scales[name] = mean, spread
        if self.bends and len(pd.unique(known)) > 3:
            self.knots[name] = (np.unique(np.quantile(known, self.bends)) - mean) / spread


class OrdinalEncoder(Encoder):
    """An encoder that keeps one column for each input, and its gaps, for trees to split."""

    @property
    def is_category(self) -> list[bool]:
        return [name in self.shares for name in self.columns]

    def transform(self, X: pd.DataFrame) -> Matrix:
        columns = []
        for name in self.columns:
            if name in self.scales:
                column = X[name].to_numpy(float, na_value=np.nan)
            else:
                codes = category_codes(X[name], self.shares[name].index)
                column = np.where(codes < 0, np.nan, codes)
            columns.append(column if name in self.recorded else np.zeros(len(X)))
        return np.column_stack(columns)


class EncodedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier behind an `Encoder`."""

    takes_gaps = False
    counts_votes = False
    """Whether the classifier's probabilities are shares of votes, which can be exactly 0."""

    def estimator(self, rows: int) -> Any:
        raise NotImplementedError

    def encoder(self) -> Encoder:
        return Encoder(flag_gaps=self.takes_gaps)

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.encoder_ = self.encoder().fit(X)
        matrix = self.encoder_.transform(X)
        if matrix.size > _LARGE:
            matrix = matrix.astype(np.float32)
        labels, classes = pd.factorize(np.asarray(y), sort=True)  # Text is slow to compare.
        with on_one_thread(), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # Held-out scores are the judge.
            self.estimator_ = self.estimator(len(X)).fit(matrix, labels)
        self.classes_ = classes
        return self

    def predict_proba(self, X: pd.DataFrame) -> Matrix:
        chances = np.asarray(self.estimator_.predict_proba(self.encoder_.transform(X)))
        return chances * 0.99 + 0.01 / chances.shape[1] if self.counts_votes else chances

    def predict(self, X: pd.DataFrame) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.takes_gaps
        return tags
