"""Growing the tree that a study names under `[model] rules`."""

from collections.abc import Sequence

import pandas as pd

import gradpath
from gradpath_plugins.trees.nodes import Node, Tree


def grow_tree(
    context: gradpath.Context,
    inputs: pd.DataFrame,
    outcome: pd.Series,
    transformers: Sequence[str] = (),
) -> Tree:
    """The tree that the study mines its rules from, without the model's own transformers."""
    name = context.study.settings.model.rules
    if inputs.columns.empty or outcome.nunique() < 2:
        counts = outcome.value_counts().sort_index()
        root = Node(counts=counts.astype(float).tolist(), outcome=str(counts.idxmax()), branches=[])
        return Tree(classes=counts.index.tolist(), nodes=[root])
    model = context.make_classifier(name, transformers)
    tree: Tree | None = model.fit(inputs.loc[outcome.index], outcome).tree()
    if tree is None:
        raise gradpath.GradpathError(
            f"{context.study.at('model.rules')}: {name} grows no tree. Name one, such as c45."
        )
    return tree


def context_of(run: gradpath.Run | gradpath.Dataset) -> gradpath.Context:
    return run.context if isinstance(run, gradpath.Run) else gradpath.Context.of(run)
