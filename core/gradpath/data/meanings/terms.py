"""Terms by name, such as "Fall 2023", "2023/24 Semester 2" and "2023-2024学年第一学期"."""

import re
from collections.abc import Iterable

from gradpath.packs import lexicon
from gradpath.text import plain_words

_YEARS = r"(?<!\d)((?:19|20)\d\d)(?: ?[-–/] ?((?:19|20)?\d\d))?(?!\d)"
_NEW_ACADEMIC_YEAR = 8


def terms_in_order(values: Iterable[str]) -> list[str]:
    """Names of academic terms from the earliest to the latest. Empty unless every value is one.

    >>> terms_in_order(["Fall 2023", "Spring 2024", "Spring 2023"])
    ['Spring 2023', 'Fall 2023', 'Spring 2024']
    """
    places = {value: _place(value) for value in values}
    known = {value: place for value, place in places.items() if place}
    if len(known) < len(places) or len({len(place) for place in known.values()}) != 1:
        return []
    return sorted(known, key=lambda value: (known[value], value))


def term_in_years(term: str) -> float | None:
    """A term's year, plus a fraction that orders it within that year. None if it names no year."""
    place = _place(term)
    if not place or not 1900 <= place[0] <= 2100:
        return None
    return sum(number / 12**depth for depth, number in enumerate(place))


def _numbers_of(word: str, table: str) -> list[int]:
    """The numbers that a pack's table gives a word, such as 2 for "second"."""
    return [
        int(n)
        for n, words in lexicon().table(table).items()
        if words.regex_for(word).fullmatch(word)
    ]


def _place(term: str) -> tuple[int, ...]:
    """A term's sort key among terms that are written like it. Empty if the text is no term."""
    year, spans_two, rest = 0, False, term
    if years := re.search(_YEARS, term):
        year = int(years[1])
        spans_two = bool(years[2]) and int(years[2]) % 100 == (year + 1) % 100
        rest = f"{term[: years.start()]} {term[years.end(2 if spans_two else 1) :]}"
    month, numbers = 0, []
    for word in re.findall(r"\d+|[a-z]+|\w", plain_words(rest)):
        ordinals, months = _numbers_of(word, "terms.ordinals"), _numbers_of(word, "terms.seasons")
        if word.isdecimal() or ordinals:
            numbers += ordinals or [int(word)]
        elif months:
            month = months[0]
        elif not lexicon().words("terms.fillers").regex_for(word).fullmatch(word):
            return ()
    if not month:
        return (*[year] * bool(year), *numbers)
    if not year and numbers and numbers[0] >= 10:  # As in "FA23".
        year = 2000 + numbers.pop(0)
    if year:
        return year + (spans_two and month < _NEW_ACADEMIC_YEAR), month, *numbers
    return *numbers, (month - _NEW_ACADEMIC_YEAR) % 12


def season_in(name: str) -> int:
    """The month in which the season that a name has starts north of the equator, or 0."""
    words = re.findall(r"[a-z]+|\w", plain_words(name))
    return next((month for word in words for month in _numbers_of(word, "terms.seasons")), 0)
