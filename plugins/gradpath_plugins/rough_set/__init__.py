"""The rough-set trees: multi-scale, as printed and repaired, and plain."""

from typing import Any

import gradpath
from gradpath_plugins.rough_set.estimators import MSRSClassifier, RoughSetClassifier

__all__ = ["MSRSClassifier", "RoughSetClassifier"]


@gradpath.hookimpl
def gradpath_classifiers() -> dict[str, Any]:
    return {"msrs": MSRSClassifier, "rough-set": RoughSetClassifier}
