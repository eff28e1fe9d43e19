"""Finding the columns beside an outcome: the job, the employer, the pay and the like."""

from functools import cache

import pandas as pd

import gradpath
from gradpath.helpers import says_no, says_yes
from gradpath_plugins.setup.recognisers.choosing import Chooser, Test
from gradpath_plugins.setup.recognisers.outcome_column import answers_in, kind_of
from gradpath_plugins.setup.vocabulary import setup_words

_ENOUGH_ROWS, _FEW_WORDS = 10, 8
_MANY = 0.4
_LEAST_SHARES = {"employer_names": 0.08, "job_titles": 0.25}


def find_details(chooser: Chooser, outcome: str) -> None:
    export = chooser.export
    answers, question = answers_in(export, outcome), export.wording(outcome)
    kinds = answers.map({text: kind_of(text, question)[0] for text in answers.unique()})
    kinds = kinds.reindex(export.text.index, fill_value="no answer")
    has_nothing = kinds.isin(["seeking", "not seeking", "no answer"])
    is_studying = (kinds == "study").to_numpy(bool)

    def is_afterwards(name: str) -> bool:
        """Whether a column is mostly empty for those with no job or course, if there are any."""
        filled = chooser.filled(name)
        is_told = min(has_nothing.sum(), (~has_nothing).sum()) >= _ENOUGH_ROWS
        return not is_told or bool(filled[has_nothing].mean() < filled[~has_nothing].mean() / 2)

    categories = export.columns_of("O")

    @cache
    def is_words(name: str) -> bool:
        return (
            name in categories
            and not _is_yes_or_no(export.text[name])
            and chooser.share(name, lambda text: any(map(str.isdigit, text))) < 0.5
            and not chooser.is_sensitive(name)
        )

    def agrees(role: str) -> Test:
        return lambda n: is_words(n) and (role in chooser.headers[n].whole or is_an_answer_to(n))

    def is_an_answer_to(name: str) -> bool:
        """Whether a column gives the detail that its header mentions.

        A long question may mention an employer, and then offer a few reasons to pick from.
        """
        is_short = len(export.wording(name).split()) <= _FEW_WORDS
        return is_afterwards(name) and (is_short or export.typed[name].nunique() > _ENOUGH_ROWS)

    def holds(key: str) -> Test:
        return lambda name: (
            is_words(name)
            and is_afterwards(name)
            and not chooser.headers[name].whole
            and chooser.filled(name).sum() >= _ENOUGH_ROWS
            and export.text[name][chooser.filled(name)].str.len().median() < 40
            and chooser.share(name, setup_words(key).occurs_in) >= _LEAST_SHARES[key]
        )

    def is_of_study(name: str) -> bool:
        of_rows = is_studying[chooser.filled(name).to_numpy()]
        return len(of_rows) > 0 and of_rows.mean() > 0.8 and is_words(name)

    def shows_of_study(fits: Test) -> Test:
        return lambda name: is_of_study(name) and chooser.share(name, fits) > _MANY

    _find_date(chooser)
    chooser.settle(
        "hours", next(iter(chooser.named("hours", lambda n: _are_hours(chooser, n))), None)
    )
    chooser.choose(
        "salary", lambda n: _is_pay(chooser, n), lambda n: _is_money(chooser, n), is_afterwards
    )
    chooser.choose("employer", agrees("employer"), holds("employer_names"), is_afterwards)
    # Where no other column gives the job, the occupation is the job.
    occupations = chooser.named("occupation", is_words)[:1]
    if set(chooser.named("job", is_words) + chooser.hinted("job", agrees("job"))) - set(
        occupations
    ):
        chooser.settle("occupation", next(iter(occupations), None))
    elif occupations:
        chooser.settle("job", occupations[0], is_afterwards(occupations[0]))
    chooser.choose("job", agrees("job"), holds("job_titles"), is_afterwards)
    chooser.choose("industry", agrees("industry"), sure=is_afterwards)
    for role, words in [("institution", "institutions"), ("degree", "levels")]:
        holds_such = shows_of_study(gradpath.lexicon().words(f"degrees.{words}").occurs_in)
        chooser.choose(role, holds_such, holds_such)
    chooser.settle("course", next(iter(chooser.named("group", is_of_study)), None))
    chooser.choose("course", agrees("course"), sure=is_of_study)
    for key in ("city", "region", "country"):  # The finest place tells a student most.
        for name in chooser.named(key, is_words)[:1]:
            chooser.settle("place", name, is_afterwards(name))
    chooser.choose("place", agrees("place"))
    chooser.choose(
        "hours", bool, lambda n: is_afterwards(n) and _are_hours(chooser, n), lambda _: False
    )


def _is_yes_or_no(cells: pd.Series) -> bool:
    distinct = cells[cells != ""].unique()
    return len(distinct) < 6 and any(map(says_yes, distinct))


def _are_hours(chooser: Chooser, name: str) -> bool:
    """Whether a column tells full-time work from part-time, in words or as a yes and a no."""
    known, cells = gradpath.lexicon(), chooser.export.text[name]
    hours = known.words("outcomes.part_time") | known.words("outcomes.full_time")
    distinct = cells[cells != ""].unique()
    if 0 < len(distinct) <= 2 and all(says_yes(text) or says_no(text) for text in distinct):
        return hours.occurs_in(chooser.export.wording(name))
    return len(distinct) < 10 and chooser.share(name, hours.occurs_in) > 0.6


def _is_pay(chooser: Chooser, name: str) -> bool:
    """Whether a column holds sums of money, and not a satisfaction with pay from 1 to 5."""
    figures = chooser.export.text[name][chooser.filled(name)].str.contains(r"\d[\d.,]|\d ?[^\W\d]")
    return bool(figures.mean() > 0.5) and chooser.export.typed[name].dtype.kind != "M"


def _is_money(chooser: Chooser, name: str) -> bool:
    cells = chooser.export.text[name][chooser.filled(name)].head(1_000)
    is_signed = cells.str.contains(r"[$£€₹₦¥]|\dk$").mean() > 0.2
    return bool(is_signed) and _is_pay(chooser, name) and not chooser.is_sensitive(name)


def _find_date(chooser: Chooser) -> None:
    """Choose the column that says when each answer was given, and not when a job began."""
    export, found = chooser.export, {}
    for name in (name for name in export.columns_of("M") if name in chooser.free):
        dates = export.typed[name]
        is_named = any(
            "date" in gradpath.read_header(h).whole for h in (name, export.wording(name))
        )
        has_times = bool((dates != dates.dt.normalize()).mean() > 0.5)
        is_other = setup_words("other_dates").occurs_in(name)
        if dates.notna().mean() > 0.9 and (is_named or (has_times and not is_other)):
            found[name] = is_named, has_times
    chooser.settle("date", max(found, key=found.__getitem__, default=None))
