"""`gradpath report`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

import gradpath
from gradpath import cli
from gradpath_plugins.report.annual.scope import ReportScope

_FORMS = {
    ".html": "office-report", ".htm": "office-report", ".xlsx": "office-tables",
    ".pdf": "office-pdf",
}  # fmt: skip


def report(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="End it in .html, .pdf or .xlsx (report.html, or public-report.html).",
        ),
    ] = None,
    xlsx: Annotated[bool, typer.Option("--xlsx", help="Also write its tables beside it.")] = False,
    public: Annotated[
        bool, typer.Option("--public", help="The form to publish: no model and no small count.")
    ] = False,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Count anew the classes that were published before.")
    ] = False,
    cohort: Annotated[
        str | None, typer.Option(metavar="NAME", help="The class (the latest that is complete).")
    ] = None,
    level: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this degree level. Repeatable.")
    ] = None,
    school: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this school. Repeatable.")
    ] = None,
    group: cli.GroupOption = None,
    adviser: cli.AdviserOption = None,
    language: Annotated[str | None, typer.Option(help="Its code (the study's).")] = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
    run: cli.RunOption = None,
) -> None:
    """Write the office's annual report. It needs no run, but says more after one."""
    file = file or Path("public-report.html" if public else "report.html")
    if file.suffix.lower() not in _FORMS:
        raise gradpath.GradpathError(f"{file}: end the name in .html, .pdf or .xlsx.")
    if public and (group or adviser or run):
        raise gradpath.GradpathError(
            "--public takes no --group, --adviser or --run, since a hidden count could be worked "
            "out by comparing two public reports."
        )
    if afresh and not public:
        raise gradpath.GradpathError("--afresh is for the public report. Add --public.")
    asked = {"level": level, "school": school, "group": group, "adviser": adviser}
    wanted = {key: names for key, names in asked.items() if names}
    needs_files = bool(public or wanted)
    loaded = gradpath.load_study(study) if study.is_file() or needs_files else None
    has_run = not public and (run or not loaded or cli.open_store(study, db).runs(study.name))
    stored = cli.find_run(study, db, run) if has_run else None
    plugins = gradpath.Plugins(study.parent if loaded else None)
    dataset = None
    if loaded and (not stored or stored.record["study"] == study.name):
        try:
            dataset = gradpath.load_dataset(loaded, plugins=plugins, db=db, relations=False)
        except gradpath.GradpathError as error:
            if needs_files or not stored:
                raise
            cli.note(f"Note: the report is of run {stored.id} as it was stored. {error}")
    elif needs_files:
        raise gradpath.GradpathError(f"Run {run} is of another study. Name that one with --study.")
    published = None
    if public and dataset:
        from gradpath_plugins.report.public.publications import Publications

        published = Publications(cli.open_store(study, db), dataset, afresh)
    scope = ReportScope(dataset, cli.open_ledger(study, db), bool(run), wanted, cohort, published)
    usual = loaded.settings.study.language if loaded else stored and stored.record["language"]
    templates = gradpath.Templates(plugins, loaded, str(usual))
    templates = _in_whole_language(templates, language)
    for path in dict.fromkeys([file, *[file.with_suffix(".xlsx")] * xlsx]):
        form = _FORMS[path.suffix.lower()]
        options = loaded.settings.model.options.get(form, {}) if loaded else {}
        generator = plugins.make(
            "report-generator", form, options, f"model.{form}", study=loaded, scope=scope
        )
        with plugins.explaining_crashes(form):
            (document,) = generator.generate(stored, templates)
        cli.write_private(path, document.content)
        if published:
            published.record()
        print(f"Wrote {path}.")
    for note in _notes(scope):
        cli.note(f"Note: {note}")


def _notes(scope: ReportScope) -> Iterator[str]:
    """What the office should know of its report, and a reader need not."""
    from gradpath_plugins.report.leavers import leavers

    if published := scope.publications:
        for name, day in published.kept.items():
            yield (
                f"the files have changed, but the class of {name} is shown as in the public report "
                f"of {day}, since comparing the two could reveal late answers. If that form was "
                "never published, or is withdrawn, add --afresh."
            )
        if published.replaced:
            yield (
                f"the figures for {', '.join(published.replaced)} differ from those in the public "
                f"form of {min(published.replaced.values())}. Publish only one of the two."
            )
    has_sizes = not scope.dataset or scope.dataset.study.settings.outcome.class_sizes
    if scope.dataset and not has_sizes and not leavers(scope.dataset)["whole_class"].all():
        yield (
            "there is no knowledge rate (the share of a class whose outcome is known), since the "
            "files may not list everyone who left. Give each class's size with "
            "`gradpath study set outcome.class_sizes.YEAR SIZE`, or say that they do with "
            "`gradpath files set FILE --covers class`."
        )


def _in_whole_language(templates: "gradpath.Templates", asked: str | None) -> "gradpath.Templates":
    """The templates in the language asked for, or else in one that has all of the report."""
    if asked:
        bases = {code.partition("_")[0] for code in templates.languages()}
        gradpath.helpers.match(re.split("[-_]", asked)[0], sorted(bases), "language", "--language")
        templates = templates.in_language(asked)
    if gaps := templates.gaps("report"):
        lack = (
            f"{templates.language!r} lacks {len(gaps):,} of the report's sentences, such as "
            f"{gaps[0]}. `gradpath letters catalog {templates.language} --part report` gives a .po "
            "file to fill in."
        )
        if asked:
            raise gradpath.GradpathError(f"--language: {lack}")
        cli.note(f"Note: the report is in English, since {lack}")
    return templates.for_part("report")


@gradpath.hookimpl
def gradpath_commands(commands: cli.Commands) -> None:
    commands.add("report", report)
