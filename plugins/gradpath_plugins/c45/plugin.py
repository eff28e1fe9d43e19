"""Registers C4.5."""

from typing import Any

import gradpath
from gradpath_plugins.c45 import C45Classifier


@gradpath.hookimpl
def gradpath_classifiers() -> dict[str, Any]:
    return {"c45": C45Classifier}
