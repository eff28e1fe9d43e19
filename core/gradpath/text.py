"""Matching names and values as people type them, in any case, width or spacing."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from gradpath.errors import GradpathError

_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_NAMED_ADDRESS = re.compile(r'(?:"([^"]*)"|([^<>@]*)|[^<>\s,;]+)\s*<\s*([^<>\s]+@[^<>\s]+)\s*>')
_RUN_TOGETHER = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=\d)(?=[A-Za-z]{3})|(?<=[A-Za-z]{3})(?=\d)")
_ACCENT_OR_APOSTROPHE = re.compile("[\u0300-\u036f'’]")
_NO_WORD = re.compile(r"[\W_]+")
_SPACE_IN_CHINESE = "(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])"
_LISTED = 12


def one_line(text: str) -> str:
    """The text with single spaces, and no line breaks, control or invisible characters.

    >>> one_line(" Data   analyst ")
    'Data analyst'
    """
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_CONTROL.sub(" ", _INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """A key that is equal for two spellings of the same name or value.

    It ignores case, width, extra spaces, underscores and a final full stop.

    >>> fold("Further_Study."), fold("2026.0")
    ('further study', '2026')
    """
    key = one_line(unicodedata.normalize("NFKC", text).replace("_", " ")).casefold()
    key = key.rstrip(".。") or key
    whole = _WHOLE_NUMBER.fullmatch(key)
    return whole[1] if whole else key


def id_key(student: str) -> str:
    """A key that is equal for an id in any case or width, and with or without its leading zeros.

    >>> id_key("00401") == id_key("401"), id_key("S12") == id_key("s12")
    (True, True)
    """
    key = fold(student)
    return key.lstrip("0") or key[:1]


def split_address(text: str) -> tuple[str, str]:
    """The name and the address in `Name <address>`. Any other text is given back with no name.

    >>> split_address("Sol, Ana <a@example.edu>"), split_address("a@example.edu")
    (('Sol, Ana', 'a@example.edu'), ('', 'a@example.edu'))
    """
    found = "<" in text and _NAMED_ADDRESS.fullmatch(text.strip())
    return ((found[1] or found[2] or "").strip(), found[3]) if found else ("", text)


def find_spelling(name: str, known: Iterable[str]) -> str | None:
    """The one of `known` that is `name` in another case or spacing, or None.

    >>> find_spelling("student id", ["Name", "Student_ID"])
    'Student_ID'
    """
    key = fold(name)
    return next((other for other in known if fold(other) == key), None)


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence for an error, which offers the one of `known` nearest to `name`, or lists some.

    >>> suggest("cohrt", ["cohort", "major"])
    "Did you mean 'cohort'?"
    """
    by_key = {fold(other): other for other in known}
    if nearest := difflib.get_close_matches(fold(name), by_key, n=1):
        return f"Did you mean {by_key[nearest[0]]!r}?"
    if not by_key:
        return "There are none."
    more = f" and {len(by_key) - _LISTED} more" if len(by_key) > _LISTED else ""
    return f"There are: {', '.join(map(repr, list(by_key.values())[:_LISTED]))}{more}."


def match(name: str, known: Iterable[str], what: str, where: str) -> str:
    """The spelling that `name` has among `known`, or an error that suggests the nearest.

    The error begins with `where`, and calls the thing a `what`.

    >>> match("MAJOR", ["cohort", "major"], "column", "study.toml")
    'major'
    """
    known = list(known)
    found = find_spelling(name, known)
    if found is None:
        raise GradpathError(f"{where}: there is no {what} {name!r}. {suggest(name, known)}")
    return found


def plain_words(text: str) -> str:
    """A header or an answer as lower-case words, with no accents or punctuation.

    >>> plain_words("collegeGPA"), plain_words("Année_d'étude")
    ('college gpa', 'annee detude')
    """
    return _plain_words(text)


@lru_cache(2**14)  # A text is looked up in one word list after another.
def _plain_words(text: str) -> str:
    spaced = unicodedata.normalize("NFKD", fold(_RUN_TOGETHER.sub(" ", text)))
    letters = unicodedata.normalize("NFC", _ACCENT_OR_APOSTROPHE.sub("", spaced))
    words = _NO_WORD.sub(" ", letters).strip()
    return words if words.isascii() else re.sub(_SPACE_IN_CHINESE, "", words)
