"""The pages that make and hand over the reports, and the list of those who have not answered."""

import importlib.util
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flask import abort, request, send_file

import gradpath
from gradpath_plugins.web.office.command import Command
from gradpath_plugins.web.office.desk import Desk
from gradpath_plugins.web.site import go_to, typed

_LIST = "not-answered.csv"
_REPORTS = [
    f"{whose}-report.{form}" for whose in ("public", "office") for form in ("html", "pdf", "xlsx")
]


def reports(desk: Desk) -> Any:
    if desk.dataset is None:
        return go_to("/office/")
    students = desk.dataset.students
    left = students.by_role("cohort").drop(students.not_yet_left).dropna().astype("str")
    cohorts = sorted(left.unique(), reverse=True)
    stated = desk.dataset.study.settings.outcome.class_sizes
    # A dot would be taken for a step in the key's path, and sizes by level are the study's to give.
    plain = [name for name in cohorts if "." not in name and not isinstance(stated.get(name), dict)]
    sizes = {name: str(stated.get(name, "")) for name in plain}
    is_posted = desk.accepts()
    if is_posted and typed("action") == "sizes":
        commands = list(_changed_sizes(desk, sizes))
        if not desk.problems:
            return desk.start("settings", commands)
    elif is_posted:
        return desk.start("report", [_command(desk, cohorts)])
    name, file = _made(desk)
    return desk.page(
        "reports",
        made=name if file else None,
        saved_as=_saved_as(desk, name),
        is_empty=name == _LIST and len(desk.jobs.printed("out").splitlines()) < 2,
        notes=desk.plain(desk.jobs.printed("err")) if file and name != _LIST else [],
        cohorts=cohorts,
        classes=[(cohort, cohort) for cohort in cohorts],
        sizes=sizes,
        has_pdf=bool(importlib.util.find_spec("typst")),
        has_questions=bool(desk.snapshot and desk.snapshot.questions),
    )


def download(desk: Desk) -> Any:
    name, file = _made(desk)
    if file is None or request.args.get("file") != name:
        return go_to("/office/reports?done=gone")
    # Without the mark, Excel takes UTF-8 for the system's code page.
    content = "\ufeff".encode() * (name == _LIST) + file.read_bytes()
    return send_file(io.BytesIO(content), as_attachment=True, download_name=_saved_as(desk, name))


def _saved_as(desk: Desk, name: str) -> str:
    """A download's name in the reader's language."""
    stem, dot, suffix = name.partition(".")
    return desk.site.templates.catalog.gettext(stem) + dot + suffix


def _command(desk: Desk, cohorts: list[str]) -> Command:
    """The command that makes the file which the form asks for."""
    name = typed("file")
    cohort = typed("cohort" if name == _LIST else f"{name.partition('-')[0]}-class")
    if name not in (_LIST, *_REPORTS) or cohort not in ("", *cohorts):
        abort(400)
    options: list[tuple[str, str | None]] = [("--cohort", cohort)] if cohort else []
    if name == _LIST:
        return Command("survey", options=[("--format", "csv"), *options])
    if name.startswith("public"):
        options += [("--public", None), *[("--afresh", None)] * ("afresh" in request.form)]
    return Command("report", [str(desk.jobs.output / name)], options)


def _changed_sizes(desk: Desk, sizes: dict[str, str]) -> Iterator[Command]:
    for number, (cohort, present) in enumerate(sizes.items()):
        size = typed(f"size-{number}").replace(",", "")
        if not re.fullmatch(r"([1-9][0-9]{0,6})?", size):
            desk.problems[f"size-{number}"] = "no size"
        elif size != present:
            yield Command("study set", [f"outcome.class_sizes.{cohort}", size])


def _made(desk: Desk) -> tuple[str, Path | None]:
    """The name of what the last job made, and its file while that is kept."""
    if not (desk.job and desk.job.task == "report" and desk.job.status == 0 and desk.job.typed):
        return "", None
    name = desk.job.typed["file"][0].strip()
    file = desk.jobs.output / ("out" if name == _LIST else name)
    return name, file if file.is_file() else None


@gradpath.hookimpl
def gradpath_pages() -> dict[str, gradpath.Page]:
    return {
        "office-reports": gradpath.Page("office", "/reports", reports, takes_forms=True, under="/"),
        "office-download": gradpath.Page("office", "/download", download, under="/"),
    }
