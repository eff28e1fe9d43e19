"""The hooks. Most return `{name: class}`; the class's arguments are its options in the study."""

# mypy: disable-error-code="empty-body"
from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from gradpath.cli.commands import Commands
    from gradpath.contracts import (
        Adviser,
        Analysis,
        Classifier,
        FeatureMaker,
        RelationBuilder,
        ReportGenerator,
        Source,
        Transformer,
    )

hookspec = pluggy.HookspecMarker("gradpath")
hookimpl = pluggy.HookimplMarker("gradpath")


@hookspec
def gradpath_sources() -> Mapping[str, Callable[..., Source]]:
    """Readers that turn a location into a table, or its chunks."""


@hookspec
def gradpath_preparers() -> Mapping[str, Callable[..., FeatureMaker | Transformer]]:
    """Feature makers, run once on a table, and transformers, fitted in each fold."""


@hookspec
def gradpath_relation_builders() -> Mapping[str, Callable[..., RelationBuilder]]:
    """Builders that turn a table into a sparse graph of students."""


@hookspec
def gradpath_classifiers() -> Mapping[str, Callable[..., Classifier]]:
    """scikit-learn classifiers that take DataFrames."""


@hookspec
def gradpath_clusterers() -> Mapping[str, Callable[..., Any]]:
    """scikit-learn clusterers."""


@hookspec
def gradpath_analyses() -> Mapping[str, Callable[..., Analysis]]:
    """Analyses that turn a run into tables and figures, which are stored with it."""


@hookspec
def gradpath_advisers() -> Mapping[str, Callable[..., Adviser]]:
    """Advisers that turn a run into findings for its students."""


@hookspec
def gradpath_report_generators() -> Mapping[str, Callable[..., ReportGenerator]]:
    """Generators that turn a stored run into documents."""


@hookspec
def gradpath_templates() -> Path:
    """A folder of templates, searched after the office's and before the built-in ones."""


@hookspec
def gradpath_commands(commands: Commands) -> None:
    """Add Typer commands. Import heavy libraries inside them, so that `--help` stays quick."""
