"""The MSK clusterer: mean shift proposes centres, BWP picks their number, k-means finishes."""

from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, PositiveFloat, PositiveInt
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import KMeans
from sklearn.utils.validation import check_is_fitted, validate_data

import gradpath
from gradpath_plugins.numeric_inputs import on_one_thread

Points = NDArray[np.float64]
_SAMPLE = 4_000
_DENSITY_SAMPLE = 1_000
_SEEDS = 200
_SHIFTS = 30
_NARROWING = 0.7


def bwp(X: Points, labels: NDArray[Any]) -> float:
    """A clustering's between-within proportion (BWP): the mean of (b - a)/(b + a).

    It is worked out from centres and variances, with no pairwise distance.

    a and b are mean squared distances: to the rest of one's cluster, and to the nearest other.
    """
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return 0.0
    rows = np.arange(len(X))
    squares = cdist(X, [X[labels == k].mean(axis=0) for k in range(len(sizes))], "sqeuclidean")
    squares += np.bincount(labels, squares[rows, labels]) / sizes
    a = squares[rows, labels] * (sizes / np.maximum(sizes - 1, 1))[labels]
    squares[rows, labels] = np.inf
    b = squares.min(axis=1)
    return float(np.where(sizes[labels] > 1, (b - a) / np.maximum(a + b, 1e-300), 0).mean())


def find_modes(X: Points, bandwidth: float) -> tuple[Points, Points]:
    """The peaks of a Gaussian kernel density, and how many seeds climbed to each."""
    seeds, lengths = X[:_SEEDS], (X**2).sum(axis=1)
    for _ in range(_SHIFTS):
        squares = lengths - 2 * seeds @ X.T  # Each seed's own length would cancel below.
        weights = np.exp((squares.min(axis=1, keepdims=True) - squares) / (2 * bandwidth**2))
        before, seeds = seeds, weights @ X / weights.sum(axis=1, keepdims=True)
        if np.abs(seeds - before).max() < 0.01 * bandwidth:
            break
    peaks, climbers = np.unique(
        (cdist(seeds, seeds) < bandwidth / 2).argmax(axis=1), return_counts=True
    )
    return seeds[peaks], climbers.astype(float)


def _merged(modes: Points, weights: Points, most: int) -> dict[int, Points]:
    """The modes clustered again by Ward's rule, into each number from 2 to `most`."""
    modes, weights, merged = modes.copy(), weights.copy(), {}
    while len(modes) > 1 and most > 1:
        if len(modes) <= most:
            merged[len(modes)] = modes.copy()
        costs = cdist(modes, modes, "sqeuclidean") / np.add.outer(1 / weights, 1 / weights)
        np.fill_diagonal(costs, np.inf)
        pair = list(np.unravel_index(costs.argmin(), costs.shape))
        modes[pair[0]] = np.average(modes[pair], axis=0, weights=weights[pair])
        weights[pair[0]] = weights[pair].sum()
        modes, weights = np.delete(modes, pair[1], axis=0), np.delete(weights, pair[1])
    return merged


class MSK(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """The clusterer that starts k-means from mean shift's modes, and picks the number of clusters.

    It fits `labels_`, `cluster_centers_`, `n_clusters_`, and `bwp_` for each number tried.
    """

    def __init__(
        self,
        max_clusters: Annotated[int, Field(ge=2)] = 9,
        bandwidth: PositiveFloat | None = None,
        random_state: int = 0,
    ) -> None:
        self.max_clusters, self.bandwidth, self.random_state = max_clusters, bandwidth, random_state

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        points = validate_data(self, X, dtype=np.float64)
        sample = points[np.random.default_rng(self.random_state).permutation(len(points))[:_SAMPLE]]
        most = min(self.max_clusters, len(np.unique(sample[:_SEEDS], axis=0)), len(sample) // 2)
        self.bwp_: dict[int, float] = {}
        starts = {1: sample.mean(axis=0, keepdims=True)}
        with on_one_thread():
            modes, weights = self._enough_modes(sample, most) if most > 1 else (sample, sample)
            for size, centres in sorted(_merged(modes, weights, most).items()):
                trial = KMeans(size, init=centres, n_init=1).fit(sample)
                starts[size], self.bwp_[size] = trial.cluster_centers_, bwp(sample, trial.labels_)
            self.n_clusters_ = max(self.bwp_, key=self.bwp_.__getitem__, default=1)
            final = KMeans(self.n_clusters_, init=starts[self.n_clusters_], n_init=1).fit(points)
        self.labels_, self.cluster_centers_ = final.labels_, final.cluster_centers_
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return np.asarray(cdist(points, self.cluster_centers_).argmin(axis=1))

    def _enough_modes(self, sample: Points, wanted: int) -> tuple[Points, Points]:
        sample = sample[:_DENSITY_SAMPLE]
        distances = cdist(sample[:_SEEDS], sample)
        bandwidth = self.bandwidth or float(np.quantile(distances[distances > 0], 0.05)) / 2
        modes, weights = find_modes(sample, bandwidth)
        for _ in range(20):
            if len(modes) >= wanted:
                break
            bandwidth *= _NARROWING
            modes, weights = find_modes(sample, bandwidth)
        return modes, weights


def kmeans(clusters: PositiveInt = 4, random_state: int = 0) -> Any:
    """The plain k-means clusterer, with a fixed number of clusters."""
    return KMeans(clusters, n_init=4, random_state=random_state)


@gradpath.hookimpl
def gradpath_clusterers() -> dict[str, Any]:
    return {"msk": MSK, "kmeans": kmeans}
