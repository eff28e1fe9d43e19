"""The factors behind the measures in the record, with SPSS's tables."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import PositiveInt
from scipy import stats

import gradpath
from gradpath.helpers import match
from gradpath_plugins.numeric_inputs import Matrix
from gradpath_plugins.statistics.choosing import coding_rows, named_measure
from gradpath_plugins.statistics.factor_analysis import FactorScores

_SALIENT = 0.4
"""The least loading at which a column helps to name a factor."""
_MOST_IN_A_NAME = 3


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


def describe(loadings: pd.DataFrame, factor: str) -> str:
    """A factor in the words of the columns that load most on it, which are the rows' labels."""
    sizes = loadings.abs()
    belongs = (sizes.idxmax(axis=1) == factor) & (sizes[factor] >= _SALIENT)
    ranked = loadings[factor][belongs if belongs.any() else sizes[factor] == sizes[factor].max()]
    leading = ranked.sort_values(key=abs, ascending=False, kind="stable")[:_MOST_IN_A_NAME]
    rising, falling = (_listed(list(leading.index[side])) for side in (leading > 0, leading < 0))
    if rising and falling:
        return f"{rising}, against {falling}"
    return rising or f"the opposite of {falling}"


def _listed(labels: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(labels[:-1]), *labels[-1:]]))


class Factors:
    """The analysis that finds the factors behind the measures in graduates' records.

    `names` gives a factor the office's name, by its number or by a column that loads on it.
    `screened` takes only the columns that the transformer `screening` keeps.
    """

    needs_model = False

    def __init__(
        self,
        columns: list[str] | None = None,
        factors: PositiveInt | None = None,
        names: dict[str, str] | None = None,
        screened: bool = False,
    ) -> None:
        self.columns, self.factors, self.names = columns, factors, names or {}
        self.screened = screened

    def analyze(self, run: gradpath.Run | gradpath.Dataset) -> gradpath.Analysed:
        students = run.students
        records = students.past
        if self.columns:
            named = (named_measure(students, name) for name in self.columns)
            records = pd.DataFrame({column.name: column for column in named}).loc[records.index]
        labels = {name: students.columns[name].label or name for name in records.columns}
        if self.screened:
            context = run.context if isinstance(run, gradpath.Run) else gradpath.Context.of(run)
            screening = context.make("preparer", "screening")
            records = screening.fit(records, students.outcome).transform(records)
        fitted = FactorScores(list(records.columns) if self.columns else None, self.factors)
        loadings = fitted.fit(records).loadings_
        labelled = loadings.rename(index=labels)
        given = self._given_names(loadings, run.study.at("model.factors.names"))
        factors = [
            {
                "factor": number,
                "name": given.get(factor) or describe(labelled, factor),
                "share": float((loadings[factor] ** 2).mean()),
            }
            | ({"mostly": describe(labelled, factor)} if factor in given else {})
            for number, factor in enumerate(loadings.columns, 1)
        ]
        tests = adequacy(fitted.correlations_, len(fitted.complete_))
        conclusions = _conclusions(factors, len(loadings), tests["kmo"])
        conclusions += [
            f"We left out {labels[name]}, since it follows from other columns."
            for name in fitted.redundant_
        ]
        if unrelated := [label for name, label in labels.items() if name not in records]:
            conclusions.append(
                f"Screening left out {_listed(unrelated)}, for no link with the outcome beyond "
                "chance."
            )
        headings = {factor: f"{factor}: {name}" for factor, name in given.items()}
        with_communality = loadings.assign(communality=(loadings**2).sum(axis=1))
        tables = {
            "Rotated loadings": _rows(with_communality.rename(columns=headings)),
            "KMO and Bartlett": [tests],
            "Variance explained": _variance(fitted),
            "Score coefficients": _rows(fitted.coefficients_.rename(columns=headings)),
            "Factors' names": factors,
        }
        if codings := coding_rows(records[name] for name in loadings.index):
            tables["Values as numbers"] = codings
        figure = _heat(labelled.rename(columns=headings))
        return gradpath.Analysed("Factors", conclusions, tables, [figure])

    def _given_names(self, loadings: pd.DataFrame, where: str) -> dict[str, str]:
        """The office's names, by the factors' headings."""
        by_number = {str(number): factor for number, factor in enumerate(loadings.columns, 1)}
        factor_of = loadings.abs().idxmax(axis=1).to_dict() | by_number
        given: dict[str, str] = {}
        for key, name in self.names.items():
            factor = str(factor_of[match(key, map(str, factor_of), "factor or column", where)])
            if given.setdefault(factor, name) != name:
                raise gradpath.GradpathError(
                    f"{where}: {given[factor]!r} and {name!r} both name {factor}. Keep one."
                )
        return given


def _conclusions(factors: list[dict[str, Any]], measures: int, kmo: float) -> list[str]:
    share = sum(factor["share"] for factor in factors)
    conclusions = [
        f"{measures} measures in the record come down to {len(factors)} underlying "
        f"factor{'s' * (len(factors) > 1)}, with {share:.0%} of their variation."
    ]
    if kmo < 0.6:
        conclusions.append(f"KMO is only {kmo:.2f}, so read little into them.")
    for factor in factors:
        sentence = "Factor {factor}, “{name}”, holds {share:.0%} of the variation."
        sentence += " It is mostly {mostly}." * ("mostly" in factor)
        conclusions.append(sentence.format(**factor))
    return conclusions


def _variance(fitted: FactorScores) -> list[dict[str, Any]]:
    eigenvalues, squares = fitted.eigenvalues_, (fitted.loadings_**2).sum().tolist()
    return [
        {"component": n + 1, "eigenvalue": value, "share": value / len(eigenvalues)}
        | {"rotated_sum_of_squares": squares[n] if n < len(squares) else None}
        for n, value in enumerate(eigenvalues)
    ]


def _rows(by_column: pd.DataFrame) -> list[dict[str, Any]]:
    rows: Any = by_column.rename_axis("column").reset_index().to_dict("records")
    return list(rows)


def _heat(labelled: pd.DataFrame) -> dict[str, Any]:
    labelled = labelled.loc[~labelled.index.duplicated()]
    main = labelled.abs().to_numpy().argmax(axis=1)
    cells = labelled.iloc[np.argsort(main, kind="stable")].to_dict("index")
    return {"kind": "heat", "title": "Rotated loadings", "cells": cells}


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"factors": Factors}
