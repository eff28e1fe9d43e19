"""The pages that ask the open questions, and that change an earlier answer."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from flask import abort, request

import gradpath
from gradpath_plugins.setup.questions import answers, topics
from gradpath_plugins.setup.questions.question import Item, Question
from gradpath_plugins.web import forms
from gradpath_plugins.web.office.command import Command
from gradpath_plugins.web.office.desk import Desk
from gradpath_plugins.web.office.evidence import evidence_on
from gradpath_plugins.web.office.messages import remote_titles
from gradpath_plugins.web.site import Row, go_to

_NUMBERS = {"leaves": range(1, 13), "year_ends": range(1, 13), "years_to_leave": range(9)}


@dataclass(frozen=True)
class Field:
    """One item of a question, as a form's field. Without `choices` it takes any words."""

    topic: str
    item: Item
    choices: Sequence[str]

    @property
    def key(self) -> str:
        return "answer-" + forms.digest(self.item.answer)[1:]


@dataclass(frozen=True)
class _WhoIs(answers.ByCommand):
    """The answer to "is this student someone seen before?"."""

    student: str

    def command(self, value: str) -> list[str]:
        return ["people", "set", self.student, "--is", value]


def questions(desk: Desk) -> Any:
    by_topic = open_fields(desk)
    topic = request.args.get("topic", "")
    topic = topic if topic in by_topic else next(iter(by_topic), "")
    fields, names = by_topic.get(topic, []), list(by_topic)
    following = names[names.index(topic) + 1 :][:1] if topic else []
    later = f"/office/questions?{urlencode({'topic': following[0]})}" if following else "/office/"
    if desk.accepts({"questions": forms.digest([field.key for field in fields])}):
        commands = list(_commands(desk, fields, is_settled=False))
        # What was put off is not asked again at once, and an answer may bring up new questions.
        onward = "/office/questions" if len(commands) == len(fields) else later
        return desk.start("answer", commands, onward)
    return desk.page(
        "questions",
        topic=topic,
        fields=_shown(desk, fields),
        topics=names,
        later=later,
        is_settled=False,
        has_data=bool(desk.dataset),
        fault=desk.plain(desk.snapshot.fault or "") if desk.snapshot else [],
    )


def earlier_answers(desk: Desk) -> Any:
    if desk.snapshot is None:
        return go_to("/office/questions")
    by_topic = _by_topic(desk, desk.snapshot.settled)
    fields = by_topic.get(topic := request.args.get("topic", ""), [])
    if desk.accepts():
        commands = list(_commands(desk, fields, is_settled=True))
        return desk.start("answer", commands, "/office/answers")
    if fields:
        return desk.page("questions", topic=topic, fields=_shown(desk, fields), is_settled=True)
    return desk.page("answers", topics={t: _shown(desk, found) for t, found in by_topic.items()})


def open_fields(desk: Desk) -> dict[str, list[Field]]:
    """The open questions' fields by topic, most important first."""
    return _by_topic(desk, desk.snapshot.questions if desk.snapshot else [])


def _commands(desk: Desk, fields: list[Field], is_settled: bool) -> Iterator[Command]:
    """The command of each answer that was given, or of each that was changed."""
    for field in fields:
        value = request.form.get(field.key, "")
        value = value if field.choices else value.strip()
        if not value or (is_settled and value == field.item.proposal):
            continue
        if field.choices and value not in field.choices:
            abort(400)
        command = Command.of_answer(field.item.answer.command(value))
        if isinstance(field.item.answer, _WhoIs):
            command = replace(command, options=[*command.options, ("--by", desk.account.name)])
        yield command


def _by_topic(desk: Desk, found: list[Question]) -> dict[str, list[Field]]:
    by_topic: dict[str, dict[str, Field]] = {}
    for question in found:
        for field in _fields(desk, question):
            by_topic.setdefault(field.topic, {}).setdefault(field.key, field)
    return {topic: list(fields.values()) for topic, fields in by_topic.items()}


def _fields(desk: Desk, question: Question) -> Iterator[Field]:
    topic = question.topic
    for item in question.items:
        if isinstance(item.answer, answers.ByCommand):
            yield from _fields_of_command(desk, shlex.split(item.answer.line)[1:])
            continue
        choices = list(item.choices or topic.choices or map(str, _NUMBERS.get(topic.name, ())))
        if topic.name in ("current", "current_cohort"):  # Any other answer is a rule, not a word.
            choices = [item.proposal or gradpath.helpers.BY_THE_CALENDAR]
        if choices and item.proposal and item.proposal not in choices:
            choices.insert(0, item.proposal)
        if choices or topic is not topics.OUTCOME:  # With no column to pick, a file is missing.
            yield Field(topic.name, item, list(dict.fromkeys(choices)))


def _fields_of_command(desk: Desk, words: list[str]) -> Iterator[Field]:
    """The fields for a question that gives only its command, with the choices in its last word."""
    if words[0] == "people" and desk.dataset:
        for doubt in desk.ledger.doubts(desk.dataset):
            others = [other.partition(",")[0] for other in doubt["may_be"].split("; ")]
            who = ", ".join(filter(None, [doubt["id"], doubt["name"], doubt["email"]]))
            item = Item(f"{who} → {doubt['may_be']}", None, _WhoIs("", doubt["id"]))
            yield Field("people", item, [*(others if len(others) > 1 else ["same"]), topics.NEW])
    elif words[:2] == ["files", "set"] and words[-2] == "--opt-outs":
        item = Item("", None, answers.FileKey(tuple(words[2:-2]), "opt_outs"))
        choices = words[-1].split("|")
        yield Field(topics.OPT_OUTS.name if len(choices) > 1 else "unmatched", item, choices)


def _shown(desk: Desk, fields: list[Field]) -> list[Row]:
    rows, remote = [], remote_titles(desk.study)
    for field in fields:
        row = evidence_on(field.item, desk.snapshot or abort(404))
        for key in ("name", "file"):
            row[key] = "" if any(title in (row[key] or "") for title in remote) else row[key]
        row["why"] = desk.plain(field.item.subject) if field.topic == topics.UNREAD.name else []
        rows.append(
            row | {"key": field.key, "choices": field.choices, "proposal": field.item.proposal}
        )
    return rows


@gradpath.hookimpl
def gradpath_pages() -> dict[str, gradpath.Page]:
    return {
        f"office-{name}": gradpath.Page("office", f"/{name}", view, takes_forms=True, under="/")
        for name, view in {"questions": questions, "answers": earlier_answers}.items()
    }
