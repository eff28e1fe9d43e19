"""Times our C4.5 beside scikit-learn's tree, Weka's J48 and C5.0, skipping those not installed.

python benchmarks/trees.py STUDY

C5.0 needs an Rscript with the C50 package on the PATH.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import gradpath
from gradpath_plugins.c45 import C45Classifier, TamC45Classifier

WEKA = Path("/usr/share/java/weka.jar")
C50 = """
library(C50); d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors=TRUE)
cat("seconds", system.time(C5.0(d[-ncol(d)], d[[ncol(d)]]))[["elapsed"]])
"""


def fit_seconds(model, X, y, repeats=5):
    model.fit(X[:100], y[:100])  # Loads compiled code.
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        model.fit(X, y)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def reported_seconds(command, pattern):
    """The fitting time that another program reports, which leaves out its start and reading."""
    if shutil.which(command[0]):
        output = subprocess.run(command, capture_output=True, text=True).stdout
        if found := re.search(pattern, output):
            return float(found[1])
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    students = gradpath.load_dataset(gradpath.load_study(parser.parse_args().study)).students
    X, y = students.past, students.outcome.to_numpy(object)
    codes = X.apply(lambda column: column.cat.codes if column.dtype == "category" else column)
    reference = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    seconds = {
        "scikit-learn": fit_seconds(reference, codes.to_numpy("float32"), y),
        "c45": fit_seconds(C45Classifier(), X, y),
        "tam-c45": fit_seconds(TamC45Classifier(), X, y),
        "c45, a tenth of the rows": fit_seconds(C45Classifier(), X[::10], y[::10]),
    }
    with tempfile.TemporaryDirectory() as folder:
        table = f"{folder}/table.csv"
        X.assign(outcome=y).to_csv(table, index=False)
        j48 = ["java", "-Xmx4g", "-cp", WEKA, "weka.classifiers.trees.J48", "-no-cv", "-t", table]
        seconds["Weka J48"] = reported_seconds(j48, r"build model: ([\d.]+)")
        seconds["C5.0"] = reported_seconds(["Rscript", "-e", C50, table], r"seconds ([\d.]+)")
    times = pd.Series(seconds, name="seconds", dtype=float).to_frame()
    times["over_scikit_learn"] = times.seconds / seconds["scikit-learn"]
    print(f"{len(X):,} graduates, {X.shape[1]} columns")
    print(times.to_string(na_rep="not installed", float_format="{:.2f}".format))
    growth = seconds["c45"] / seconds["c45, a tenth of the rows"]
    print(f"Ten times the rows: {growth:.1f} times as long")


if __name__ == "__main__":
    main()
