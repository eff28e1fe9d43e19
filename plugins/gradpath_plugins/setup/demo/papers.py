"""The papers that `gradpath demo --paper` knows, and how each one's run is judged."""

from dataclasses import dataclass, replace
from pathlib import Path

import gradpath
from gradpath import cli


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
    ("tree --depth 3", "rules", "tree --compare"),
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
        ("analyze factors", "tree --depth 2"),
        "the factors, the tree that is grown on them, and the chi-square tests",
    ),
}


def print_scores(stored: "gradpath.StoredRun", study: Path, db: Path | None) -> None:
    """Print a run's held-out scores beside the default model's, and whether it earned its place."""
    default = _score_default(gradpath.load_study(study), db)
    scores, guess = stored.summary["scores"][:2]
    name = scores["classifier"]
    rows = {
        f"{name} (the paper's)": scores,
        f"{default.classifier} (the default)": default.scores(),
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
        verdict = (
            "did not earn its place. Its log loss was not clearly below that of guessing, so no "
            "letter gives its forecast or its rules, and nobody is marked for support"
        )
    elif not scores["is_calibrated"]:
        verdict = "beat guessing, but was not calibrated, so no letter gives its forecast"
    else:
        verdict = "earned its place. It beat guessing and was calibrated, so letters use it"
    print(f"\n{name} {verdict}.")


def _score_default(study: "gradpath.Study", db: Path | None) -> "gradpath.Evaluation":
    """The held-out forecasts that the study would make if it had no `[model]` section."""
    model = type(study.settings.model)()
    plain = replace(study, settings=study.settings.model_copy(update={"model": model}))
    dataset = gradpath.load_dataset(plain, db=db)
    context, outcome = gradpath.Context.of(dataset), dataset.students.outcome
    return gradpath.evaluate(lambda: context.make_classifier(model.classifier), context, outcome)
