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
    svg: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it in this file.")] = None,
    scales: Annotated[bool, typer.Option("--scales", help="Compare msrs across scales.")] = False,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """The tree that the latest run grew on all graduates."""
    from gradpath_plugins.mining.scales import compare_scales
    from gradpath_plugins.trees.paths import paths
    from gradpath_plugins.trees.svg import draw_svg
    from gradpath_plugins.trees.text import draw_text

    if scales:
        gradpath.print_rows(
            compare_scales(gradpath.load_dataset(gradpath.load_study(study), db=db)), format
        )
        return
    grown = _learnt("tree", study, db, run)
    if svg:
        svg.write_text(draw_svg(grown, depth), encoding="utf-8")
        print(f"Wrote {svg}.")
    elif format == gradpath.Format.table:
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
    outcome: Annotated[str | None, typer.Option(help="Only what marks out this outcome.")] = None,
    export: Annotated[
        bool, typer.Option("--export", help="Write a rule file, to FILE or to standard output.")
    ] = False,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="For --export.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also the rules that did not hold up.")
    ] = False,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """The rules that the latest run mined, as they did on held-out graduates."""
    if score:
        from gradpath_plugins.mining.scoring import score_rules

        rows = score_rules(gradpath.load_dataset(gradpath.load_study(study), db=db))
        gradpath.print_rows(rows, format)
        gradpath.note("{right:,} right, {wrong:,} wrong, {missed:,} missed.".format(**rows[-1]))
        return
    if file and not export:
        raise gradpath.GradpathError(f"To write {file}, add --export.")
    rows = _learnt("rules", study, db, run)
    if outcome is not None:
        known = _learnt("tree", study, db, run)["classes"]
        outcome = gradpath.match(outcome, known, "outcome", "--outcome")
        rows = [row for row in rows if row["outcome"] == outcome]
    if export:
        _export(rows, file)
        return
    failed = [row for row in rows if row["held_out"] is not None and not row["holds_up"]]
    if failed and not everything:
        gradpath.note(
            f"Rules that did not hold up on held-out graduates: {len(failed)}. --all lists them."
        )
        rows = [row for row in rows if row not in failed]
    if not rows:
        gradpath.note(f"No rule marks out {outcome or 'any outcome'} by more than chance.")
    if format == gradpath.Format.table:  # The widest column goes last.
        shown = ["outcome", "graduates", "support", "confidence", "lift", "lift_low", "lift_high"]
        rows = [{key: row[key] for key in [*shown, "for_letters", "rule"]} for row in rows]
    gradpath.print_rows(rows, format)


def _export(rows: list[dict[str, Any]], file: Path | None) -> None:
    from gradpath_plugins.mining.export import rule_file

    if file is None:
        print(rule_file(rows), end="")
    elif file.exists():
        raise gradpath.GradpathError(f"{file} exists, and may hold your edits. Name a new file.")
    else:
        file.write_text(rule_file(rows), encoding="utf-8")
        print(f"Wrote {file}.")


def _learnt(name: str, study: Path, db: Path | None, number: int | None) -> Any:
    """A stored run's tree or rules. A study that has no run is learnt from now."""
    if number or not study.is_file() or gradpath.open_store(study, db).runs(study.name):
        stored = gradpath.find_run(study, db, number)
        if (artifact := stored.artifact(name)) is None:
            raise gradpath.GradpathError(f"Run {stored.id} holds no {name}: mined-rules was off.")
        return artifact
    from gradpath_plugins.mining.miner import Miner, grow_tree

    dataset = gradpath.load_dataset(gradpath.load_study(study), db=db)
    context, students = gradpath.Context.of(dataset), dataset.students
    gradpath.note(f"There is no run of {study.name}, so this is learnt from its files now.")
    if name == "tree":
        return grow_tree(context, students.inputs, students.outcome)
    quoting = gradpath.Quoting(students)
    return [rule.as_row(quoting) for rule in Miner(context, quoting).mine()]


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("tree", tree)
    commands.add("rules", rules)
