"""What a survey's question is about, and what form its answers take."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

import pandas as pd

import gradpath
from gradpath.helpers import read_numbers

_NEARLY_ALL = 0.8
_HIGHEST_RATING = 10
_MOST_STEPS = 7
_PLAIN_STEP = "4"
_SOME_TICK_SEVERAL = 0.05
_BETWEEN_TICKS = re.compile(r"\s*([;；|┋,，、])\s*(?![^(（]*[)）])")
_AMOUNT = re.compile(r"(\d(?:[\d.,]*\d)?)(\s?[^\W\d]*)")


def topic_of(question: str) -> str | None:
    """The key in the packs' `questions.topics` that a question has a phrase of.

    >>> topic_of("How closely is your job related to your major?"), topic_of("Your name")
    ('fit', None)
    """
    known = gradpath.lexicon()
    if known.words("questions.why").occurs_in(question):
        return None
    return known.first_in("questions.topics", question)


def as_numbers(answers: pd.Series) -> pd.Series:
    """The answers that are numbers, as such. A word for months after one does not matter.

    >>> as_numbers(pd.Series(["3", "2 months", "soon"])).tolist()
    [3.0, 2.0]
    """
    months = gradpath.lexicon().words("questions.months").as_typed
    distinct = pd.Series(answers.dropna().unique(), dtype="str")
    bare = distinct.str.replace(rf"(?i)\s*{months}$", "", regex=True)
    return answers.map(dict(zip(distinct, read_numbers(bare).read(None), strict=True))).dropna()


def are_numbers(answers: pd.Series) -> bool:
    if not any(map(str.isnumeric, "".join(map(str, answers.dropna().unique())))):
        return False
    return len(as_numbers(answers)) >= _NEARLY_ALL * len(answers) > 0


def are_ratings(answers: pd.Series) -> bool:
    """Whether the answers are the steps of a scale that starts at 1."""
    if not are_numbers(answers):
        return False
    return bool(as_numbers(answers).isin(range(1, _HIGHEST_RATING + 1)).all())


def bands_in_order(answers: Iterable[str]) -> list[str]:
    """Those of some distinct answers that are bands, lowest first, if nearly all are.

    >>> bands_in_order(["1 year or more", "3-6 months", "Under 3 months"])
    ['Under 3 months', '3-6 months', '1 year or more']
    """
    answers = list(answers)
    places = {answer: place for answer in answers if (place := _place_of(answer))}
    is_banded = len(places) > max(1, 0.6 * len(answers))
    return sorted(places, key=places.__getitem__) if is_banded else []


def _place_of(band: str) -> tuple[float, int] | None:
    """A band's first amount, and whether the band lies below it, starts at it or is open above."""
    known, found = gradpath.lexicon(), _AMOUNT.findall(band)
    if not found:
        return None
    # In "3-6 lakh" and "1-2 years", the last number's word is the first's too.
    digits, word = found[0][0], found[0][1].strip() or found[-1][1].strip()
    readings = read_numbers(pd.Series([f"{digits} {word}", digits], dtype="str"))
    both = pd.concat([readings.point, readings.comma], axis=1)
    is_grouped = re.fullmatch(r"\d+([.,]\d{2,3})*[.,]\d{3}", digits)
    amounts = (both.max(axis=1) if is_grouped else both.min(axis=1)).dropna()
    if amounts.empty:
        return None
    months = 12 if known.words("questions.years").matches(word) else 1
    is_below = band.lstrip()[0] in "<≤" or known.words("questions.below").occurs_in(band)
    return months * float(amounts.iloc[0]), -1 if is_below else int(len(found) == 1)


def steps_in_order(answers: Iterable[str]) -> list[str]:
    """Some distinct answers from the highest step to the lowest, if their words make a scale.

    >>> steps_in_order(["Disagree", "Agree", "Strongly agree"])
    ['Strongly agree', 'Agree', 'Disagree']
    """
    first_in = gradpath.lexicon().first_in
    steps = {answer: first_in("questions.steps", answer) or _PLAIN_STEP for answer in answers}
    is_scale = 2 < len(steps) == len(set(steps.values())) <= _MOST_STEPS
    return sorted(steps, key=steps.__getitem__, reverse=True) if is_scale else []


def ticks_in(answers: pd.Series) -> pd.Series | None:
    """A row for each box that each person ticked, or None if the answers are no lists of ticks.

    A choice may have a comma in it. Its parts are known by never occurring apart.
    """
    counts = answers.value_counts()
    pieces = {str(text): _BETWEEN_TICKS.split(str(text).rstrip(";")) for text in counts.index}
    alone: Counter[str] = Counter()
    together: defaultdict[tuple[str, str], int] = defaultdict(int)
    for split, count in zip(pieces.values(), counts, strict=True):
        alone.update(dict.fromkeys(split[::2], count))
        for pair in pairwise(split[::2]):
            together[pair] += count

    def choices(split: list[str]) -> list[str]:
        found = split[:1]
        for before, mark, part in zip(split[::2], split[1::2], split[2::2], strict=False):
            is_always = together[before, part] >= 0.95 * max(alone[before], alone[part])
            if is_always and mark in ",，、":
                found[-1] += f"{mark}{' ' * mark.isascii()}{part}"
            else:
                found.append(part)
        return list(dict.fromkeys(filter(None, found)))

    ticked = answers.map({text: choices(split) for text, split in pieces.items()})
    ticks = ticked.explode().dropna()
    # Few choices make many lists, whereas sentences with commas have more parts than wholes.
    recurring = ticks[ticks.duplicated(keep=False)]
    lists: defaultdict[object, set[str]] = defaultdict(set)
    for person, tick in recurring.items():
        lists[person].add(tick)
    is_combined = len(set(map(frozenset, lists.values()))) > recurring.nunique()
    several = sum(len(ticked) > 1 for ticked in lists.values())
    return ticks if is_combined and several / len(lists) > _SOME_TICK_SEVERAL else None
