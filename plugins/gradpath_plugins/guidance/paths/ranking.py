"""Ranking a group's jobs for one student, where that beats giving everyone the commonest."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from gradpath_plugins.numeric_inputs import Encoder, on_one_thread
from gradpath_plugins.statistics.lots import lots

_FOLDS = 3
_ENOUGH_HELD_OUT = 2_000
_STRENGTH = 0.02
_PRIOR_GRADUATES = 20
_OTHER = ""
TOP = 3


@dataclass(frozen=True)
class Rankers:
    """Three ways to give each student a chance of each job, all learnt from one pool's workers."""

    inputs: pd.DataFrame
    profiles: pd.Series

    def commonest(self, jobs: pd.Series, ids: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(jobs.value_counts(normalize=True).to_dict(), index=ids)

    def profile(self, jobs: pd.Series, ids: pd.Index) -> pd.DataFrame:
        """Each student's chance of each job, from graduates with their profile (the MSK paper).

        The chances are drawn toward the whole group's.
        """
        titles, job = np.unique(jobs.to_numpy(), return_inverse=True)
        profile, profiles = pd.factorize(self.profiles[jobs.index.append(ids)])
        counts = np.zeros((len(profiles), len(titles)))
        np.add.at(counts, (profile[: len(jobs)], job), 1)
        counts = counts[profile[len(jobs) :]] + _PRIOR_GRADUATES * (counts.sum(axis=0) / len(jobs))
        return pd.DataFrame(counts / counts.sum(axis=1, keepdims=True), ids, titles)

    def record(self, jobs: pd.Series, ids: pd.Index) -> pd.DataFrame:
        known = self.inputs.loc[jobs.index]
        known = known.loc[:, (known.notna().mean() >= 0.2) & (known.nunique() > 1)]
        if known.empty or jobs.nunique() < 2 or ids.empty:
            return self.commonest(jobs, ids)
        encoder, (labels, titles) = Encoder().fit(known), pd.factorize(jobs, sort=True)
        with on_one_thread():
            model = LogisticRegression(C=_STRENGTH, max_iter=500)
            model.fit(encoder.transform(known), labels)
        chances = model.predict_proba(encoder.transform(self.inputs.loc[ids, known.columns]))
        return pd.DataFrame(chances, ids, titles)


_WAYS = {
    "commonest": "the group's commonest",
    "profile": "the profile's commonest",
    "record": "a model of the record",
}


class Ranking:
    """The way of ranking that did best on held-out graduates, with each way's score."""

    def __init__(self, rankers: Rankers, pools: Mapping[str, tuple[pd.Series, list[str]]]) -> None:
        """Try each way on `pools`, which hold workers' jobs and the titles that may be named."""
        self.rankers = rankers
        self.pools = {
            name: (jobs.where(jobs.isin(titles), _OTHER), titles)
            for name, (jobs, titles) in pools.items()
        }
        self.way, self.picks_the_three = "commonest", False
        places = {way: self._held_out_places(way) for way in _WAYS}
        usual = places["commonest"]
        for way in sorted(_WAYS, key=lambda way: (places[way] == 0).sum()):
            if _beats(places[way] == 0, usual == 0):
                self.way, self.picks_the_three = way, _beats(places[way] < TOP, usual < TOP)
        self.scores = [
            {"ranked by": words, "graduates": len(usual), "used": way == self.way}
            | {"first is theirs": float((places[way] == 0).mean())}
            | {"theirs is in the first three": float((places[way] < TOP).mean())}
            for way, words in _WAYS.items()
            if len(usual)
        ]

    def chances(self, pool: str, ids: pd.Index) -> pd.DataFrame:
        """Each student's chance of each job that may be picked, were they to go into work."""
        jobs, titles = self.pools[pool]
        chances: pd.DataFrame = getattr(self.rankers, self.way)(jobs, ids)
        return chances[titles if self.picks_the_three else titles[:TOP]]

    def _held_out_places(self, way: str) -> pd.Series:
        """Where each held-out worker's own job came in their ranking, from 0."""
        found = [pd.Series(dtype=float)]
        # All graduates are a pool of their own only where no group is large enough to be one.
        pools = [pool for name, pool in self.pools.items() if name] or list(self.pools.values())
        is_large = sum(len(jobs) for jobs, _ in pools) > _FOLDS * _ENOUGH_HELD_OUT
        for jobs, titles in pools:
            folds = (lots(jobs.index) * _FOLDS).astype(int)
            for fold in range(1 if is_large else _FOLDS):
                train, test = jobs[folds != fold], jobs[folds == fold]
                if len(train) and len(test):
                    chances = getattr(self.rankers, way)(train, test.index)
                    ranks = chances.reindex(columns=titles, fill_value=0).rank(
                        axis=1, ascending=False, method="first"
                    )
                    true_column = ranks.columns.get_indexer(test)
                    place = ranks.to_numpy()[np.arange(len(test)), true_column] - 1
                    found.append(pd.Series(np.where(true_column < 0, np.inf, place), test.index))
        return pd.Series(pd.concat(found))


def _beats(hits: pd.Series, usual: pd.Series) -> bool:
    """Whether one ranking's hits beat another's by two standard errors, on the same graduates."""
    gains = hits.astype(float) - usual
    return bool(gains.mean() > 2 * gains.std() / max(len(gains), 1) ** 0.5)
