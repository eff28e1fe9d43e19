"""Which parts of the record go with which outcomes, and a preparer that keeps only those."""

from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import Field
from sklearn.base import BaseEstimator, TransformerMixin

import gradpath
from gradpath_plugins.analyses.choosing import named_column
from gradpath_plugins.analyses.contingency import ChiSquare, banded, counts_of

_MOST_LEVELS_SIMULATED = 12
_SHOWN = 25


def associate(records: pd.DataFrame, outcomes: pd.DataFrame, seed: int) -> list[dict[str, Any]]:
    """A test for each pair of columns, strongest first, with p corrected by Holm's rule."""
    rows: list[dict[str, Any]] = []
    bands = {name: banded(values) for name, values in records.items()}
    for outcome, ends in outcomes.apply(banded).items():
        for name, values in bands.items():
            counts = counts_of(values, ends)
            if min(counts.shape) < 2:
                continue
            test = ChiSquare(counts)
            if not test.is_valid:
                test = ChiSquare(_rare_pooled(_rare_pooled(counts).T).T)
            p, method = test.p(seed)
            rows.append(
                {
                    "column": name,
                    "outcome": outcome,
                    "n": int(counts.sum()),
                    "chi_square": test.statistic,
                }
                | {
                    "df": test.freedom,
                    "least_expected": float(test.expected.min()),
                    "valid": test.is_valid,
                }
                | {"test": method, "cramers_v": test.cramers_v(), "p": p}
            )
    corrected = 0.0
    for place, row in enumerate(sorted(rows, key=lambda row: row["p"])):
        corrected = row["p_corrected"] = min(1.0, max(corrected, row["p"] * (len(rows) - place)))
    return sorted(rows, key=lambda row: -row["cramers_v"])


def _rare_pooled(counts: np.ndarray) -> np.ndarray:
    if len(counts) <= _MOST_LEVELS_SIMULATED:
        return counts
    ranked = counts[np.argsort(-counts.sum(axis=1), kind="stable")]
    return np.vstack(
        [ranked[: _MOST_LEVELS_SIMULATED - 1], ranked[_MOST_LEVELS_SIMULATED - 1 :].sum(axis=0)]
    )


class Associations:
    needs_model = False

    def __init__(self, columns: list[str] | None = None, target: str | None = None) -> None:
        self.columns, self.target = columns, target

    def analyze(self, run: gradpath.Run | gradpath.Dataset) -> gradpath.Analysed:
        students = run.students
        ends = [self.target] if self.target else students.having("outcome", "detail", "salary")
        records, outcomes = (
            pd.concat([named_column(students, name) for name in names], axis=1).loc[
                students.graduates
            ]
            for names in (self.columns or students.having("input"), ends)
        )
        spec = run.study.settings.study
        rows = [
            row for row in associate(records, outcomes, spec.seed) if row["n"] >= spec.min_group
        ]
        real = [row for row in rows if row["p_corrected"] < 0.05]
        findings = [
            f"{len(real)} of {len(rows)} links between records and outcomes are more than chance."
        ]
        labels = {name: column.label or name for name, column in students.columns.items()}
        if main := [
            labels[row["column"]]
            for row in real
            if students.columns[row["outcome"]].role == "outcome"
        ]:
            findings.insert(
                0,
                f"The outcome goes most closely with: {', '.join(main[:3])}. A link is not a "
                "cause.",
            )
        cells: dict[str, dict[str, Any]] = {}
        for row in real:
            if labels[row["column"]] in cells or len(cells) < _SHOWN:
                cells.setdefault(labels[row["column"]], {})[row["outcome"]] = row["cramers_v"]
        figure = {
            "kind": "heat",
            "title": "Cramér's V, from 0 to 1, of links beyond chance",
            "cells": cells,
        }
        return gradpath.Analysed("Associations", findings, {"Chi-square tests": rows}, [figure])


class Screening(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the inputs whose corrected p is under `alpha`, or else the strongest one."""

    def __init__(
        self, alpha: Annotated[float, Field(gt=0, le=1)] = 0.05, random_state: int = 0
    ) -> None:
        self.alpha, self.random_state = alpha, random_state

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        rows = associate(X, y.astype("category").to_frame(), self.random_state)
        kept = {row["column"] for row in rows if row["p_corrected"] < self.alpha}
        kept = kept or {row["column"] for row in rows[:1]} or set(X.columns)
        self.columns_ = [name for name in X.columns if name in kept]
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X[self.columns_]


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"associations": Associations}


@gradpath.hookimpl
def gradpath_preparers() -> dict[str, Any]:
    return {"screening": Screening}
