"""`gradpath analyze`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import gradpath


def analyze(
    name: Annotated[
        str,
        typer.Argument(
            help="associations, regression, factors, destinations, outcomes, model-card"
        ),
    ],
    column: Annotated[list[str] | None, typer.Option(help="A column to use. Repeatable.")] = None,
    target: Annotated[str | None, typer.Option(help="The column to explain.")] = None,
    by: Annotated[str | None, typer.Option(help="For destinations: the groups' column.")] = None,
    file: Annotated[Path | None, typer.Option(help="For destinations: a table of counts.")] = None,
    table: Annotated[int, typer.Option(min=1, help="Which table CSV and JSON give.")] = 1,
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write its drawing here.")
    ] = None,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    run: gradpath.RunOption = None,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """Statistics from the study's files, or the latest run's model card."""
    plugins = gradpath.Plugins(study.parent)
    name = gradpath.match(name, plugins.names("analysis"), "analysis", "analyze")
    factory = plugins.get("analysis", name, "analyze")
    given = {"columns": column, "target": target, "by": by, "file": file and str(file.resolve())}
    options = {key: value for key, value in given.items() if value}
    if run or getattr(factory, "needs_model", True):
        stored = gradpath.find_run(study, db, run).artifact("analyses")
        result = stored.get(name, {"skipped": f"That run was made without {name}."})
        if options or "skipped" in result:
            raise gradpath.GradpathError(
                result.get("skipped", "A stored analysis takes no options.")
            )
    else:
        dataset = (
            None
            if file
            else gradpath.load_dataset(
                gradpath.load_study(study), plugins=plugins, db=db, relations=False
            )
        )
        stated = dataset.study.settings.model.options.get(name, {}) if dataset else {}
        result = vars(
            gradpath.configure(factory, stated | options, f"analyze {name}").analyze(dataset)
        )
    _show(result, table, format)
    if svg:
        drawings = [figure["svg"] for figure in result["figures"] if figure["kind"] == "svg"]
        if not drawings:
            raise gradpath.GradpathError(
                f"{name} has no drawing. Its charts are in `gradpath report`."
            )
        svg.write_text(drawings[0], encoding="utf-8")


def _show(result: dict[str, Any], table: int, format: gradpath.Format) -> None:
    tables = list(result["tables"].items())
    if table > len(tables):
        raise gradpath.GradpathError(
            f"--table: there are {len(tables)}: {', '.join(result['tables'])}."
        )
    if format != gradpath.Format.table:
        gradpath.print_rows(tables[table - 1][1], format)
        return
    print(gradpath.printable("\n".join(result["findings"])))
    for number, (title, rows) in enumerate(tables, 1):
        if rows:
            print(gradpath.printable(f"\n{number}. {title}"))
            gradpath.print_rows(rows, digits=".7g")


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("analyze", analyze)
