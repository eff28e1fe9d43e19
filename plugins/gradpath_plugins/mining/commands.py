"""`gradpath tree` and `gradpath rules`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import gradpath


def tree(
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    run: gradpath.RunOption = None,
    depth: Annotated[int | None, typer.Option(min=1, help="Draw only this many levels.")] = None,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """The tree that the latest run grew on all graduates."""
    from gradpath_plugins.trees.paths import paths
    from gradpath_plugins.trees.text import draw_text

    grown = _learnt("tree", study, db, run)
    if format == gradpath.Format.table:
        print(gradpath.printable(draw_text(grown, depth)))
    elif format == gradpath.Format.json:
        print(json.dumps(grown))
    else:
        leaves = [(path, node) for path, node in paths(grown) if not node["branches"]]
        gradpath.print_rows(
            (
                {
                    "when": gradpath.as_expression(path),
                    "outcome": node["outcome"],
                    "graduates": sum(node["counts"]),
                }
                for path, node in leaves
            ),
            format,
        )


def rules(
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    run: gradpath.RunOption = None,
    score: Annotated[
        bool, typer.Option("--score", help="Try the office's rules on graduates.")
    ] = False,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """The rules that the latest run mined, as they did on held-out graduates."""
    if score:
        from gradpath_plugins.mining.scoring import score_rules

        rows = score_rules(gradpath.load_dataset(gradpath.load_study(study)))
        gradpath.print_rows(rows, format)
        gradpath.note("{right:,} right, {wrong:,} wrong, {missed:,} missed.".format(**rows[-1]))
        return
    rows = _learnt("rules", study, db, run)
    if not rows:
        gradpath.note("The tree gave no rule.")
    if format == gradpath.Format.table:  # The widest column goes last.
        rows = [
            {k: v for k, v in row.items() if k not in ("rule", "when")} | {"rule": row["rule"]}
            for row in rows
        ]
    gradpath.print_rows(rows, format)


def _learnt(name: str, study: Path, db: Path | None, number: int | None) -> Any:
    """A stored run's tree or rules. A study that has no run is learnt from now."""
    if number or not study.is_file() or gradpath.open_store(study, db).runs(study.name):
        stored = gradpath.find_run(study, db, number)
        if (artifact := stored.artifact(name)) is None:
            raise gradpath.GradpathError(f"Run {stored.id} holds no {name}: mined-rules was off.")
        return artifact
    from gradpath_plugins.mining.miner import Miner, grow_tree

    dataset = gradpath.load_dataset(gradpath.load_study(study))
    context, students = gradpath.Context.of(dataset), dataset.students
    gradpath.note(f"There is no run of {study.name}, so this is learnt from its files now.")
    if name == "tree":
        return grow_tree(context, students.inputs, students.outcome)
    return [rule.as_row(students) for rule in Miner(context, gradpath.Quoting(students)).mine()]


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("tree", tree)
    commands.add("rules", rules)
