"""Compares our C4.5 with Weka's J48: the size of each tree, and the class of every row.

python benchmarks/j48.py DATA [STUDY]... [--random TABLES]

DATA holds the studies that docs/c45.md lists, and each STUDY is one more large table.
It needs the tests' dependencies, and does nothing without Debian's weka.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import gradpath
from gradpath_plugins.c45 import C45Classifier

TESTS = Path(__file__).parents[1] / "tests"
sys.path += [str(TESTS), str(TESTS / "plugins" / "c45")]

from test_weka import J48_ON_EXAMPLES, random_table  # noqa: E402

from weka import JAR, read_example, run_j48  # noqa: E402

SMALL_STUDIES = ["twenty", "placement"]
LARGE_STUDIES = ["dropout", "ameo", "spain"]


def read_study(path):
    """A study's graduates, with each column as numbers or as unordered categories for J48."""
    students = gradpath.load_dataset(gradpath.load_study(path)).students
    X = students.past.apply(
        lambda column: column.astype(float) if column.dtype.kind in "iuf" else unordered(column)
    )
    return X, unordered(students.outcome)


def unordered(column):
    return column.astype("category").cat.as_unordered().cat.remove_unused_categories()


def compare(X, y, trained_share=1, options=None, flags=()):
    """Train both on the first rows, and compare them on all."""
    n_train = int(len(X) * trained_share)
    model = C45Classifier(**options or {}).fit(X.iloc[:n_train], y.iloc[:n_train])
    predicted = model.predict(X)
    j48 = run_j48(X, y, flags, n_train)
    return {
        "rows": len(X),
        "columns": X.shape[1],
        "gaps": X.isna().sum().sum(),
        "leaves": model.n_leaves_,
        "nodes": model.n_nodes_,
        "right": (predicted == y).sum(),
        "same_size": (model.n_leaves_, model.n_nodes_) == (j48.n_leaves, j48.n_nodes),
        "rows_that_differ": (predicted != j48.predicted).sum(),
    }


def random_options(rng):
    """All four options, as ours and as J48's flags. J48 takes none of pruning's with -U."""
    min_cases = int(rng.choice([1, 2, 5, 30]))
    confidence = float(rng.choice([0.05, 0.25, 0.5]))
    options, flags = [
        ({"prune": False}, ["-U"]),
        ({"confidence": confidence}, ["-C", str(confidence)]),
        ({"confidence": confidence, "subtree_raising": False}, ["-C", str(confidence), "-S"]),
    ][rng.integers(3)]
    return options | {"min_cases": min_cases}, [*flags, "-M", str(min_cases)]


def compare_random(seed):
    rng = np.random.default_rng(seed)
    X, y = random_table(seed, n_rows=rng.integers(100, 1100), n_classes=rng.integers(2, 6))
    if seed % 2:
        X = X.ffill().bfill()
    return compare(X, y, 3 / 4, *random_options(rng))


def rows_changed_by_class_order(X, y):
    declared, as_text = (C45Classifier().fit(X, labels).predict(X) for labels in (y, y.astype(str)))
    return (declared != as_text).sum()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("studies", type=Path, nargs="*")
    parser.add_argument("--random", type=int, default=240, metavar="TABLES")
    arguments = parser.parse_args()
    if not JAR.exists():
        print("Weka is not installed.")
        return
    small, large = (
        {name: read_study(arguments.data / "studies" / f"{name}.toml") for name in names}
        for names in (SMALL_STUDIES, LARGE_STUDIES)
    )
    small = {name: read_example(name) for name in J48_ON_EXAMPLES} | small
    large |= {str(path): read_study(path) for path in arguments.studies}
    for share, tables in (1, small), (4 / 5, large):
        rows = {name: compare(X, y, share) for name, (X, y) in tables.items()}
        print(f"Trained on {share:.0%} of the rows")
        print(pd.DataFrame.from_dict(rows, orient="index").to_string(), end="\n\n", flush=True)

    random = pd.DataFrame(map(compare_random, range(arguments.random)))
    print(
        f"{len(random)} random tables, {(random.gaps > 0).sum()} with gaps:",
        f"{random.same_size.sum()} trees of J48's size;",
        f"{random.rows_that_differ.sum()} of {random.rows.sum():,} rows differ",
    )
    X, y = small["credit-g"]
    changed = rows_changed_by_class_order(X, y)
    print(f"credit-g with its outcome as plain text: {changed} of {len(X):,} rows change")


if __name__ == "__main__":
    main()
