"""Runs every benchmark behind the docs' figures.

python benchmarks/all.py DATA [--work FOLDER] [--only NAME]...

DATA is described in docs/benchmarks.md. Simulated campuses and offices are kept in the work folder.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

CAMPUSES = {
    "small": ["--students", "8000"],
    "unsocial": ["--students", "8000", "--social", "0"],
    "tenth": ["--students", "8431", "--days", "60"],
    "large": ["--students", "84314", "--days", "60"],
}
OFFICES = {f"office{seed}": ["--seed", str(seed)] for seed in range(3)}
ABLATIONS = [
    "paths=false", "embedding=false", "transformer=false", "embedding=false,transformer=false",
    "channels=1", "channels=5", "layers=2",
]  # fmt: skip
COMPARED = ["majority", "knn", "mlp", "boosting", "auto", "gat", "gat:layers=2", "spe-tnn"]
COMPARED += [f"spe-tnn:{options}" for options in ABLATIONS]
# A word in braces stands for DATA or for a simulated folder.
RUNS = [
    ["peers", "{data}", "logistic", "auto", "c45", "tam-c45", "msrs", "rough-set"],
    ["campus", "{small}", *COMPARED],
    ["campus", "{unsocial}", *COMPARED],
    ["campus", "{large}", "gat", "spe-tnn"],
    ["forms", "{data}/tools/make_campus.py", "{data}/studies/placement.toml"],
    ["trees", "{large}/study.toml"],
    ["j48", "{data}", "{large}/study.toml"],
    ["clusters"],
    ["pipeline", "{tenth}"],
    ["pipeline", "{large}"],
    ["pipeline", "{large}", "--classifier", "spe-tnn"],
    [
        "grouping",
        "{data}/tools/make_office.py",
        "{data}/data/job-titles.csv.gz",
        "{data}/data/esco-occupations.csv.gz",
    ],
    ["folders", "{data}/tools/make_office.py", "{data}/tools/make_campus.py"],
    ["real_offices", "{data}/offices"],
    ["real_reports", "{data}/offices"],
    ["real_paths", "{data}/offices"],
    ["letters", "{office0}", "{office1}", "{office2}"],
    ["stages", "{office0}", "{office1}", "{office2}"],
    ["report", "{data}/tools/make_office.py"],
    ["speed", "{data}"],
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--work", type=Path, default=Path(tempfile.gettempdir(), "gradpath-benchmarks")
    )
    parser.add_argument("--only", action="append", choices=sorted({run[0] for run in RUNS}))
    arguments = parser.parse_args()
    places = {name: arguments.work / name for name in CAMPUSES | OFFICES} | {"data": arguments.data}
    for name, *words in (run for run in RUNS if run[0] in (arguments.only or run[:1])):
        for place, options in (CAMPUSES | OFFICES).items():
            if f"{{{place}}}" in "".join(words) and not (places[place] / "truth").exists():
                simulator = "make_campus.py" if place in CAMPUSES else "make_office.py"
                command = [sys.executable, arguments.data / "tools" / simulator, places[place]]
                subprocess.run([*command, *options], check=True)
        print(f"\n== {name} {' '.join(words[:3])}", flush=True)
        script = Path(__file__).with_name(f"{name}.py")
        subprocess.run(
            [sys.executable, script, *(word.format(**places) for word in words)], check=True
        )


if __name__ == "__main__":
    main()
