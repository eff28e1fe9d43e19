"""Quinlan's C4.5, release 8, as a scikit-learn classifier."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .estimator import C45Classifier

__all__ = ["C45Classifier"]


def __getattr__(name: str) -> object:
    # Listing plugins imports this package, and must not pay for Numba and scikit-learn.
    if name == "C45Classifier":
        from .estimator import C45Classifier

        return C45Classifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
