"""The filters with which templates put numbers, dates, lists and labels into a language."""

import datetime
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import Any

from babel import Locale
from babel.dates import format_date, format_skeleton
from babel.lists import format_list
from babel.numbers import format_decimal

from gradpath.clock import today
from gradpath.letters.catalogs import Catalog, Vocabulary, upper_first
from gradpath.letters.fields import with_fields
from gradpath.letters.grammar import grammar_of
from gradpath.packs import lexicon

END_OF_LEAD = "\ue000"
"""The mark after the words that name a career path, so that HTML and PDF can set them in bold."""

_SIGN = r"[A-Z]{0,2}[$€£¥₹₩₦]|R[ps]\b\.?"
_ADDRESS = re.compile(
    r"(https?://[^\s<>\u3000-\u303f\uff00-\uffef]*[\w/=#)-]|[\w.+-]+@[\w-]+(?:\.[\w-]+)+)", re.ASCII
)


def filters_for(
    language: str, catalog: Catalog, vocabulary: Vocabulary
) -> dict[str, Callable[..., Any]]:
    # Plain English is British: the day comes first, and no comma before "and".
    locale = "en_GB" if language == "en" else language
    number = lru_cache(10_000)(partial(format_decimal, locale=language))
    return {
        "number": number,
        "and_list": lambda items: format_list(list(items), locale=locale),
        "or_list": lambda items: format_list(list(items), "or", locale=locale),
        "full_date": cache(
            lambda day: format_date(datetime.date.fromisoformat(day), "long", locale)
        ),
        "near_date": partial(_near_date, locale=locale),
        "amounts": partial(_amounts, number=number, vocabulary=vocabulary),
        # A name stands as it is if it has no translation. A label takes the filters below.
        "translated": lambda words: vocabulary.find(words) or (words and catalog.gettext(words)),
        "in_language": vocabulary.need,
        "if_in_language": lambda words: vocabulary.find(words) or "",
        "those_in_language": lambda many: list(filter(None, map(vocabulary.find, many))),
        "with_fields": with_fields,
        "upper_first": upper_first,
        **grammar_of(lexicon().of(language)),
        "lead": lambda words: f"{words}{END_OF_LEAD}",
        "spans": _spans,
    }


def _near_date(day: str, locale: str) -> str:
    """A coming day, with its year only if it is too far off to go without."""
    date = datetime.date.fromisoformat(day)
    if (date - today()).days > 300:
        return format_date(date, "long", locale)
    return format_skeleton("MMMMd", datetime.datetime.combine(date, datetime.time()), locale=locale)


def _amounts(
    pay: Mapping[str, Any],
    number: Callable[[float], str],
    vocabulary: Vocabulary,
    always: bool = False,
) -> dict[str, str]:
    """A pay range's ends and unit as text. Empty if the unit is untranslated, unless `always`.

    A sign that begins the unit, as in "$ a year", goes where the language puts it. The digits are
    grouped as the currency's country groups them, so rupees are in lakhs.
    """
    whole = vocabulary.find(pay["unit"])
    found = re.match(rf"({_SIGN})\s*(.*)", whole or pay["unit"])
    sign, unit = found.groups() if found else ("", whole or pay["unit"])
    if unit and not whole:  # "Euros" and "a month" are each known, in whatever pair.
        per = lexicon().of("en").words("numbers.per").as_typed
        parts = [vocabulary.find(part) for part in re.split(f" (?={per} )", unit)]
        if None not in parts:
            unit = " ".join(map(str, parts)).replace(" /", "/")
        elif not always:
            return {}
    pattern = Locale.parse(vocabulary.language).currency_formats["standard"].pattern
    if country := _country_of(pay["unit"]):
        number = partial(format_decimal, locale=country)
    gap = pattern[1] if sign and pattern[1].isspace() else ""  # As in "R$ 1.500".
    before, after = (sign + gap, "") if pattern[0] == "¤" or not sign else ("", f" {sign}")
    return {end: f"{before}{number(pay[end])}{after}" for end in ("low", "high")} | {"unit": unit}


def _country_of(unit: str) -> str | None:
    """The locale whose figures suit a unit, where its country has a way of its own with money."""
    found = (
        code
        for code, words in lexicon().table("pay.countries").items()
        if re.search(rf"(?i)(?<![a-z]){words.as_typed}(?![a-z])", unit)
    )
    return next(found, None)


def _spans(line: str) -> list[dict[str, str]]:
    """A line in pieces, of which web and mail addresses have an `href`."""
    spans, done = [], 0
    for found in _ADDRESS.finditer(line):
        text = found[0]
        # A last bracket that the address did not open is the sentence's.
        while text.endswith(")") and text.count(")") > text.count("("):
            text = shorter[0] if (shorter := _ADDRESS.match(text[:-1])) else text[:-1]
        href = text if "://" in text else f"mailto:{text}"
        spans += [{"text": line[done : found.start()], "href": ""}, {"text": text, "href": href}]
        done = found.start() + len(text)
    return [*spans, {"text": line[done:], "href": ""}]
