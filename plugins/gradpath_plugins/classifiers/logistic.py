"""Multinomial logistic regression: plain, and with a curve for each number."""

from typing import Any

from pydantic import PositiveFloat
from sklearn.linear_model import LogisticRegression

import gradpath
from gradpath_plugins.numeric_inputs import EncodedClassifier, Encoder


class LogisticClassifier(EncodedClassifier):
    """Multinomial logistic regression with an L2 penalty."""

    def __init__(self, penalty: PositiveFloat = 1.0, tolerance: PositiveFloat = 1e-4) -> None:
        self.penalty, self.tolerance = penalty, tolerance

    def estimator(self, rows: int) -> Any:
        return LogisticRegression(C=1 / self.penalty, tol=self.tolerance, max_iter=500)


class AdditiveClassifier(LogisticClassifier):
    """Logistic regression in which each number's effect may bend, and a gap has its own effect."""

    takes_gaps = True

    def __init__(self, penalty: PositiveFloat = 5.0, tolerance: PositiveFloat = 1e-4) -> None:
        self.penalty, self.tolerance = penalty, tolerance

    def encoder(self) -> Encoder:
        return Encoder(flag_gaps=True, bends=(0.2, 0.5, 0.8))


@gradpath.hookimpl
def gradpath_classifiers() -> dict[str, Any]:
    return {"logistic": LogisticClassifier, "additive": AdditiveClassifier}
