"""The whole job on one study, with each stage's time and peak memory.

python benchmarks/pipeline.py CAMPUS [--classifier NAME]

CAMPUS holds study.toml and card.csv. Times are also given over `pandas.read_csv` of card.csv.
"""

import argparse
import functools
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path

import psutil

READ_CSV = """
import pandas, sys, time
for _ in range(3):
    started = time.perf_counter()
    pandas.read_csv(sys.argv[1])
    print(time.perf_counter() - started)
"""


class Stages:
    def __init__(self):
        self.rows, self.open = {}, []
        threading.Thread(target=self._watch_memory, daemon=True).start()

    def _watch_memory(self):
        while True:
            resident = psutil.Process().memory_info().rss / 2**30
            for row in list(self.open):
                row["peak_gb"] = max(row["peak_gb"], resident)
            time.sleep(0.05)

    def measure(self, owner, function, name):
        """Wrap a function. `name` is the stage's, or makes it from the call's arguments."""
        original = getattr(owner, function)

        @functools.wraps(original)
        def measured(*arguments, **options):
            stage = name if isinstance(name, str) else name(*arguments)
            row = self.rows.setdefault(stage, {"stage": stage, "seconds": 0.0, "peak_gb": 0.0})
            self.open.append(row)
            started = time.perf_counter()
            try:
                return original(*arguments, **options)
            finally:
                row["seconds"] += time.perf_counter() - started
                self.open.pop()

        setattr(owner, function, measured)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("campus", type=Path)
    parser.add_argument("--classifier")
    arguments = parser.parse_args()
    # In a process of its own, so that its memory is not counted.
    timings = subprocess.check_output(
        [sys.executable, "-c", READ_CSV, arguments.campus / "card.csv"]
    )
    unit, stages, started = (
        statistics.median(map(float, timings.split())),
        Stages(),
        time.perf_counter(),
    )

    from gradpath import Store, cli, pipeline, print_rows
    from gradpath.data import dataset
    from gradpath.data.reading.register import Register
    from gradpath.learning import memory, training
    from gradpath.letters.correspondence import Correspondence

    stages.measure(Register, "table", lambda _, name, spec: f"read {name}")
    for owner, function, name in [
        (dataset, "with_features", "features"),
        (dataset, "leave_out_unfit", "leak checks"),
        (dataset, "build_relations", "relations"),
        (training, "evaluate", "held-out test"),
        (training, "_fit", "training"),
        (memory, "analyse", "analyses"),
        (pipeline.Advisers, "ask", "advisers"),
        (Correspondence, "write", "letters"),
        (pipeline, "record_students", "storing"),
        (pipeline, "records_of", "storing"),
        (Store, "save", "storing"),
        (pipeline, "run", "all"),
    ]:
        stages.measure(owner, function, name)
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(None), suppress(SystemExit):
        options = ["--classifier", arguments.classifier] if arguments.classifier else []
        cli.main(
            [
                "run",
                "--study",
                str(arguments.campus / "study.toml"),
                "--db",
                f"{folder}/db",
                *options,
            ]
        )
    rows = list(stages.rows.values())
    rows[0]["seconds"] = time.perf_counter() - started  # With the imports.
    print_rows(
        [row | {"over_read_csv": row["seconds"] / unit} for row in [*rows[1:], rows[0]]],
        digits=".1f",
    )
    print(f"read_csv took {unit:.2f} s")


if __name__ == "__main__":
    main()
