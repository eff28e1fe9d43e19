"""The page that starts a run, and shows a few of its letters."""

from typing import Any

from flask import request

import gradpath
from gradpath_plugins.office.review.lists import select
from gradpath_plugins.web import forms
from gradpath_plugins.web.office.command import Command
from gradpath_plugins.web.office.desk import Desk
from gradpath_plugins.web.site import Row, go_to

_SHOWN = 3
_FLAGS = ("carry-over", "again")


def letters(desk: Desk) -> Any:
    if not (desk.snapshot and desk.dataset):
        return go_to("/office/")
    run = desk.run
    if desk.accepts({"written": forms.digest(run and run.id)}):
        flags = [(f"--{flag}", None) for flag in _FLAGS if flag in request.form]
        return desk.start("run", [Command("run", options=flags)])
    return desk.page(
        "letters",
        students=len(desk.dataset.students.current),
        has_questions=bool(desk.snapshot.questions),
        is_behind=desk.is_run_behind,
        run=run and _summary(desk, run),
    )


def _summary(desk: Desk, run: gradpath.StoredRun) -> Row:
    everyone = select(desk.ledger)
    sample = select(desk.ledger, sample=str(everyone.roll.last_event)).rows()
    written = [row for row in everyone.rows() if row["run"] and not row["opted_out"]]
    # The sample covers what letters say. Any others are of programmes that it lacks.
    others = {row["group"]: row for row in written} | {row["group"]: None for row in sample}
    shown = [*sample, *filter(None, others.values())][:_SHOWN]
    return {
        "finished": run.record["finished"],
        "letters": run.summary["letters"],
        "nothing_new": run.summary.get("nothing_new", 0),
        "statuses": everyone.counts("status"),
        "last_event": everyone.roll.last_event,
        "notices": desk.plain("\n".join(run.summary["notices"])),
        "sample": [
            row | {"parts": letter.parts, "language": letter.language or run.record["language"]}
            for row in shown
            for letter in run.letters(row["student"])
        ],
    }


@gradpath.hookimpl
def gradpath_pages() -> dict[str, gradpath.Page]:
    page = gradpath.Page("office", "/letters", letters, takes_forms=True, under="/")
    return {"office-letters": page}
