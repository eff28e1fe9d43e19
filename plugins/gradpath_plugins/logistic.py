"""Multinomial logistic regression."""

from typing import Any

from pydantic import PositiveFloat
from sklearn.linear_model import LogisticRegression

import gradpath
from gradpath_plugins.encoding import EncodedClassifier


class LogisticClassifier(EncodedClassifier):
    def __init__(self, penalty: PositiveFloat = 1.0) -> None:
        self.penalty = penalty

    def estimator(self, rows: int) -> Any:
        return LogisticRegression(C=1 / self.penalty, max_iter=2_000)


@gradpath.hookimpl
def gradpath_classifiers() -> dict[str, Any]:
    return {"logistic": LogisticClassifier}
