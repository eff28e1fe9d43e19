"""Score classifiers and relations against the truth behind a simulated campus.

    python benchmarks/campus.py CAMPUS spe-tnn gat spe-tnn:transformer=false,channels=2

CAMPUS holds study.toml and truth/. Models learn from every graduate and forecast the last cohort.
"""

import argparse
import time
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

import gradpath

TRUE_GROUPS = {"canteen": "friends", "library": "partners"}
WARM_UP_ROWS = 200


def read_truth(campus: Path, name: str) -> pd.DataFrame:
    path = campus / "truth" / f"{name}.csv"
    return pd.read_csv(path, dtype={"student_id": str}).set_index("student_id")


def score_edges(relations: gradpath.Relations, groups: pd.DataFrame, name: str) -> dict[str, Any]:
    group = groups[TRUE_GROUPS[name]].loc[relations.ids].to_numpy()
    pairs, sizes = sparse.triu(relations.graphs[name].weights, format="coo"), np.bincount(group)
    right = int((group[pairs.row] == group[pairs.col]).sum())
    return {
        "relation": name,
        "truth": TRUE_GROUPS[name],
        "precision": right / max(pairs.nnz, 1),
        "recall": right / (sizes * (sizes - 1) // 2).sum(),
    }


def make_model(context: gradpath.Context, spec: str) -> gradpath.Model:
    """From `classifier[+transformer][:option=value,...]`, with values as in TOML."""
    names, _, options = spec.partition(":")
    name, *transformers = names.split("+")
    stated = tomllib.loads(f"options = {{{options}}}")["options"]
    return context.make_classifier(name, transformers or None, **stated)


def score_model(
    context: gradpath.Context, outcome: pd.Series, truth: pd.Series, spec: str
) -> tuple[dict[str, Any], gradpath.Model]:
    model, started = make_model(context, spec), time.perf_counter()
    model.fit(context.inputs.loc[outcome.index], outcome)
    seconds = time.perf_counter() - started
    forecasts = model.forecast(context.inputs.loc[truth.index], sorted({*outcome, *truth}))
    happened = forecasts.columns.get_indexer(pd.Index(truth))
    given = forecasts.to_numpy()[np.arange(len(truth)), happened]
    return {
        "classifier": spec,
        "accuracy": (forecasts.idxmax(axis=1) == truth).mean(),
        "log_loss": -np.log(given).mean(),
        "fit_seconds": seconds,
    }, model


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("campus", type=Path)
    parser.add_argument("classifiers", nargs="*", default=["spe-tnn", "gat"])
    arguments = parser.parse_args()
    dataset = gradpath.load_dataset(gradpath.load_study(arguments.campus / "study.toml"))
    context, outcome = gradpath.Context.of(dataset), dataset.students.outcome
    groups = read_truth(arguments.campus, "groups")
    truth = read_truth(arguments.campus, "outcomes")["destination"]
    gradpath.print_rows(score_edges(context.relations, groups, name) for name in TRUE_GROUPS)

    # So that the yardstick's time holds no first-call costs.
    score_model(context, outcome[:WARM_UP_ROWS], truth, "logistic")
    rows, reliance = [], []
    for spec in dict.fromkeys(["logistic", "logistic+neighbour-means", *arguments.classifiers]):
        row, model = score_model(context, outcome, truth, spec)
        rows.append(row)
        if model.uses_relations and (paths := model.artifacts().get("paths")):
            weights = {entry["relation"]: entry["weight"] for entry in paths["relations"]}
            reliance.append({"reliance of": spec} | weights)
    print()
    yardstick = rows[0]["fit_seconds"]
    gradpath.print_rows(row | {"times_logistic": row["fit_seconds"] / yardstick} for row in rows)
    if reliance:
        print()
        gradpath.print_rows(reliance)


if __name__ == "__main__":
    main()
