"""Weights that let those who answered a survey stand for those like them who did not."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from gradpath_plugins.numeric_inputs import Encoder, on_one_thread
from gradpath_plugins.statistics.lots import lots

_FOLDS = 5
_LEAST_OF_EACH = 20
_LEAST_CHANCE = 0.1  # No answer stands for more than ten graduates.


def response_weights(
    records: pd.DataFrame, roster: pd.DataFrame, answered: pd.Series, did_well: pd.Series
) -> pd.Series | None:
    """One over each graduate's chance of answering, or None if there are too few to tell.

    That chance is learnt from the cohort, the group and one score of how well the record tends to
    turn out. Whatever else goes with answering would add noise to a rate, and remove no bias.
    """
    if min(answered.sum(), (~answered).sum()) < _LEAST_OF_EACH:
        return None
    clues = roster.astype("category")
    with on_one_thread():
        if min(did_well.sum(), (1 - did_well).sum()) >= _LEAST_OF_EACH and not records.empty:
            clues["prospects"] = _prospects(records, did_well)
        points = Encoder().fit(clues).transform(clues)
        chance = LogisticRegression(max_iter=500).fit(points, answered).predict_proba(points)[:, 1]
    return pd.Series(1 / chance.clip(_LEAST_CHANCE), roster.index)


def _prospects(records: pd.DataFrame, did_well: pd.Series) -> np.ndarray:
    """Each record's log odds of doing well, from a model that did not see its own answer."""
    points = Encoder().fit(records).transform(records)
    known = did_well.reindex(records.index).to_numpy()
    folds = (lots(records.index).to_numpy() * _FOLDS).astype(int)
    scores = np.zeros(len(records))
    for fold in np.unique(folds):
        train = (folds != fold) & ~np.isnan(known)
        model = LogisticRegression(C=0.05, max_iter=500).fit(points[train], known[train])
        scores[folds == fold] = model.decision_function(points[folds == fold])
    return scores
