"""Relations between students: named sparse matrices over all ids. They hold no outcomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd
from scipy import sparse


@dataclass(frozen=True)
class Graph:
    """What a builder makes: symmetric weights with an empty diagonal, in the roster's order."""

    weights: sparse.csr_array
    set_aside: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The table's lines that were not used, by reason."""


@dataclass(frozen=True)
class Relations:
    ids: pd.Index
    graphs: dict[str, Graph] = field(default_factory=dict)
    families: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.graphs)
