"""Relations between students: named sparse matrices over all ids. They hold no outcomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy  # It imports `sparse` at first use, and most studies have no relations.

from gradpath.config import configure
from gradpath.data.study import Study
from gradpath.data.tables import Table
from gradpath.data.timeline import Timeline
from gradpath.errors import GradpathError
from gradpath.mistakes import going_on_past_mistakes
from gradpath.plugins import Plugins
from gradpath.progress import track
from gradpath.text import match


@dataclass(frozen=True)
class Graph:
    """One relation between students, such as sharing a room, as a relation builder returns it.

    `weights` is a symmetric sparse matrix in the roster's order. Its diagonal is dropped.

    >>> Graph(scipy.sparse.csr_array([[0, 1], [1, 0]])).weights.nnz
    2
    """

    weights: "scipy.sparse.csr_array"
    set_aside: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The table's lines that were not used, by reason."""


@dataclass(frozen=True)
class Relations:
    """A study's graphs of students, by name. Their rows and columns follow `ids`.

    The mean mark of each student's room-mates, from `marks` in the order of `ids`:

        dataset.relations.averaging("rooms") @ marks
    """

    ids: pd.Index
    graphs: dict[str, Graph] = field(default_factory=dict)
    families: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.graphs)

    def averaging(self, name: str) -> "scipy.sparse.csr_array":
        """The matrix that takes a weighted mean over each student's neighbours, or gives 0."""
        weights = self.graphs[name].weights
        totals = weights.sum(axis=1)
        return scipy.sparse.csr_array(
            scipy.sparse.diags_array(1 / np.where(totals > 0, totals, 1)) @ weights
        )

    def summary(self) -> list[dict[str, Any]]:
        return [
            {
                "relation": name,
                "family": self.families[name],
                "pairs": graph.weights.nnz // 2,
                "students_linked": int(np.count_nonzero(np.diff(graph.weights.indptr))),
                "mean_neighbours": graph.weights.nnz / len(self.ids),
                "rows_set_aside": sum(map(len, graph.set_aside.values())),
            }
            for name, graph in self.graphs.items()
        ]


def build_relations(
    study: Study,
    plugins: Plugins,
    tables: dict[str, Table],
    roster: pd.DataFrame,
    timeline: Timeline | None = None,
) -> Relations:
    relations = Relations(roster.index)
    for name, spec in track(study.settings.relations.items(), "Building relations"):
        with going_on_past_mistakes():
            where = study.at(f"relations.{name}")
            table = tables[match(spec.table, tables, "table", where)].where(spec.where, where)
            table = timeline.wound_back(table) if timeline else table
            if not table.ids.empty:
                relations.graphs[name] = _built(name, study, plugins, table, roster)
                relations.families[name] = spec.family
    return relations


def _built(name: str, study: Study, plugins: Plugins, table: Table, roster: pd.DataFrame) -> Graph:
    spec = study.settings.relations[name]
    where = study.at(f"relations.{name}")
    builder = configure(plugins.get("relation-builder", spec.builder, where), spec.options, where)
    as_one = roster.assign(cohort=pd.Categorical([""] * len(roster)))
    seen = as_one if spec.across_cohorts else roster
    graph: Graph = builder.build(table, seen)
    weights = getattr(graph, "weights", None)
    if not scipy.sparse.issparse(weights) or graph.weights.shape != (len(roster), len(roster)):
        raise GradpathError(
            f"{where}: {spec.builder} must give a sparse Graph of all the students."
        )
    return replace(graph, weights=_within_cohorts(graph.weights, seen["cohort"]))


def _within_cohorts(
    weights: "scipy.sparse.csr_array", cohorts: pd.Series
) -> "scipy.sparse.csr_array":
    edges, cohort = scipy.sparse.coo_array(weights.maximum(weights.T)), cohorts.cat.codes.to_numpy()
    kept = (cohort[edges.row] == cohort[edges.col]) & (edges.row != edges.col) & (edges.data > 0)
    places = edges.row[kept], edges.col[kept]
    return scipy.sparse.csr_array((edges.data[kept].astype(np.float32), places), shape=edges.shape)
