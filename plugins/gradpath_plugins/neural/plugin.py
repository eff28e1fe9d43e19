"""Registers the classifiers that need torch."""

from typing import Any

import gradpath
from gradpath_plugins.neural.gat import GatClassifier
from gradpath_plugins.neural.spe_tnn import SpeTnnClassifier


@gradpath.hookimpl
def gradpath_classifiers() -> dict[str, Any]:
    return {"spe-tnn": SpeTnnClassifier, "gat": GatClassifier}
