"""Quinlan's C4.5, release 8, and TAM-C4.5, as scikit-learn classifiers."""

from typing import Any

import gradpath

from .estimator import C45Classifier, TamC45Classifier

__all__ = ["C45Classifier", "TamC45Classifier"]


@gradpath.hookimpl
def gradpath_classifiers() -> dict[str, Any]:
    return {"c45": C45Classifier, "tam-c45": TamC45Classifier}
