"""How much one part of a student's record counts in their forecast."""

import numpy as np
import pandas as pd
from scipy.special import logit

import gradpath

_COMMONEST = 4


def influence(run: gradpath.Run, name: str, outcomes: pd.DataFrame) -> pd.Series:
    """The log odds that the model would take off, were this column a typical graduate's.

    `outcomes` has a row for each student, true for the outcomes whose odds are meant.
    """
    if outcomes.empty:
        return pd.Series(index=outcomes.index, dtype=float)
    students = run.students
    records, past = students.inputs.loc[outcomes.index], students.inputs[name][students.graduates]
    if isinstance(past.dtype, pd.CategoricalDtype):
        typical = past.value_counts().head(_COMMONEST).loc[lambda counts: counts > 0]
    else:  # With few values, the median may be the student's own.
        typical = past.quantile(
            [0.25, 0.75] if past.nunique() < 8 else [0.5], "nearest"
        ).value_counts()
    altered = pd.concat(
        [
            records.assign(**{name: pd.Series(value, records.index, past.dtype)})
            for value in typical.index
        ]
    )
    forecasts = run.model.forecast(altered, students.outcomes).to_numpy()
    otherwise = np.average(
        forecasts.reshape(len(typical), *outcomes.shape), axis=0, weights=typical
    )
    own, meant = run.forecasts.loc[outcomes.index].to_numpy(), outcomes.to_numpy(bool)
    return pd.Series(
        logit(own.sum(1, where=meant)) - logit(otherwise.sum(1, where=meant)), outcomes.index
    )


def strongest(
    weights: dict[str, pd.Series], least: float, most: int
) -> dict[str, dict[str, float]]:
    """For each student, the columns with the largest weights of at least `least`, in order."""
    chosen: dict[str, dict[str, float]] = {}
    entries = [
        (-w, name, str(id)) for name, own in weights.items() for id, w in own[own >= least].items()
    ]
    for weight, name, student in sorted(entries):
        if len(chosen.setdefault(student, {})) < most:
            chosen[student][name] = -weight
    return chosen
