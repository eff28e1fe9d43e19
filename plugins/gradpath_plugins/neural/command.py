"""`gradpath paths`."""

from collections.abc import Mapping
from typing import Annotated

import typer

import gradpath


def paths(
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    run: gradpath.RunOption = None,
    channels: Annotated[
        bool, typer.Option("--channels", help="List the two steps of each path instead.")
    ] = False,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """How much the latest run's social paths rely on each relation."""
    stored = gradpath.find_run(study, db, run)
    chosen = stored.artifact("paths")
    if chosen is None:
        raise gradpath.GradpathError(
            f"Run {stored.id} holds no paths. Make one with `gradpath run --classifier spe-tnn`."
        )
    if not chosen["channels"]:
        gradpath.note(f"The forecasts of run {stored.id} rest on no relation.")
    if not channels:
        gradpath.print_rows(chosen["relations"], format, ["relation", "family", "weight"])
        return
    rows = chosen["channels"]
    if format != gradpath.Format.json:
        rows = [row | {step: _as_sum(row[step]) for step in ("first", "second")} for row in rows]
    gradpath.print_rows(rows, format, ["family", "channel", "first", "second"])


def _as_sum(step: Mapping[str, float]) -> str:
    heaviest_first = sorted(step, key=lambda name: -step[name])
    return " + ".join(f"{step[name]:.2f} {name}" for name in heaviest_first)


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("paths", paths)
