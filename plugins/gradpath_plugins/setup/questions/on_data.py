"""The questions on a study's data, which arise however the study was written."""

import re
from collections.abc import Iterator

import pandas as pd

import gradpath
from gradpath.helpers import find_spelling, is_among, plain_words
from gradpath_plugins.setup.editing import StudyEditor
from gradpath_plugins.setup.questions import answers, topics
from gradpath_plugins.setup.questions.on_files import examples
from gradpath_plugins.setup.questions.question import Item, Question, Topic
from gradpath_plugins.setup.recognisers.outcome_column import kind_of
from gradpath_plugins.setup.studies import meaning_of
from gradpath_plugins.setup.vocabulary import setup_words

_ALIKE = 85


def questions_on_data(
    dataset: gradpath.Dataset, study: StudyEditor, renamed: dict[str, list[str]]
) -> list[Question]:
    """`renamed` gives the names that a programme's students had at earlier runs."""
    found = {
        topics.KIND: _wordings(dataset, study),
        topics.COVERAGE: _coverage(dataset, study),
        topics.STANDARD: _standard(dataset),
        topics.CURRENT_COHORT: _current(dataset),
        topics.MAY_CONTACT: _unclear_wishes(dataset),
        topics.PROGRAMME: _programmes(dataset, renamed),
        topics.BETTER_MARKS: _marks(dataset),
        topics.PAY_UNIT: _pay_unit(dataset),
        topics.UNSURE_INPUT: unsure_inputs(dataset),
        topics.UNDECIDED: _undecided(dataset),
    }
    return [
        Question(topic, items) for topic, unsettled in found.items() if (items := list(unsettled))
    ]


def question_on(hold: gradpath.Hold) -> Question:
    text, count = f"{hold.reason[0].upper()}{hold.reason[1:]}.", len(hold.students)
    stops = f"sending to {count:,} student{'s' * (count != 1)}" if count else "letters to them"
    answer = answers.Setting(hold.key) if hold.key else answers.ByCommand(hold.command)
    topic = Topic(hold.key or "hold", topics.HOLD_RANK, text, stops, hold.command.split()[-1])
    return Question(topic, [Item("", hold.proposal, answer)])


def outcome_rows(dataset: gradpath.Dataset, study: StudyEditor) -> list[dict[str, object]]:
    """Each wording with its count and its kind. One that is not sure has the proposed kind."""
    spec, rows = dataset.study.settings.outcome, []
    headers = [
        str(section.keys["column"]) for section in study.sections() if section.keys.get("column")
    ]
    for wording in dataset.students.wordings:
        is_meant = wording.kind or find_spelling(wording.text, [*spec.labels, *spec.adverse])
        is_sure = wording.is_settled and bool(is_meant or spec.grades)
        proposals = (kind_of(wording.text, header)[0] for header in headers)
        kind = wording.kind if is_sure else next(filter(None, proposals), None)
        rows.append({"wording": wording.text, "rows": wording.rows, "kind": kind, "sure": is_sure})
    return rows


def _wordings(dataset: gradpath.Dataset, study: StudyEditor) -> Iterator[Item]:
    stated = {wording.text: wording.kind for wording in dataset.students.wordings}
    for row in (row for row in outcome_rows(dataset, study) if not row["sure"]):
        text, kind = str(row["wording"]), row["kind"]
        was = f", which the study has as {stated[text]}" if stated[text] else ""
        yield Item(
            f"{text!r} ({row['rows']:,}{was})", str(kind) if kind else None, answers.KindOf(text)
        )


def _coverage(dataset: gradpath.Dataset, study: StudyEditor) -> Iterator[Item]:
    students, usual = dataset.students, dataset.study.settings.outcome.covers
    files = [
        section.title
        for section in study.sections()
        if section.keys.get("covers", usual or ("unknown" if section.keys.get("separate") else ""))
        == "unknown"
        if section.name != "students"
    ]
    left, spec = students.surveyed, dataset.study.settings.outcome
    silent = students.by_role("outcome")[left.difference(students.unsettled)].isna().sum()
    proposal = "class" if silent > 0.01 * len(left) else "respondents"
    # A register in which everyone answered may lack the rest. It matters to a rate over them all.
    if not (usual or spec.surveys) and proposal != "class" and _is_rate_over_all(dataset):
        files, proposal = [section.title for section in study.sections()[:1]], "class"
    if not files or not any(row["kind"] for row in outcome_rows(dataset, study)):
        return
    kinds = {row["kind"] for row in outcome_rows(dataset, study)}
    proposal = proposal if kinds & {"seeking", "not seeking"} else "placed"
    yield Item(", ".join(files), proposal, answers.FileKey(tuple(files), "covers"))


def _is_rate_over_all(dataset: gradpath.Dataset) -> bool:
    name = dataset.study.settings.model.options.get("rates", {}).get("standard")
    is_installed = name in dataset.plugins.names("standard")
    return is_installed and getattr(dataset.plugins.get("standard", name), "counts_unknown", False)


def _standard(dataset: gradpath.Dataset) -> Iterator[Item]:
    settings = dataset.study.settings
    if settings.model.options.get("rates", {}).get("standard") == "unknown":
        usual = gradpath.lexicon().of(settings.study.language).values("setup.standard")
        installed = dataset.plugins.names("standard")
        proposal = next((name for name in usual if name in installed), None)
        yield Item("", proposal, answers.Setting("standard"), installed)


def _current(dataset: gradpath.Dataset) -> Iterator[Item]:
    students = dataset.students
    if dataset.question is None or not students.with_role("cohort"):
        return
    cohorts, setting = students.roster["cohort"], answers.Setting("current_cohort")
    listed = cohorts.drop(students.separate)
    names = list(listed.drop_duplicates().sort_values())
    answered = cohorts[students.by_role("outcome").notna()]
    later = [name for name in names if answered.empty or (answered < name).all()]
    if proposed := later or names * bool(len(students.separate)):
        subject = (
            f"{listed.isin(proposed).sum():,} people in {dataset.study.settings.students.path}"
        )
        yield Item(subject, ", ".join(proposed), setting)


def _unclear_wishes(dataset: gradpath.Dataset) -> Iterator[Item]:
    current = set(dataset.students.current)
    for unclear in dataset.opt_outs.unclear:
        if count := len(unclear.students & current):
            table = None if unclear.table == "students" else unclear.table
            place, value = f" in {table}" * bool(table), unclear.value
            yield Item(
                f"{unclear.column!r}{place} is {repr(value) if value else 'empty'} ({count:,})",
                {True: "yes", False: "no", None: None}[unclear.may_contact],
                answers.MayContact(unclear.column, value, table),
            )


def programmes_without_graduates(dataset: gradpath.Dataset) -> tuple[pd.Series, list[str]]:
    """Students' counts in programmes with no graduates, and the programmes with no students."""
    students = dataset.students
    groups = students.roster["group"].astype("str").replace("", None)
    past, now = groups[students.surveyed].dropna(), groups[students.not_yet_left].dropna()
    unmatched = now[~is_among(now, past) & (len(past) > 0)].value_counts()
    return unmatched, list(past[~is_among(past, now)].value_counts().index)


def _programmes(dataset: gradpath.Dataset, renamed: dict[str, list[str]]) -> Iterator[Item]:
    unmatched, former = programmes_without_graduates(dataset)
    for name, count in unmatched.items():
        if not find_spelling(str(name), dataset.study.settings.programmes):
            nearest = _likest(str(name), former)
            for old in [old for old in renamed.get(str(name), []) if old in former][:1]:
                nearest = [(old, True), *(pair for pair in nearest if pair[0] != old)]
            proposal = next((other for other, is_alike in nearest if is_alike), topics.NEW)
            choices = [*(other for other, _ in nearest), topics.NEW]
            yield Item(f"{name!r} ({count:,})", proposal, answers.FormerName(str(name)), choices)


def _likest(name: str, others: list[str]) -> list[tuple[str, bool]]:
    """The five names that are most like this one, each with whether it may be the same subject."""
    from rapidfuzz import fuzz

    degrees = gradpath.lexicon().words("degrees.levels")

    def subject(text: str) -> str:
        return setup_words("programme_filler").removed_from(degrees.removed_from(text))

    def likeness(other: str) -> float:
        shorter, longer = sorted((subject(name), subject(other)), key=len)
        levels = [set(degrees.regex.findall(plain_words(text))) for text in (name, other)]
        if all(levels) and levels[0] != levels[1]:
            return 0
        are_initials = len(shorter) > 1 and shorter == "".join(word[0] for word in longer.split())
        # "Mech Eng" is Mechanical Engineering, but "Biochemistry" is no slip for Chemistry.
        is_short = bool(shorter) and re.fullmatch(
            r"\w* ".join(map(re.escape, shorter.split())) + r"\w*", longer
        )
        return (
            100
            if are_initials or is_short
            else fuzz.token_sort_ratio(shorter, longer) * (shorter[:2] == longer[:2] or 0.8)
        )

    scored = sorted(((likeness(other), other) for other in others), key=lambda pair: -pair[0])
    return [(other, score >= _ALIKE) for score, other in scored[:5]]


def _marks(dataset: gradpath.Dataset) -> Iterator[Item]:
    """An item for each column of marks in which lower may be better.

    Marks that start at 1 and end by 6 are counted from the best in several countries.
    """
    students = dataset.students
    for name, column in students.columns.items():
        values = students.frame[name]
        if column.source != "students" or column.role != "input" or column.improve:
            continue
        if values.dtype.kind != "f" or meaning_of(name, values) != "marks":
            continue
        if values.min() >= 1 and values.max() <= 6 and values.median() < 2.6:
            subject = f"{name!r}, from {values.min():g} to {values.max():g}"
            yield Item(subject, "lower", answers.ColumnKey(name, "improve"))


def _pay_unit(dataset: gradpath.Dataset) -> Iterator[Item]:
    students = dataset.students
    for name in students.with_role("salary"):
        pay = students.frame[name]
        if pay.dtype.kind == "f" and pay.count() and not dataset.study.settings.outcome.salary_unit:
            yield Item(f"The median is {pay.median():,.0f}.", None, answers.Setting("salary_unit"))


def unsure_inputs(dataset: gradpath.Dataset) -> Iterator[Item]:
    """The columns that are inputs only since the study lists none, and are not plainly studies."""
    students, settings = dataset.students, dataset.study.settings
    named = [*settings.columns, *settings.students.keep]
    named += filter(None, [students.group_column, students.school_column, students.level_column])
    for name in students.with_role("input") if settings.students.inputs is None else ():
        values, is_in_register = students.frame[name], students.columns[name].source == "students"
        if is_in_register and not find_spelling(name, named) and not meaning_of(name, values):
            yield Item(
                f"{name!r} ({examples(values.dropna().astype('str'))})", None, answers.RoleOf(name)
            )


def _undecided(dataset: gradpath.Dataset) -> Iterator[Item]:
    students = dataset.students
    elsewhere = [
        name
        for account in dataset.accounts
        if account.table != "students"
        for name in account.headers
    ]
    for name in students.with_role("undecided"):
        table = "students" if name in elsewhere else None
        if students.frame[name].count():
            yield Item(
                f"{name!r} ({examples(students.frame[name])})",
                None,
                answers.RoleOf(name, table),
            )
