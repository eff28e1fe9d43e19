"""The recogniser of a table with a row for each person: which column has which role.

A role is sure if a language pack accounts for the whole header, the values agree, and no other
column competes. A keyword in the header, or the values alone, make only a proposal.
"""

from collections.abc import Iterator
from typing import Any

import pandas as pd

import gradpath
from gradpath import Export, Reading
from gradpath.helpers import identifier_sign, sensitive_topic
from gradpath_plugins.setup.cohorts import cohorts_in_order, years_in
from gradpath_plugins.setup.recognisers.choosing import Chooser, is_row_number
from gradpath_plugins.setup.recognisers.details import find_details
from gradpath_plugins.setup.recognisers.outcome_column import find_outcome
from gradpath_plugins.setup.recognisers.survey_questions import find_survey_questions
from gradpath_plugins.setup.studies import are_fields, share_of_subjects
from gradpath_plugins.setup.vocabulary import setup_words


class People:
    """The recogniser that gives roles to the columns of a table with a row for each person."""

    def recognise(self, export: Export) -> Iterator[Reading]:
        if export.link:
            return
        chooser = Chooser(export)
        chooser.settle("outcome", *find_outcome(export, chooser.free))
        _find_id(chooser)
        _find_name(chooser)
        _find_email(chooser)
        _find_cohort(chooser)
        if outcome := chooser.column("outcome"):
            find_details(chooser, outcome)
            _find_count(chooser)
        _find_programme(chooser)
        _find_preferences(chooser)
        if outcome:
            find_survey_questions(chooser, outcome)
        yield Reading(roles=chooser.sure)
        yield Reading(roles=chooser.proposed, sure=False)


def _find_id(chooser: Chooser) -> None:
    cells = chooser.export.text

    def could_be(name: str) -> bool:
        filled = cells[name][cells[name] != ""]
        # A spreadsheet may have rounded the ids. Naming the column lets the run say so.
        is_rounded = filled.head(1_000).str.contains(r"\dE\+\d").any()
        return bool(
            len(filled) > len(cells) / 2 and (filled.nunique() > len(filled) / 4 or is_rounded)
        )

    numbered = {name: is_row_number(cells[name]) for name in chooser.named("serial", could_be)}
    serials = sorted(numbered, key=numbered.__getitem__)
    # An id that is a passport's or a phone's number would be printed in every list.
    unnamed = [
        name
        for name in chooser.free[:1]
        if name == cells.columns[0] and _run_in_series(cells[name])
        if not identifier_sign(name, pd.Series(["a", "b", "c"]))
        if not sensitive_topic(name, cells[name])
    ]
    chooser.settle("id", next(iter([*chooser.named("id", could_be), *serials, *unnamed]), None))


def _run_in_series(cells: pd.Series) -> bool:
    """Whether a column's codes mostly follow one another, as ids do and postcodes do not."""
    if is_row_number(cells) or cells.nunique() < 0.9 * len(cells):
        return False
    numbers = pd.to_numeric(cells.str.extract(r"^[A-Za-z/-]{0,4}(\d+)$")[0]).sort_values()
    return bool(numbers.notna().all() and (numbers.diff() == 1).mean() > 0.5)


def _find_name(chooser: Chooser) -> None:
    cells = chooser.export.text

    def is_words(name: str) -> bool:
        return bool(cells[name].head(1_000).str.contains(r"\d").mean() < 0.5)

    given, family = (chooser.named(key, is_words)[:1] for key in ("given_name", "family_name"))
    whole = [name for name in chooser.named("name") if name not in (*given, *family)][:1]
    parts = whole or given + family
    if whole and bool(given) != bool(family):  # Beside one part, "Name" may be the other.
        is_one_word = cells[whole[0]].str.contains(r"[ ,]").mean() < 0.5
        parts = (given + whole if given else whole + family) if is_one_word else whole
    chooser.settle("name", parts[0] if len(parts) == 1 else parts)


def _find_email(chooser: Chooser) -> None:
    """Choose the column of students' mail addresses, the university's before private ones."""
    cells = chooser.export.text
    found = [
        name
        for name in chooser.free
        if cells[name].str.contains("@", regex=False).any()
        and cells[name].nunique() >= 0.5 * (cells[name] != "").sum() > 0
        and identifier_sign(name, cells[name]) == "mail addresses"
        and not sensitive_topic(name, cells[name])
        and not setup_words("not_their_own").occurs_in(name)
    ]
    chooser.settle("email", min(found, key=setup_words("private_address").occurs_in, default=None))


def _find_cohort(chooser: Chooser) -> None:
    export = chooser.export

    def is_plain(name: str) -> bool:
        return bool(cohorts_in_order(export.text[name]))

    def has_years(name: str) -> bool:
        return bool((years_in(export, name) != "").mean() > 0.8)

    def is_plain_or_dates(name: str) -> bool:
        return is_plain(name) or (export.typed[name].dtype.kind == "M" and has_years(name))

    def may_be(name: str) -> bool:
        header = chooser.headers[name]
        is_named = bool(header.whole & {"leaving", "cohort"})
        return (is_plain(name) or (is_named and has_years(name))) and not chooser.is_sensitive(name)

    named = chooser.named("leaving", is_plain_or_dates) or chooser.named("cohort", is_plain)
    if len(named) == 1:
        chooser.settle("cohort", named[0])
    others = [*chooser.named("leaving", may_be), *chooser.named("cohort", may_be)]
    chooser.settle(
        "cohort", next(iter([*named, *others, *chooser.hinted("cohort", may_be)]), None), False
    )


def _find_count(chooser: Chooser) -> None:
    typed = chooser.export.typed
    id_column: str | None = chooser.column("id")
    has_ids = id_column and not is_row_number(chooser.export.text[id_column])
    if not (has_ids or chooser.column("name") or chooser.column("email")):
        chooser.choose(
            "count",
            lambda name: (
                typed[name].dtype.kind == "f"
                and bool(((typed[name] % 1 == 0) & (typed[name] >= 0)).mean() > 0.95)
                and not is_row_number(chooser.export.text[name])
            ),
        )


def _find_programme(chooser: Chooser) -> None:
    """Choose the columns of the programme, the school and the level.

    Where there is no programme, a school will do for one.
    """
    typed, degrees = chooser.export.typed, gradpath.lexicon().words("degrees.levels")

    def groups_people(name: str, least_filled: float = 0.8) -> bool:
        values = typed[name]
        return (
            isinstance(values.dtype, pd.CategoricalDtype)
            and values.notna().mean() >= least_filled
            and values.nunique() <= max(0.9 * values.count(), 30)
            and not chooser.is_sensitive(name)
        )

    def are_levels(name: str) -> bool:
        is_few = groups_people(name, 0.3) and typed[name].nunique() <= 12
        return is_few and chooser.share(name, degrees.occurs_in) > 0.6

    def are_subjects(name: str) -> bool:
        return groups_people(name) and share_of_subjects(typed[name].cat.categories) > 0.5

    chooser.choose("level", are_levels)
    named = chooser.named("group", groups_people)
    for narrower in (lambda name: "school" not in chooser.headers[name].whole, are_subjects):
        named = list(filter(narrower, named)) or named
    chooser.settle("group", next(iter(named), None), len(named) == 1)
    unnamed = [
        name
        for name in chooser.about_the_person
        if are_subjects(name) and are_fields(typed[name]) and typed[name].nunique() > 1
    ]
    for found in (
        chooser.hinted("group", groups_people),
        chooser.named("school", groups_people),
        unnamed,
    ):
        chooser.settle("group", max(found, key=lambda n: typed[n].nunique(), default=None), False)
    outcome = chooser.column("outcome")
    # In a list of those who went on to study, the school is the one that they went to.
    if not outcome or {
        gradpath.read_kind(t).kind for t in typed[outcome].dropna().astype("str").unique()
    } != {"study"}:
        chooser.choose("school", groups_people)


def _find_preferences(chooser: Chooser) -> None:
    categories = [name for name in chooser.export.columns_of("O") if not chooser.is_sensitive(name)]

    def are_people(name: str) -> bool:
        return name in categories and chooser.share(name, _is_code) < 0.5

    def are_titled(name: str) -> bool:
        is_titled = setup_words("personal_titles").matches
        return name in categories and chooser.share(name, is_titled) > 0.8 and are_people(name)

    def are_languages(name: str) -> bool:
        is_spoken = chooser.share(name, setup_words("languages").matches) > 0.9
        return is_spoken and not setup_words("of_origin_or_study").occurs_in(name)

    chooser.choose("adviser", are_people, are_titled)
    chooser.settle("language", next(iter(chooser.named("language", categories.__contains__)), None))
    chooser.choose("language", lambda name: name in categories and are_languages(name))
    chooser.settle("goal", next(iter(chooser.named("goal", categories.__contains__)), None))


def _is_code(text: str) -> bool:
    return "@" in text or sum(map(str.isdigit, text)) > 3


@gradpath.hookimpl
def gradpath_recognisers() -> dict[str, Any]:
    return {"people": People}
