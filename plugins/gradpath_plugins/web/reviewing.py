"""The advisers' pages on one student: the letter, its editing, and the evidence behind it."""

from functools import partial
from typing import Any

from flask import request

import gradpath
from gradpath.helpers import RECORD
from gradpath_plugins.letters.explaining import explain_missing_steps, explain_standing, reason_of
from gradpath_plugins.office.casework import cases
from gradpath_plugins.office.outreach.artifacts import RISKS
from gradpath_plugins.office.review.lists import select
from gradpath_plugins.web import casework, forms
from gradpath_plugins.web.differences import differences
from gradpath_plugins.web.site import Row, base_of, go_to, typed
from gradpath_plugins.web.workplace import Workplace


def letter(place: Workplace) -> Any:
    # The status is read first, so the page never vouches for a hold or a text that it hides.
    ledger, status = place.ledger, place.student()
    student = status["student"]
    case = cases.case_of(ledger, student)
    state = {"status": status["status"], "hold notes": forms.digest(status["hold"])}
    if not forms.accepts(state | _text_of(status) | casework.state_of(case)):
        return _letter_page(place, status, case)
    try:
        onward, done = _decide(place, student)
    except gradpath.GradpathError as refusal:
        return _letter_page(place, status, case, str(refusal)), 409
    if not onward:
        return go_to(f"/advisers/students?{place.link(done='end')}")
    return _to_letter(place, onward, done)


def _decide(place: Workplace, student: str) -> tuple[str, str]:
    """Do what the button says. Return whose letter to show next, if any, and what was done."""
    ledger, action, note, onward = place.ledger, typed("action"), typed("note"), student
    if action in ("approve", "approve and go on"):
        seen = {student: request.form.get("hold", type=int)}
        approved = ledger.approve({student: typed("fingerprint") or None}, "", seen, note)
        if action == "approve and go on":
            onward, action = typed("following"), "approve last"
        action = action if approved else "lift hold"
    elif action == "hold":
        ledger.hold([student], note)
    elif action != "note":
        casework.act(ledger, student)
    elif note:
        ledger.note(student, note)
    else:
        action = ""
    return onward, action


def edit(place: Workplace) -> Any:
    problem = ""
    ledger, status = place.ledger, place.student()
    sentences, wordings = ledger.sentences(status["student"]), _wordings()
    if forms.accepts(_text_of(status)):
        if typed("action") == "undo":
            wordings = {sentence["number"]: sentence["written"] for sentence in sentences}
        try:
            changed = ledger.edit(status["student"], typed("fingerprint"), wordings)
        except gradpath.GradpathError as refusal:
            problem = str(refusal)
        else:
            return _to_letter(place, status["student"], "edit" if changed else "")
    # The numbers may now mean other sentences, so refused words are shown apart.
    present = {sentence["text"] for sentence in sentences}
    page = place.page(
        "edit",
        status=status,
        sentences=sentences,
        letter_language=status["language"] or place.site.language_of(status),
        problem=problem,
        unsaved=[text for text in wordings.values() if text and text not in present],
    )
    return page, 409 if problem else 200


def evidence(place: Workplace) -> Any:
    status, run = place.student(), place.ledger.run
    copy = place.ledger.sent_copy(status["student"], run)
    findings = copy["findings"] if copy else run.rows("findings", status["student"])
    return place.page("evidence", status=status, findings=findings)


def _text_of(status: Row) -> dict[str, str]:
    return {"text": forms.digest(status["fingerprint"])}


def _wordings() -> dict[int, str]:
    numbers = [key[5:] for key in request.form if key.startswith("text-") and key[5:].isdecimal()]
    return {int(n[:6]): "" if f"drop-{n}" in request.form else typed(f"text-{n}") for n in numbers}


def _to_letter(place: Workplace, student: str, done: str) -> Any:
    return go_to(f"/advisers/letter?{place.link(id=student, done=done)}")


def _letter_page(place: Workplace, status: Row, case: cases.Case, problem: str = "") -> str:
    ledger, student, run = place.ledger, status["student"], place.ledger.run
    copy = ledger.sent_copy(student, run)
    shown = copy["letter"] if copy else next(iter(run.letters(student)), None)
    findings = copy["findings"] if copy else run.rows("findings", student)
    sentences = [] if copy else ledger.sentences(student)
    before = ledger.earlier_letter(student) if status["status"] in ("draft", "held") else None
    chosen = select(ledger, **place.query)
    language = (shown and shown.language) or status["language"] or run.record["language"]
    return place.page(
        "letter",
        status=status,
        holds=ledger.holds(student),
        sent=copy and copy | {"letter": None},
        earlier=[
            row | {"letter": None}
            for row in ledger.sent_to(student)
            if row["letter"] and row != copy
        ],
        parts=shown.parts if shown else [],
        letter_language=language,
        reworded=_reworded(place.site.templates, findings, language),
        records=_records(ledger, status),
        changes=differences(before.undated_text, shown.undated_text) if before and shown else [],
        edits=[sentence for sentence in sentences if sentence["text"] != sentence["written"]],
        findings=[
            row | {"reason": reason_of(row), "is_intact": bool(shown and row["text"] in shown.text)}
            for row in findings
        ],
        **_standing(run, status, copy),
        requests=case.requests,
        step=case.step,
        events=ledger.events(student),
        around=chosen.around(status["person"]) | {"total": len(chosen)},
        problem=problem,
        note=typed("note"),
    )


def _reworded(templates: gradpath.Templates, findings: list[Row], language: str) -> list[Row]:
    """What a letter in another language says, in the adviser's where that can be done."""
    if base_of(language) == base_of(templates.language):
        return []
    return [
        {"text": row["text"], "reworded": templates.reworded(row["template"], row["values"])}
        for row in findings
        if row["text"]
    ]


def _records(ledger: gradpath.Ledger, status: Row) -> Row:
    """The record that the student is `shown`, and the `latest` run's if that differs."""
    student, released = status["student"], ledger.released(status["student"])
    shown = released and released.record
    latest = (ledger.run.get(RECORD, student) or {}).get(student) if status["run"] else None
    return {"shown": shown, "latest": None if latest == shown else latest}


def _standing(run: gradpath.StoredRun, status: Row, copy: Row | None) -> Row:
    """The student's risk, and the sentences on their forecast that `why` prints."""
    student = status["student"]
    forecast = copy or next(iter(run.rows("forecasts", student)), {"probabilities": None})
    supported = bool((copy or status)["needs_support"])
    chances, sent = forecast["probabilities"], copy["findings"] if copy else ()
    lines = explain_standing(None if copy else run, student, chances, supported, sent)
    risk = (run.get(RISKS, student) or {}).get(student)
    return {
        "risk": risk,
        "standing": lines if copy or status["run"] else [],
        "why_no_forecast": not copy and status["run"] and run.why_no_forecasts(status["cohort"]),
        "steps_lacked": [] if copy else explain_missing_steps(run, student),
    }


@gradpath.hookimpl
def gradpath_pages() -> dict[str, gradpath.Page]:
    on_a_student = partial(gradpath.Page, "adviser", under="/students")
    return {
        "advisers-letter": on_a_student("/letter", letter, takes_forms=True),
        "advisers-edit": on_a_student("/edit", edit, takes_forms=True),
        "advisers-evidence": on_a_student("/evidence", evidence),
    }
