"""Weka's example data, and its J48 run as a black box to compare our C4.5 with."""

import csv
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

JAR = Path("/usr/share/java/weka.jar")
EXAMPLES = Path("/usr/share/doc/weka/examples")

needs_examples = pytest.mark.skipif(not EXAMPLES.is_dir(), reason="Weka's examples are missing")
needs_j48 = pytest.mark.skipif(
    not (JAR.exists() and shutil.which("java")), reason="Weka is not installed"
)


class J48Result(NamedTuple):
    n_leaves: int
    n_nodes: int
    predicted: np.ndarray


def read_example(name):
    """The inputs and the outcome of one of Weka's examples, with their declared categories."""
    lines = [line.strip() for line in (EXAMPLES / f"{name}.arff").read_text().splitlines()]
    lines = [line for line in lines if line and not line.startswith("%")]
    attribute = re.compile(r"@attribute\s+('[^']*'|\S+)\s+(.*)", re.IGNORECASE)
    declared = [match.groups() for match in map(attribute.match, lines) if match]
    rows = [_fields(line) for line in lines if not line.startswith("@")]
    frame = pd.DataFrame(rows, columns=[column.strip("'") for column, _ in declared])
    frame = frame.mask(frame == "?")
    for column, (_, kind) in zip(frame.columns, declared, strict=True):
        is_nominal = kind.startswith("{")
        dtype = pd.CategoricalDtype(_fields(kind.strip("{} \t"))) if is_nominal else float
        frame[column] = frame[column].astype(dtype)
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def run_j48(X, y, options=(), n_train=None):
    """Train on the first `n_train` rows (all by default), and classify every row.

    Columns must be numbers or unordered categories, and `y` categorical.
    """
    with tempfile.TemporaryDirectory() as folder:
        train, test, model = (Path(folder, name) for name in ("train.arff", "test.arff", "model"))
        train.write_text(_arff(X.iloc[:n_train], y.iloc[:n_train]))
        test.write_text(_arff(X, y))
        summary = _j48("-t", train, "-d", model, "-no-cv", *options)
        listing = _j48("-l", model, "-T", test, "-p", "0")
    codes = [int(code) for code in re.findall(r"^\s*\d+\s+\S+\s+\d+:v(\d+)", listing, re.MULTILINE)]
    return J48Result(
        n_leaves=int(re.search(r"Number of Leaves\s*:\s*(\d+)", summary)[1]),
        n_nodes=int(re.search(r"Size of the tree\s*:\s*(\d+)", summary)[1]),
        predicted=y.cat.categories.to_numpy()[codes],
    )


def _fields(line):
    fields = next(csv.reader([line.replace("\t", " ")], quotechar="'", skipinitialspace=True))
    return [field.strip() for field in fields]


def _arff(X, y):
    header, cells = ["@relation table"], []
    for position, column in enumerate([*(X[name] for name in X), y]):
        if isinstance(column.dtype, pd.CategoricalDtype):
            names = [f"v{code}" for code in range(len(column.cat.categories))]
            header.append(f"@attribute c{position} {{{','.join(names)}}}")
            cells.append([names[code] if code >= 0 else "?" for code in column.cat.codes])
        else:
            header.append(f"@attribute c{position} numeric")
            cells.append(["?" if pd.isna(value) else repr(float(value)) for value in column])
    return "\n".join([*header, "@data", *map(",".join, zip(*cells, strict=True)), ""])


def _j48(*arguments):
    command = ["java", "-cp", JAR, "weka.classifiers.trees.J48", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
