"""Showing and asking the open questions at a terminal."""

import sys
from collections.abc import Sequence
from pathlib import Path

import typer

import gradpath
from gradpath import cli
from gradpath_plugins.languages.header_labels import label_of
from gradpath_plugins.setup.draft import Draft
from gradpath_plugins.setup.editing import StudyEditor, name_under
from gradpath_plugins.setup.questions import topics
from gradpath_plugins.setup.questions.answers import ByCommand, ColumnKey, KindOf, RoleOf
from gradpath_plugins.setup.questions.listing import open_questions
from gradpath_plugins.setup.questions.on_data import unsure_inputs
from gradpath_plugins.setup.questions.question import Item, Question, Topic

_LATER, _NO_CAREER, _ADVERSE = "decide later", "something else", "a bad outcome"
_MOST_ASKED = 20
_IN_FULL = {
    "input": "their studies or activities: learn from it",
    "protected": "who they are: only check that forecasts are fair",
    "ignored": "of no use here",
    "class": "the whole class, with those who did not answer",
    "respondents": "only those who answered",
    "placed": "only those who were placed",
    "no": "leave it out",
}


def can_ask() -> bool:
    return sys.stdin.isatty()


def show_questions(questions: list[Question]) -> None:
    """Print each question with its proposals, what waits for it and the command that answers it."""
    for number, question in enumerate(questions, 1):
        print(cli.printable(f"\n{number}. {question.topic.text}"))
        _show_items(question)
        print(cli.printable(f"   Until then, this waits: {question.topic.stops}."))
        lead = (
            ""
            if question.row["proposal"]
            else f"With your answer for {question.topic.placeholder}: "
        )
        print(cli.printable(f"   {lead}{question.row['command']}"))


def ask_questions(draft: Draft, topics_asked: Sequence[Topic] = ()) -> None:
    """Ask each open question once, and save the answers to each before the next."""
    asked: set[object] = set()
    while question := _next_question(draft, asked, topics_asked):
        asked |= {(question.topic, item.answer) for item in question.items}
        before = draft.study.text
        try:
            _ask(draft, question)
            draft.save()
        except gradpath.GradpathError as error:
            cli.note(f"That answer was not kept. {error}")
            draft.study = StudyEditor(before)


def ask_about_inputs(dataset: gradpath.Dataset, db: Path | None) -> gradpath.Dataset | None:
    """Ask about the doubtful inputs, and give the data back unless an answer has outdated it."""
    if not any(unsure_inputs(dataset)):
        return dataset
    draft = Draft(dataset.study.path, db, dataset=dataset)
    ask_questions(draft, [topics.UNSURE_INPUT])
    return dataset if draft.study.text == dataset.study.text else None


def doubt_on_inputs(dataset: gradpath.Dataset) -> str:
    """A remark on the columns that are inputs only because the study lists none, if any are."""
    names = ", ".join(repr(getattr(item.answer, "column", "")) for item in unsure_inputs(dataset))
    return names and (
        f"the study lists no inputs, so the model learns from {names} too. "
        "`gradpath questions` asks whether it should."
    )


def _next_question(draft: Draft, asked: set[object], wanted: Sequence[Topic]) -> Question | None:
    for question in open_questions(draft):
        items = [item for item in question.items if (question.topic, item.answer) not in asked]
        items = [item for item in items if not isinstance(item.answer, ByCommand)]
        if items and (not wanted or question.topic in wanted):
            return Question(question.topic, items)
    return None


def _ask(draft: Draft, question: Question) -> None:
    print(cli.printable(f"\n{question.topic.text}"))
    items, proposed = question.items, [item for item in question.items if item.proposal]
    if len(proposed) > 1 or len(items) > _MOST_ASKED:
        _show_items(question)
        take, each = "take the proposals", "go through them one by one"
        picked = _choose([take] * bool(proposed) + [each, _LATER])
        for item in proposed if picked == take else ():
            item.answer.give(draft, str(item.proposal))
        items = [item for item in items if picked == each or (picked == take and not item.proposal)]
    for item in items:
        if item.subject:
            print(cli.printable(f"\n{item.subject}"))
        if (value := _answer_to(item, question.topic)) != _LATER:
            _give(draft, item, value)


def _answer_to(item: Item, topic: Topic) -> str:
    choices = list(
        dict.fromkeys([*filter(None, [item.proposal]), *(item.choices or topic.choices)])
    )
    if not (item.choices or topic.choices):
        another = "another answer"
        picked = _choose([*choices, another, _LATER], item.proposal) if choices else another
        if picked == another:
            return (
                str(
                    typer.prompt(
                        "Your answer (or nothing, to decide later)", "", show_default=False
                    )
                )
                or _LATER
            )
        return picked
    extra = [_NO_CAREER, _ADVERSE] * (topic == topics.KIND)
    return _choose([*choices, *extra, _LATER], item.proposal)


def _give(draft: Draft, item: Item, value: str) -> None:
    answer = item.answer
    if isinstance(answer, KindOf) and value == _NO_CAREER:
        label = typer.prompt("How should a letter name it, as in 'finishing on time'?")
        draft.study.table("outcome", "labels")[answer.wording] = label
    elif isinstance(answer, KindOf) and value == _ADVERSE:
        name_under(draft.study.table("outcome"), "adverse", answer.wording)
    else:
        answer.give(draft, value)
    if isinstance(answer, RoleOf) and value == "input":
        words = "What should a letter call it? (- keeps it out of letters)"
        if (label := typer.prompt(words, label_of(answer.column) or "-")) != "-":
            ColumnKey(answer.column, "label").give(draft, label)


def _choose(choices: list[str], proposal: str | None = None) -> str:
    """The choice that is picked by its number. Enter alone picks the last."""
    for number, choice in enumerate(choices, 1):
        print(
            cli.printable(
                f"  {number}. {_IN_FULL.get(choice, choice)}" + " (proposed)" * (choice == proposal)
            )
        )
    while not 1 <= (picked := typer.prompt("Which", len(choices), type=int)) <= len(choices):
        print(f"Give a number from 1 to {len(choices)}.")
    return choices[int(picked) - 1]


def _show_items(question: Question) -> None:
    shown = [item for n, item in enumerate(question.items) if item.proposal or n < _MOST_ASKED]
    for item in shown:
        parts = filter(None, [item.subject, item.proposal and f"proposed: {item.proposal}"])
        if said := "; ".join(parts):
            print(cli.printable(f"   - {said}"))
    if more := len(question.items) - len(shown):
        print(f"   - and {more:,} more")
