import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import gradpath
from gradpath.testing import Sample
from gradpath.testing.checks import CHECKS

ENTRIES = [entry for entry in gradpath.Plugins().entries if entry.installed]
OPTIONS = {
    "marks": {"by": "course", "value": "mark"},
    "activities": {"by": "course", "types": {"drawing": ["Drawing"]}},
    "chosen-columns": {"columns": ["mark"]},
    "auto": {"candidates": ["logistic", "additive"]},
    "forest": {"trees": 20},
    "spe-tnn": {"epochs": 3},
    "gat": {"epochs": 3},
}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return Sample(tmp_path_factory.mktemp("sample"))


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_every_built_in_plugin_conforms(entry, sample):
    options = OPTIONS.get(entry.name, {})
    assert CHECKS[entry.kind](sample, entry.name, dict(options)) is None  # It raises at a fault.


UNSEEDED = """
import numpy as np, gradpath

class Dice:
    def fit_predict(self, X):
        return np.random.default_rng().integers(9, size=len(X))

@gradpath.hookimpl
def gradpath_clusterers():
    return {"dice": Dice}
"""


def test_the_kit_names_what_is_wrong(office, cli):
    office.plugin(UNSEEDED)
    assert (
        "'dice' must repeat from its random_state" in cli("plugins", "check", "dice", status=2).err
    )
    assert (
        "conforms as: clusterer" in cli("plugins", "check", "kmeans", "--option", "clusters=3").out
    )


SOURCE = """
import pandas as pd, gradpath

class Reader:
    @staticmethod
    def accepts(location):
        return location.address.endswith("{suffix}")

    def read(self, location):
        text = pd.read_csv(location.path, dtype=str, keep_default_na=False)
        yield {rows}

@gradpath.hookimpl
def gradpath_sources():
    return dict(reader=Reader)
"""


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("text", None),
        ("text[text.columns[::-1]].assign(mark=pd.to_numeric(text.mark))", None),
        ("pd.read_csv(location.path)", "row 1 has '7' in 'id', not '007'"),
        ("pd.read_csv(location.path, dtype=str)", "row 4 has '' in 'name', not 'NA'"),
        ("pd.read_csv(location.path, dtype=str, encoding='latin-1')", "not 'Zoë Muñoz'"),
        ("text.replace('', '0')", "row 2 has '0' in 'mark', not ''"),
        ("text[:-1]", "5 rows, not 6"),
        ("text[:0]", "gave no value"),
        ("text.drop(columns='major')", "gave the columns"),
        ("gradpath.Chunk(text.set_axis([1] * 6))", "a line number of its own"),
        ("text.assign(id=__import__('secrets').token_hex())", "the same rows"),
        ("text['year']", "KeyError"),
    ],
)
def test_a_source_must_read_the_kits_table_back(office, cli, rows, fault):
    office.plugin(SOURCE.format(suffix=".csv", rows=rows))
    result = cli("plugins", "check", "reader", status=2 if fault else 0)
    assert fault in result.err if fault else "conforms as: source" in result.out


def test_a_source_of_another_format_needs_a_sample_of_its_own(office, cli):
    office.plugin(SOURCE.format(suffix=".own", rows="text"))
    check = "plugins", "check", "reader"
    assert "path=FILE and expected=CSV" in cli(*check, status=2).err
    office.write("sample.own", "id,mark\n01,5.50\n02,\n")
    check += "--option", "path=sample.own"
    assert "expected=CSV" in cli(*check).err
    check += "--option", "expected=cells.csv"
    assert "cells.csv must be a CSV file" in cli(*check, status=2).err
    office.write("cells.csv", "id,mark\n01,5.5\n02,\n")
    assert not cli(*check).err
    office.write("cells.csv", "id,mark\n01,5.5\n2,\n")
    assert "row 2 has '02' in 'id', not '2'" in cli(*check, status=2).err


@pytest.mark.parametrize("written_by", ["this version", "the release"])
def test_each_kind_of_new_plugin_passes_its_own_tests_and_takes_part_in_a_run(
    office, cli, written_by
):
    names = {kind: f"my-{kind}" for kind in gradpath.helpers.KINDS if kind != "language"}
    released = Path(__file__).parents[2] / "released/plugins"
    if written_by == "the release":
        names = {kind: name for kind, name in names.items() if (released / name).exists()}
    for kind, name in names.items():
        if written_by == "the release":
            shutil.copytree(released / name, name)
        else:
            cli("plugins", "new", name, "--kind", kind)
        # What pip would install, without the wait.
        project = tomllib.loads(Path(name, "pyproject.toml").read_text())["project"]
        ((point, module),) = project["entry-points"]["gradpath"].items()
        office.write(
            f"{name}/{module}-0.1.0.dist-info/METADATA", f"Name: {module}\nVersion: 0.1.0\n"
        )
        office.write(
            f"{name}/{module}-0.1.0.dist-info/entry_points.txt", f"[gradpath]\n{point} = {module}\n"
        )
    folders = [*(str(Path(n).resolve()) for n in names.values()), os.environ.get("PYTHONPATH")]
    installed = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}

    def python(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", *arguments], env=installed, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert len(names) >= 9 and f"{2 * len(names)} passed" in python("pytest", *names.values())
    python("gradpath", "plugins", "check", "my-source")
    office.students.to_json("students.jsonl", orient="records", lines=True)
    office.study(
        students={"path": "students.jsonl"},
        model={"classifier": "my-classifier", "clusterer": "my-clusterer"},
    )
    python("gradpath", "run")
    assert not any(
        row["reached"] for row in gradpath.Store(Path("gradpath.db")).run().rows("students")
    )
    python("gradpath", "letters", "export", "out", "--as", "my-report-generator")
    assert any("spring workshop" in path.read_text() for path in Path("out").glob("*.json"))
    assert "draft" in python("gradpath", "my-command")
    assert "least complete" in python("gradpath", "analyze", "my-analysis")


def test_the_new_classifier_runs_where_only_programmes_are_known(office, cli):
    cli("plugins", "new", "mine", "--kind", "classifier")
    (source,) = office.folder.glob("mine/**/__init__.py")
    office.plugin(source.read_text("utf-8"), students={"inputs": ["major"]}, columns=None)
    assert len(office.run(classifier="mine").forecasts()) == 60
