"""The whole job on one study, with each phase's time and the peak memory of all its processes.

python benchmarks/pipeline.py CAMPUS [--classifier NAME] [--repeats 5]

CAMPUS holds study.toml and card.csv. Times are multiples of `pandas.read_csv` of card.csv.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

import gradpath

READ_CSV = """
import pandas, sys, time
for _ in range(3):
    started = time.perf_counter()
    pandas.read_csv(sys.argv[1])
    print(time.perf_counter() - started)
"""
TICK = 0.05


def gigabytes(process):
    """The memory of a process and its forks, with each page that they share counted once."""
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = member.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total / 1e9


def one_run(campus, options, is_weighed):
    timings = subprocess.check_output([sys.executable, "-c", READ_CSV, campus / "card.csv"])
    unit, seconds, peaks = statistics.median(map(float, timings.split())), Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        progress, phase = Path(folder, "progress.json"), "reading"
        command = [sys.executable, "-m", "gradpath", "run", "--study", campus / "study.toml"]
        last = time.perf_counter()
        process = psutil.Popen(
            [*command, "--db", f"{folder}/db", *options],
            env=os.environ | {"GRADPATH_PROGRESS_FILE": str(progress)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        while process.poll() is None:
            time.sleep(TICK)
            now = time.perf_counter()
            seconds[phase], last = seconds[phase] + now - last, now
            if is_weighed:
                peaks[phase] = max(peaks[phase], gigabytes(process))
            with suppress(FileNotFoundError):
                phase = json.loads(progress.read_text())["phase"]
    if process.returncode:
        raise SystemExit(f"The run on {campus} failed.")
    seconds["all"], peaks["all"] = seconds.total(), max(peaks.values(), default=0)
    return [
        {"phase": name, "seconds": took, "over_read_csv": took / unit, "peak_gb": peaks[name]}
        for name, took in seconds.items()
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("campus", type=Path)
    parser.add_argument("--classifier")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    options = ["--classifier", arguments.classifier] if arguments.classifier else []
    timed = (one_run(arguments.campus, options, False) for _ in range(arguments.repeats))
    runs = pd.DataFrame([row for rows in timed for row in rows])
    medians = runs.groupby("phase", sort=False).median()
    # Weighing slows a run down, so it has one of its own.
    weighed = pd.DataFrame(one_run(arguments.campus, options, True)).set_index("phase")
    medians = medians.assign(peak_gb=weighed["peak_gb"]).reset_index()
    gradpath.print_rows(medians.to_dict("records"), digits=".1f")
    print("Each run:", runs["over_read_csv"][runs["phase"] == "all"].round(1).tolist())


if __name__ == "__main__":
    main()
