"""MSK on simulated clusters: how often it finds their number, and its time beside MeanShift's."""

import time

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans, MeanShift
from sklearn.metrics import adjusted_rand_score

from gradpath_plugins.msk import MSK


def planted(seed, rows=600, columns=None):
    """2 to 8 round clusters of unequal size, whose centres are at least 8 deviations apart."""
    random = np.random.default_rng(seed)
    clusters, columns = 2 + seed % 7, columns or random.integers(2, 10)
    centres = np.zeros((clusters, columns))
    while pdist(centres).min() < 8:
        centres = random.uniform(-1, 1, centres.shape) * 32 / columns**0.7
    labels = random.choice(clusters, rows, p=random.dirichlet(np.full(clusters, 10)))
    return centres[labels] + random.normal(size=(rows, columns)), labels


def seconds(model, X):
    started = time.perf_counter()
    model.fit(X)
    return time.perf_counter() - started


def main():
    found, ours, theirs = 0, [], []
    for seed in range(100):
        X, labels = planted(seed)
        model, clusters = MSK().fit(X), len(set(labels))
        found += model.n_clusters_ == clusters
        ours.append(adjusted_rand_score(labels, model.labels_))
        theirs.append(adjusted_rand_score(labels, KMeans(clusters, random_state=0).fit_predict(X)))
    print(f"Found the number of clusters in {found} of 100 trials")
    print(
        f"Mean adjusted Rand index: {np.mean(ours):.4f}; k-means given the number: "
        f"{np.mean(theirs):.4f}"
    )
    X, _ = planted(3, 84_314, 9)
    ratio = seconds(MSK(), X) / seconds(MeanShift(), X[:2_000])
    print(f"MSK on 84,314 rows over MeanShift on 2,000: {ratio:.3f}")


if __name__ == "__main__":
    main()
