"""The papers that `gradpath demo --paper` knows, and how each one's run is judged."""

from dataclasses import dataclass
from pathlib import Path

import gradpath
from gradpath import cli

_DEFAULT = "auto"


@dataclass(frozen=True)
class Paper:
    """A paper's demo: the study that it runs, and where its result is found."""

    study: str
    """A file in studies/."""
    exports: str
    """A function of `paper_exports`, by name, since importing it would slow every command."""
    commands: tuple[str, ...]
    """The commands that print the paper's own result."""
    in_the_report: str


_ROUGH_SETS = Paper(
    "rough-sets.toml",
    "employers",
    ("tree --depth 2", "tree --compare"),
    "the tree, its rules, and the radial tree under “Mix of destinations”",
)
PAPERS = {
    "spe-tnn": Paper("spe-tnn.toml", "five_relations", ("paths",), "the social paths"),
    "tam-c45-msk": Paper(
        "tam-c45-msk.toml",
        "records_with_gaps",
        ("profiles",),
        "the profiles, the tree, the chi-square tests and the regression",
    ),
    "msrs-dt": _ROUGH_SETS,
    "mrsm": _ROUGH_SETS,
    "c45-factors": Paper(
        "c45-factors.toml",
        "salaries",
        ("tree --depth 2",),
        "the tree, and under “Factors” what each factor stands for and what screening left out",
    ),
}


def print_scores(stored: "gradpath.StoredRun", study: Path, db: Path | None) -> None:
    """Print a run's held-out scores beside the default model's, and whether it earned its place."""
    dataset = gradpath.load_dataset(gradpath.load_study(study), db=db)
    context = gradpath.Context.of(dataset)
    default = gradpath.evaluate(
        lambda: context.make_classifier(_DEFAULT, transformers=()),
        context,
        dataset.students.outcome,
    )
    scores, guess = stored.summary["scores"][:2]
    name = scores["classifier"]
    rows = {
        f"{name} (the paper's)": scores,
        f"{_DEFAULT} (the default)": default.scores(),
        "guessing the commonest": guess,
    }
    print(
        f"\nOn the same {scores['students']:,} held-out graduates (a lower log loss is better):\n"
    )
    cli.print_rows(
        {"model": model, "accuracy": row["accuracy"], "log_loss": row["log_loss"]}
        for model, row in rows.items()
    )
    if not scores["beats_base_rates"]:
        verdict = "did not earn its place: it did not beat guessing, so no letter rests on it"
    elif not scores["is_calibrated"]:
        verdict = "beat guessing, but was not calibrated, so no letter gives its forecast"
    else:
        verdict = "earned its place: it beat guessing and was calibrated, so letters use it"
    print(f"\n{name} {verdict}.")
