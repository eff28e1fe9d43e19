"""A small simulated study to try plugins on."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from gradpath import pipeline
from gradpath.data.dataset import Dataset
from gradpath.data.study import load_study
from gradpath.learning.analysing import learn
from gradpath.learning.models import Context
from gradpath.learning.run import Run
from gradpath.learning.training import Training
from gradpath.pipeline import load_dataset
from gradpath.plugins import Plugins
from gradpath.registry import default_plugin
from gradpath.store.runs import StoredRun

_STUDY = """
study = { current = "outcome is missing" }
students = { path = "students.csv", id = "id", name = "name", group = "major", protected = ["sex"] }
columns = { mark = { label = "mark", improve = "higher" }, test = { label = "test score" } }
tables.rows = { path = "rows.csv" }
outcome.column = "outcome"
outcome.adverse = ["seeking"]
outcome.employer = "employer"
outcome.salary = "pay"
outcome.salary_unit = "euros"
"""

OPTIONS = {"by": "course", "item": "course", "value": "mark", "time": "time", "other": "friend"}
"""The options for a preparer or a builder under test. Each names a column of the table `rows`."""


class Sample:
    """A simulated study: 300 graduates and 60 current students, and a long table named `rows`.

    Its files are written into `folder`.

        findings = list(MyAdviser().advise(Sample(tmp_path).run))
    """

    def __init__(self, folder: Path, plugins: Plugins | None = None) -> None:
        self.folder, self.plugins = folder, plugins or Plugins()
        random, size = np.random.default_rng(0), 360
        ids, mark = [f"{n:04d}" for n in range(size)], random.normal(65, 10, size).round()
        outcome = pd.cut(
            mark + random.normal(0, 5, size), [0, 58, 70, 200], labels=["seeking", "work", "study"]
        )
        students = pd.DataFrame({"id": ids, "name": [f"Student {id}" for id in ids], "mark": mark})
        students["test"] = (
            pd.Series(mark + random.normal(0, 9, size)).round().where(random.random(size) > 0.05)
        )
        students["sex"], students["major"] = (
            random.choice(["F", "M"], size),
            random.choice(["Art", "Law", "Physics"], size),
        )
        students["outcome"] = pd.Series(outcome)[:300]
        students["pay"] = (400 * students["mark"] + random.integers(9_000, size=size)).where(
            students["outcome"] == "work"
        )
        employers = pd.Series(np.resize(["Example Bank", "Sample Labs"], size))
        students["employer"] = employers.where(students["outcome"] == "work")
        rows = pd.DataFrame({"id": np.repeat(ids[10:], 4)})
        rows["course"], rows["friend"] = (
            random.choice(["Logic", "Drawing", "Ethics"], len(rows)),
            random.choice(ids, len(rows)),
        )
        rows["mark"] = random.integers(40, 100, len(rows))
        rows["time"] = pd.Timestamp("2020-01-06") + pd.to_timedelta(
            random.integers(10**6, size=len(rows)), "s"
        )
        students.to_csv(folder / "students.csv", index=False)
        rows.to_csv(folder / "rows.csv", index=False)
        (folder / "study.toml").write_text(
            _STUDY + f'model.classifier = "{default_plugin("quick")}"'
        )

    @cached_property
    def dataset(self) -> Dataset:
        return load_dataset(load_study(self.folder / "study.toml"), plugins=self.plugins)

    @cached_property
    def context(self) -> Context:
        return Context.of(self.dataset)

    @cached_property
    def run(self) -> Run:
        stage = self.dataset.at(self.dataset.stages[0])
        training = Training(stage, stage.study.settings.model.classifier)
        run = Run.of(stage, training)
        learn(run, training)
        return run

    @cached_property
    def stored(self) -> StoredRun:
        return pipeline.run(self.folder / "study.toml")
