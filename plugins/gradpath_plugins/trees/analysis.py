"""The tree that is grown on all graduates, for people to look at."""

from typing import Any

import gradpath
from gradpath_plugins.trees.artifacts import TREE
from gradpath_plugins.trees.growing import context_of, grow_tree


class TreeAnalysis:
    """The analysis that grows one decision tree on all graduates.

    It grows on the inputs as they were recorded, or on what `transformers` make of them.
    """

    needs_model = False
    once = True
    for_letters = False

    def __init__(self, transformers: list[str] | None = None) -> None:
        self.transformers = transformers or []

    def learn(self, run: gradpath.Run | gradpath.Dataset) -> dict[gradpath.Artifact[Any], Any]:
        inputs, outcome = run.students.inputs, run.students.outcome
        return {TREE: grow_tree(context_of(run), inputs, outcome, self.transformers)}


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"tree": TreeAnalysis}
