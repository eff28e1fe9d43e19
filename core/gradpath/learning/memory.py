"""The cache of learning: what is kept of a stage, and how a later run gets it back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

import pandas as pd

from gradpath.learning.artifacts import WriteOnce
from gradpath.learning.run import Run
from gradpath.learning.training import Trained
from gradpath.plain import to_json


class Receipt(TypedDict):
    """What is stored of one stage's learning, beside the forecasts and artifacts themselves."""

    model_key: str
    analyses_key: str | None
    cohort: str | None
    """The stage's cohort, or None for the finalists."""
    uses_relations: bool
    held_out: list[list[float]]
    """The forecasts for held-out graduates, with no ids."""
    artifacts: dict[str, str | None]
    """By artifact, the plugin that wrote it. `notes` says the same of the notes."""
    notes: dict[str, str | None]
    models_artifacts: list[str]
    notices: list[str]


@dataclass(frozen=True)
class Memory:
    """One stage's cached results from the last run: its forecasts, artifacts and notes."""

    receipt: Receipt
    forecasts: pd.DataFrame
    artifacts: Mapping[str, Any]
    notes: Mapping[str, Mapping[str, Any]]
    """The personal artifacts by name and id, for the students of all stages."""


def trained_in(memory: Memory) -> Trained:
    """The results of a cached stage's training."""
    receipt = memory.receipt
    artifacts = {name: memory.artifacts[name] for name in receipt["models_artifacts"]}
    return Trained(receipt["held_out"], memory.forecasts, receipt["uses_relations"], artifacts)


def restore(run: Run, memory: Memory) -> None:
    """Give a run the artifacts, notes and notices of a cached stage."""

    def put(values: WriteOnce, name: str, value: Any, writer: str | None) -> None:
        values[name] = value
        values.writers |= {name: writer} if writer else {}

    for name, writer in memory.receipt["artifacts"].items():
        put(run.artifacts, name, memory.artifacts[name], writer)
    current = set(run.students.current)
    for name, writer in memory.receipt["notes"].items():
        current_notes = {
            id: note for id, note in memory.notes.get(name, {}).items() if id in current
        }
        put(run.notes, name, current_notes, writer)
    run.notices[:] = memory.receipt["notices"]


def can_be_restored(run: Run) -> bool:
    """Whether a run's analyses can be cached.

    They cannot if a third party's gave a value that JSON would change, such as a number as a key.
    """
    plugins = run.context.plugins
    others = {name for name, entry in plugins.offered("analysis") if not entry.built_in}
    return all(
        repr(json.loads(to_json(value))) == repr(value)
        for values in (run.artifacts, run.notes)
        for name, value in values.items()
        if values.writers.get(name) in (None, *others)
    )
