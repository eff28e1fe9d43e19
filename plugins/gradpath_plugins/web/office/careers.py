"""The page that corrects the lines of work: one programme's, or one line in every programme."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from flask import abort, request

import gradpath
from gradpath_plugins.web.office.command import Command
from gradpath_plugins.web.office.desk import Desk
from gradpath_plugins.web.site import go_to, typed


def careers(desk: Desk) -> Any:
    if not (desk.snapshot and desk.dataset):
        return go_to("/office/")
    stated, rows = desk.dataset.study.settings, desk.snapshot.careers
    programmes, struck = desk.snapshot.programmes, stated.careers.struck
    rows = [row for row in rows if not programmes or row["group"] in [*programmes, ""]]
    path, programme = request.args.get("path", ""), request.args.get("programme", "")
    lines = {row["path"] for row in rows} | set(struck)
    path, programme = path * (path in lines), programme * (programme in programmes)
    where = [row["group"] for row in rows if row["path"] == path and row["group"]]
    where = sorted({*where, *struck.get(path, [])})
    if desk.accepts():
        onward = f"/office/careers?{urlencode({'programme': programme})}"
        if path:
            commands = list(_changes(desk, path, struck.get(path), where))
        else:
            offered = list(filter(None, map(str.strip, typed("paths").splitlines())))
            commands = [Command("careers offer", [programme or abort(400), *offered])]
        if not desk.problems:
            return desk.start("careers", commands, onward)
    if path:
        examples = [row["examples"] for row in rows if row["path"] == path and row["examples"]]
        values = {"line": path, "examples": examples[:1], "struck": struck.get(path)}
        return desk.page("career", programme=programme, where=where, lines=sorted(lines), **values)
    offered = stated.paths.get(gradpath.helpers.find_spelling(programme, stated.paths) or "", [])
    by_programme: dict[str, list[Any]] = {name: [] for name in programmes}
    for row in rows:
        by_programme.setdefault(row["group"], []).append(row)
    return desk.page(
        "careers", programme=programme, by_programme=by_programme, offered=offered, struck=struck
    )


def _changes(
    desk: Desk, path: str, struck: list[str] | None, where: list[str]
) -> Iterator[Command]:
    """The commands that bring a line of work to what the form says."""
    ticked = [name for name in where if name in request.form.getlist("programme")]
    wanted = {"keep": None, "strike": [], "some": ticked}.get(typed("use"), struck)
    if typed("use") == "some" and not ticked:
        desk.problems["use"] = "no programme"
    elif typed("use") == "keep" and set(ticked) - set(struck or ()):
        desk.problems["use"] = "two choices"
    if not typed("name"):
        desk.problems["name"] = "no name"
    if wanted != (struck and sorted(struck)):
        groups = [("--group", name) for name in wanted or ()]
        flag = "--keep" if wanted is None else "--strike"
        yield Command("careers set", [path], [(flag, None), *groups])
    if typed("name") not in (path, desk.site.templates.vocabulary.find(path)):  # As it was shown.
        yield Command("careers set", [path], [("--name", typed("name"))])


@gradpath.hookimpl
def gradpath_pages() -> dict[str, gradpath.Page]:
    page = gradpath.Page("office", "/careers", careers, takes_forms=True, under="/")
    return {"office-careers": page}
