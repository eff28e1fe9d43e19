"""The advisers' pages."""

from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, abort, g, redirect, request, url_for

from gradpath_plugins.outreach import outreach_rows
from gradpath_plugins.review.desk import Desk

pages = Blueprint("adviser", __name__, url_prefix="/advisers")
STATUSES = ["draft", "approved", "held", "sent", "unknown"]
_PAGE = 50
# Paging by id and showing no total keep a page as quick with many letters as with few.
_LIST = f"""
    SELECT * FROM statuses WHERE run = ?1 AND student > ?2
    AND (?3 = '' OR instr(lower(student || ' ' || coalesce(name, '')), lower(?3)))
    AND (NOT ?4 OR needs_support) AND (?5 = '' OR status = ?5)
    ORDER BY student LIMIT {_PAGE + 1}"""


@pages.get("/")
def home() -> Any:
    query = {key: request.args.get(key, "").strip() for key in ("q", "status", "support")}
    after = request.args.get("after", "")
    rows = g.site.store.query(
        _LIST, g.site.run().id, after, query["q"], bool(query["support"]), query["status"]
    )
    more = urlencode(query | {"after": rows[_PAGE - 1]["student"]}) if len(rows) > _PAGE else None
    return g.site.page("students", rows=rows[:_PAGE], query=query, statuses=STATUSES, more=more)


@pages.route("/letter", methods=["GET", "POST"])
def letter() -> Any:
    """The id is in the query, since it may hold any character."""
    desk, student = Desk(g.site.run(), g.login.name), request.args.get("id", "")
    status = next(iter(desk.run.statuses(student)), None) or abort(404, "There is no such letter.")
    if request.method != "POST":
        return g.site.page(
            "letter",
            status=status,
            parts=desk.run.letter(student).parts,
            findings=desk.run.rows(
                "findings", student, "text, adviser, figure, group_size, evidence"
            ),
            events=desk.events(student),
        )
    action, note = request.form.get("action"), request.form.get("note", "").strip()
    if note:
        desk.note(student, note)
    if action == "hold":
        desk.hold([student])
    elif action == "approve":
        if request.form.get("fingerprint") != status["fingerprint"]:
            abort(409, "A new run has changed this letter. Go back, reload it and read it again.")
        desk.approve({student: status["fingerprint"]})
    return redirect(url_for("adviser.letter", id=student), 303)


@pages.get("/outreach")
def outreach() -> Any:
    rows, start = outreach_rows(g.site.run()), max(request.args.get("start", 0, int), 0)
    more = start + _PAGE if len(rows) > start + _PAGE else None
    return g.site.page("outreach", rows=rows[start : start + _PAGE], total=len(rows), more=more)
