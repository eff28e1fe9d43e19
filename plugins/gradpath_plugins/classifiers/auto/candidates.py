"""The classifiers that `auto` tries, and the time that each is expected to take."""

from dataclasses import dataclass, field
from typing import Any

import gradpath
from gradpath.helpers import match


@dataclass(frozen=True)
class Candidate:
    """A classifier for `auto` to try, with its options and its cost in seconds on one core.

    Costs are estimated and not timed, which keeps runs repeatable.
    """

    name: str
    options: dict[str, Any] = field(default_factory=dict, hash=False)
    in_trials: dict[str, Any] = field(default_factory=dict, hash=False)
    """More options, which make a large trial quicker and change its score by next to nothing."""
    fixed: float = 0.0
    a_row: float = 0.0
    a_cell: float = 0.0
    """The seconds for each combination of a row, an encoded column and an outcome."""
    most_rows: float = float("inf")
    """The number of rows beyond which the cost stops growing."""
    needs_relations: bool = False
    is_erratic: bool = False
    """Whether the classifier's forecasts move with the seed, or with one more row."""

    def __str__(self) -> str:
        return " ".join([self.name, *(f"{key}={value}" for key, value in self.options.items())])

    @property
    def is_costly(self) -> bool:
        """Whether this candidate is tried only once boosting has added something."""
        return self.is_erratic and self.a_row > 0 and not self.needs_relations

    def seconds(self, rows: int, cells_a_row: int) -> float:
        return self.fixed + min(rows, self.most_rows) * (self.a_row + self.a_cell * cells_a_row)


_ROUGHLY = {"tolerance": 1e-3}
# In the order in which they get a share of the budget.
BUILT_IN = [
    Candidate("logistic", {}, _ROUGHLY, a_cell=1e-7),
    Candidate("additive", {"penalty": 5.0}, _ROUGHLY, a_cell=1.5e-7),
    Candidate("additive", {"penalty": 40.0}, _ROUGHLY, a_cell=1.5e-7),
    Candidate("logistic", {"penalty": 150.0}, _ROUGHLY, a_cell=1e-7),
    Candidate("boosting", fixed=0.2, a_cell=1.5e-7, is_erratic=True),
    Candidate("mlp", fixed=0.1, a_row=8e-5, is_erratic=True),
    Candidate("spe-tnn", fixed=3.0, a_row=8e-4, needs_relations=True, is_erratic=True),
    Candidate("forest", {"trees": 100}, fixed=0.15, a_row=1e-4, most_rows=10_000, is_erratic=True),
    Candidate(
        "forest",
        {"trees": 100, "extra": True},
        fixed=0.1,
        a_row=2e-4,
        most_rows=10_000,
        is_erratic=True,
    ),
]


def installed_candidates(
    plugins: gradpath.Plugins, only: list[str] | None, only_steady: bool = False
) -> list[Candidate]:
    """The candidates to try, in order: every installed classifier, or `only` those named.

    Other people's classifiers come after the first built-in one, with no cost known.
    """
    installed = [name for name in plugins.names("classifier") if name != "auto"]
    others = [n for n, entry in plugins.offered("classifier") if not entry.built_in]
    if only is not None:
        installed = [match(name, installed, "classifier", "model.auto.candidates") for name in only]
        others += [name for name in installed if all(name != known.name for known in BUILT_IN)]
    # A replacement need not take the built-in one's options.
    built_in = [candidate for candidate in BUILT_IN if candidate.name not in others]
    if only_steady and only is None:
        built_in = [candidate for candidate in built_in if not candidate.is_erratic]
    listed = [*built_in[:1], *map(Candidate, dict.fromkeys(others)), *built_in[1:]]
    return [candidate for candidate in listed if candidate.name in installed]
