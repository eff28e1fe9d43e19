"""Factor analysis as SPSS does it by default, and factor scores as a preparer."""

from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import PositiveInt
from scipy import stats
from sklearn.base import BaseEstimator, TransformerMixin

import gradpath
from gradpath_plugins.analyses.choosing import named_number, usable_numbers
from gradpath_plugins.encoding import Matrix, is_number


def varimax(loadings: Matrix) -> Matrix:
    """Rotated with Kaiser's normalisation, largest factor first and each pointing upwards."""
    lengths = np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), 1e-12)
    rotated = unit = loadings / lengths
    for _ in range(5_000):
        u, _, vt = np.linalg.svd(unit.T @ (rotated**3 - rotated * (rotated**2).mean(axis=0)))
        before, rotated = rotated, unit @ u @ vt
        if np.abs(rotated - before).max() < 1e-10:
            break
    rotated = rotated * lengths * np.where((rotated * lengths).sum(axis=0) < 0, -1, 1)
    return np.asarray(rotated[:, np.argsort(-(rotated**2).sum(axis=0))])


class FactorScores(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Puts regression scores in place of `columns`. A gap counts as the column's mean."""

    def __init__(
        self, columns: list[str] | None = None, factors: PositiveInt | None = None
    ) -> None:
        self.columns, self.factors = columns, factors

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        numbers = [name for name in X.columns if is_number(X[name])]
        names = [
            gradpath.match(n, numbers, "numeric input", "factors")
            for n in self.columns or usable_numbers(X)
        ]
        self.complete_ = X[names].dropna().loc[:, lambda frame: frame.nunique() > 1]
        if self.complete_.shape[1] < 2 or len(self.complete_) <= self.complete_.shape[1]:
            raise gradpath.GradpathError(
                "Factors need two numeric columns, and more complete rows than columns."
            )
        self.correlations_ = self.complete_.corr().to_numpy()
        values, vectors = np.linalg.eigh(self.correlations_)
        self.eigenvalues_ = values[::-1]
        kept = min(self.factors or max(int((values > 1).sum()), 1), int((values > 1e-9).sum()))
        loadings = varimax(vectors[:, ::-1][:, :kept] * np.sqrt(self.eigenvalues_[:kept]))
        self.loadings_ = pd.DataFrame(
            loadings, self.complete_.columns, [f"factor {n + 1}" for n in range(kept)]
        )
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        names = self.loadings_.index
        standard = ((X[names] - self.complete_.mean()) / self.complete_.std()).fillna(0)
        weights = np.linalg.pinv(self.correlations_, hermitian=True) @ self.loadings_.to_numpy()
        scores = pd.DataFrame(standard.to_numpy() @ weights, X.index, self.loadings_.columns)
        return pd.concat([X.drop(columns=names), scores], axis=1)


def adequacy(correlations: Matrix, rows: int) -> dict[str, Any]:
    """Kaiser, Meyer and Olkin's measure, and Bartlett's test of sphericity."""
    size, inverse = len(correlations), np.linalg.inv(correlations)
    partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    shared, unique = (correlations**2).sum() - size, (partial**2).sum() - size
    statistic, freedom = (
        -(rows - 1 - (2 * size + 5) / 6) * np.linalg.slogdet(correlations)[1],
        size * (size - 1) // 2,
    )
    kmo = shared / max(shared + unique, 1e-300)
    return {
        "n": rows,
        "kmo": kmo,
        "bartlett": statistic,
        "df": freedom,
        "p": stats.chi2.sf(statistic, freedom),
    }


class Factors:
    needs_model = False

    def __init__(
        self, columns: list[str] | None = None, factors: PositiveInt | None = None
    ) -> None:
        self.columns, self.factors = columns, factors

    def analyze(self, run: gradpath.Run | gradpath.Dataset) -> gradpath.Analysed:
        students = run.students
        records = students.past
        if self.columns:
            records = pd.concat(
                [named_number(students, name) for name in self.columns], axis=1
            ).loc[records.index]
        fitted = FactorScores(list(records.columns) if self.columns else None, self.factors).fit(
            records
        )
        loadings, eigenvalues = fitted.loadings_, fitted.eigenvalues_
        if eigenvalues[-1] < 1e-9:
            raise gradpath.GradpathError(
                "One column is a sum of others. Choose fewer with --column."
            )
        tests, squares = (
            adequacy(fitted.correlations_, len(fitted.complete_)),
            (loadings**2).sum().tolist(),
        )
        variance = [
            {"component": n + 1, "eigenvalue": value, "share": value / len(eigenvalues)}
            | {"rotated_sum_of_squares": squares[n] if n < len(squares) else None}
            for n, value in enumerate(eigenvalues)
        ]
        rows = (
            loadings.assign(communality=(loadings**2).sum(axis=1))
            .rename_axis("column")
            .reset_index()
        )
        labelled = loadings.rename(index=lambda name: students.columns[name].label or name)
        labelled = labelled.loc[~labelled.index.duplicated()]
        findings = [
            f"{len(loadings)} numbers in the record come down to {len(squares)} underlying "
            f"factor{'s' * (len(squares) > 1)}, with {sum(squares) / len(loadings):.0%} of "
            "their variation.",
            *(
                f"{str(name).capitalize()} is mostly {', '.join(own.abs().nlargest(2).index)}."
                for name, own in labelled.items()
            ),
        ]
        if tests["kmo"] < 0.6:
            findings.insert(1, f"KMO is only {tests['kmo']:.2f}, so read little into them.")
        main = labelled.abs().to_numpy().argmax(axis=1)
        cells = labelled.iloc[np.argsort(main, kind="stable")].to_dict("index")
        tables: Any = {
            "Rotated loadings": rows.to_dict("records"),
            "KMO and Bartlett": [tests],
            "Variance explained": variance,
        }
        return gradpath.Analysed(
            "Factors",
            findings,
            tables,
            [{"kind": "heat", "title": "Rotated loadings", "cells": cells}],
        )


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"factors": Factors}


@gradpath.hookimpl
def gradpath_preparers() -> dict[str, Any]:
    return {"factor-scores": FactorScores}
