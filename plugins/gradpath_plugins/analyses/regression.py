"""Stepwise linear regression, with SPSS's rules and its table."""

from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import stats

import gradpath
from gradpath_plugins.analyses.choosing import named_number, usable_numbers

Level = Annotated[float, Field(gt=0, lt=1)]
_LEAST_TOLERANCE = 1e-4


class _Fits:
    """Any subset's regression, from one matrix of correlations. The target is the last column."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.correlations, self.size = frame.corr().to_numpy(), len(frame)

    def fit(self, chosen: list[int]) -> tuple[pd.DataFrame, float]:
        inverse = np.linalg.inv(self.correlations[np.ix_(chosen, chosen)])
        beta, freedom = inverse @ self.correlations[chosen, -1], self.size - len(chosen) - 1
        explained = float(beta @ self.correlations[chosen, -1])
        t = beta / np.sqrt(max(1 - explained, 1e-15) / freedom * np.diag(inverse))
        table = {
            "beta": beta,
            "t": t,
            "p": 2 * stats.t.sf(np.abs(t), freedom),
            "vif": np.diag(inverse),
        }
        return pd.DataFrame(table, index=chosen), explained

    def best_to_enter(self, chosen: list[int]) -> int | None:
        """The column with the highest partial correlation, unless it repeats those chosen."""
        own = self.correlations[:, chosen]
        left = self.correlations - own @ np.linalg.solve(own[chosen], own.T)
        tolerance = np.diag(left)[:-1]
        gains = np.where(
            tolerance > _LEAST_TOLERANCE, left[:-1, -1] ** 2 / np.maximum(tolerance, 1e-12), -1
        )
        return int(gains.argmax()) if gains.max() > 0 and len(chosen) < self.size - 2 else None


def stepwise(
    frame: pd.DataFrame, enter: float, remove: float
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The coefficients and the steps. The target is the last column, and there are no gaps."""
    fits, chosen, steps = _Fits(frame), list[int](), list[dict[str, Any]]()
    for _ in range(2 * frame.shape[1]):
        p = fits.fit(chosen)[0]["p"]
        if p.max() >= remove:
            column, action = chosen[p.argmax()], "removed"
            chosen.remove(column)
        elif (best := fits.best_to_enter(chosen)) is not None and fits.fit([*chosen, best])[0]["p"][
            best
        ] <= enter:
            column, action = best, "entered"
            chosen.append(column)
        else:
            break
        explained = fits.fit(chosen)[1]
        adjusted = 1 - (1 - explained) * (len(frame) - 1) / (len(frame) - len(chosen) - 1)
        steps.append(
            {
                "step": len(steps) + 1,
                action: frame.columns[column],
                "r2": explained,
                "adjusted_r2": adjusted,
            }
        )
    return _coefficients(frame, chosen, *fits.fit(chosen)), steps


def _coefficients(
    frame: pd.DataFrame, chosen: list[int], table: pd.DataFrame, explained: float
) -> list[dict[str, Any]]:
    X, y = frame.iloc[:, chosen], frame.iloc[:, -1]
    slopes, means = table["beta"].to_numpy() * y.std() / X.std().to_numpy(), X.mean().to_numpy()
    freedom = len(y) - len(chosen) - 1
    variance = (1 - explained) * y.std() ** 2 * (len(y) - 1) / freedom
    leverage = 1 / len(y) + means @ np.linalg.solve(X.cov().to_numpy() * (len(y) - 1), means)
    constant, error = y.mean() - slopes @ means, np.sqrt(max(variance, 1e-300) * leverage)
    rows = [
        {
            "term": "(constant)",
            "b": constant,
            "std_error": error,
            "beta": None,
            "t": constant / error,
        }
        | {"p": 2 * stats.t.sf(abs(constant / error), freedom), "tolerance": None, "vif": None}
    ]
    for name, slope, (beta, t, p, vif) in zip(X.columns, slopes, table.to_numpy(), strict=True):
        rows.append(
            {
                "term": name,
                "b": slope,
                "std_error": slope / t,
                "beta": beta,
                "t": t,
                "p": p,
                "tolerance": 1 / vif,
                "vif": vif,
            }
        )
    return rows


class Regression:
    needs_model = False

    def __init__(
        self,
        target: str | None = None,
        columns: list[str] | None = None,
        enter: Level = 0.05,
        remove: Level = 0.10,
    ) -> None:
        if enter >= remove:
            raise ValueError(
                "enter must be under remove, or a column could go in and out for ever."
            )
        self.target, self.columns, self.enter, self.remove = target, columns, enter, remove

    def analyze(self, run: gradpath.Run | gradpath.Dataset) -> gradpath.Analysed:
        students = run.students
        name = self.target or next(iter(students.having("salary")), None)
        if name is None:
            raise gradpath.GradpathError(
                "The study has no salary. Name a numeric column with --target."
            )
        target = named_number(students, name).dropna()
        names = self.columns or usable_numbers(
            students.frame.loc[target.index, students.having("input")]
        )
        chosen = {
            column.name: column for column in (named_number(students, name) for name in names)
        }
        frame = pd.DataFrame(
            {k: v for k, v in chosen.items() if k != target.name} | {target.name: target}
        ).dropna()
        frame = frame.loc[:, frame.nunique() > 1]
        if (
            len(frame) < max(run.study.settings.study.min_group, 4)
            or target.name not in frame.columns[1:]
        ):
            raise gradpath.GradpathError(
                f"Too few students have {target.name!r} and other numbers that vary."
            )
        rows, steps = stepwise(frame, self.enter, self.remove)
        betas = {students.columns[r["term"]].label or r["term"]: r["beta"] for r in rows[1:]}
        findings = [f"No number in the record goes with {target.name} by more than chance."]
        if betas:
            findings = [
                f"Among {len(frame):,} students, the record explains {steps[-1]['r2']:.0%} of the "
                f"differences in {target.name}, and "
                f"{max(betas, key=lambda label: abs(betas[label]))} counts most."
            ]
        figure = {
            "kind": "bars",
            "title": f"Standardised weights (beta) on {target.name}",
            "values": betas,
        }
        return gradpath.Analysed(
            "Regression", findings, {"Coefficients": rows, "Steps": steps}, [figure]
        )


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"regression": Regression}
